// Package apply writes objects to a cluster by server-side apply, and then waits
// for them with package await.
//
// A deploy tool works on many objects at once, with [Client.Apply], [Client.Diff], [Client.Status],
// [Client.Wait] and [Client.Delete]. Given a release name, these keep an inventory in the cluster, so that the
// release can be pruned, checked and deleted without its manifests. [Client.WaitHelm] and
// [Client.WaitSelected] await the objects of a Helm release or of a label selector.
//
// A provider works on one object at a time. It calls [Client.Write] or [Client.Remove], and passes the
// result to the client that [Client.Waiter] returns. It refreshes with [Client.Drift], and plans with [Replaces].
//
// Objects that are passed in are never modified, and may have float64 numbers.
// Transient errors are retried until the context ends, or for ten minutes if it has
// no deadline. A cluster that has never answered is an error after five seconds.
//
// Every error is an [*Error] or an [*await.Error], and holds no value of a Secret. Classify it with [errors.Is]:
//
//   - [await.ErrInvalid]: the input is bad. This includes [ErrUnknownKind].
//   - [await.ErrFailed]: a wait failed, or the server refused a request ([ErrRefused]).
//   - [await.ErrNotReady]: a status check found an object that is not ready, or is outdated ([ErrOutdated]).
//   - [await.ErrGone]: an object or a Helm release is missing, or was deleted.
//   - [await.ErrSuperseded]: a later write, apply or Helm revision has replaced this one.
//   - [await.ErrUnobservable]: the cluster is unreachable, or forbids the request.
//   - [await.ErrTimeout]: the deadline passed.
//
// A field path reads spec.containers[0].image, or metadata.labels["a.io/b"] where
// a key is not a plain word.
package apply
