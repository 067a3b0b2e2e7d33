// Package apply writes objects to a cluster by server-side apply, and then waits
// for them with package await.
//
// A provider, which handles one object at a time, calls [Client.Write] or
// [Client.Remove] and hands the outcome to the hooks of [Client.Waiter].
// [Client.Drift] serves its refresh and [Replaces] its plan.
//
// A deploy tool calls [Client.Apply], [Client.Status], [Client.Wait] and
// [Client.Delete] on many objects at once. Given a release name, they keep an
// inventory in the cluster, from which a release can be pruned, checked and
// deleted without its manifests.
//
// Objects that are passed in are never modified, and may have float64 numbers.
// Transient errors are retried until the context ends, or for ten minutes if it has
// no deadline; but a cluster that has never answered is an error after five
// seconds. Every error is an [*Error] or an [*await.Error], and holds no value of
// a Secret.
//
// A field path reads spec.containers[0].image, or metadata.labels["a.io/b"] where
// a key is not a plain word.
package apply
