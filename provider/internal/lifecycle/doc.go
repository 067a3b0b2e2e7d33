// Package lifecycle is the base of what the Pulumi and Terraform providers have in common. Each kind of resource
// has a package below it: object, release and wait. A provider converts its host's values, calls one of those
// with an [Operation], and stores what that returns.
//
// This package holds what the three share: the connection and the state of one run ([Client]), settings and their
// validation, and the reporting of progress and failures. [Host] lists where the two hosts differ.
package lifecycle
