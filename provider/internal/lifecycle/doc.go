// Package lifecycle does what the Pulumi and Terraform providers have in common: validation, the dry run of a plan,
// create, update, refresh, import and delete, for one object and for a release, and the resource that only waits. A provider
// converts its host's values to a [Resource] or a [Release], calls an [Operation], and stores what that returns.
// [Host] lists where the two differ.
package lifecycle
