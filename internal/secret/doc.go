// Package secret decides which strings are secret, and hides them. All text that leaves the
// product passes through a [Redactor]. docs/secrets.md gives the rules as users see them.
package secret
