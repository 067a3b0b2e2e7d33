// Package terraform adapts package await to a provider built on
// terraform-plugin-framework, for Terraform and OpenTofu.
//
// What a provider stores beside a failed wait decides what the next run does, and
// most natural choices are wrong:
//
//   - Create, with state: the resource is tainted, so the next run destroys it,
//     volumes and all. [Created] keeps the state only for a [Disposable] kind.
//   - Update, with the new state: the next plan is empty, though nothing works.
//   - Update, with the old state: a revert plans nothing, and the cluster keeps the
//     bad change.
//
// So a resource has the attribute [ReadyAttribute]. [Updated] stores the new state
// with ready = false, [Refreshed] never takes that back, and [AwaitAgain] turns it
// into an update in place, which awaits once more.
//
// Pass [Options] to each wait, with the context of the request: Ctrl-C cancels it.
// In Update, add await.Previous with the object as it was before the write.
package terraform
