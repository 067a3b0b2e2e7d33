// Package lifecycle does for one object what the Pulumi and Terraform providers have in common: validation,
// create, update, refresh, import, delete, and the resource that only waits. A provider converts its host's
// values to a [Resource], calls an [Operation], and stores what that returns. [Host] lists where the two differ.
package lifecycle
