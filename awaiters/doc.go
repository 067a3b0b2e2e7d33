// Package awaiters holds the rules that decide whether a Kubernetes object is ready, and the [Registry] that finds them by
// group, version and kind. You need it only to choose among the built-in rules, or to write your own. Package await does the waiting.
//
// # Choosing rules
//
// [Default] returns a registry with all the built-in rules, and [Only] one with some of them. Change it with
// [Registry.Register], [Registry.Wrap] and [Registry.SetFallback], and give it to await.WithRegistry. [ParseRules] reads a
// user's rules file, for await.UseRules.
//
// # Writing a rule
//
// A rule is a [Hook]: a pure function from a [Snapshot] to a [Verdict]. It does no I/O, reads no clock and remembers nothing.
// The engine, which is the loop in package await, calls it again whenever something changes. Most rules need no more
// than [Typed] and [State.Because], or [AllTrue].
//
//   - To see other objects, name them in a [Relation]. For a kind that runs pods, use [PodRelations] and [CheckPods].
//   - To say "ready if this lasts", return a [Hold]. To say "failed if this lasts", return a [Trouble]. The engine does the timing.
//   - For a kind that reports no observedGeneration, use [CheckStatusAge] and [AfterUpdate].
//
// A rule need not check for stale objects. The engine accepts no verdict on an object that is older than the write, or whose
// status.observedGeneration is behind its generation.
package awaiters

// The built-in rules share this package because they are written in its types. To find one:
//
//	default.go               which kind has which rule
//	deployment.go, job.go …  the rule of one kind, at the top of its file
//	rollout.go               what all workloads share
//	pod_*.go, pull_errors.go what a pod's status and events mean, for any kind that runs pods
//	custom*.go               the layers of the rule for a custom resource
//	generation.go, superseded.go, template.go
//	                         the defaults of the checks that the engine makes before a rule
//	holds.go, unconfirmed.go, suspension.go, conditions.go
//	                         helpers for several rules
