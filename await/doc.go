// Package await blocks until a Kubernetes controller has made a write true, or
// says why it has not.
//
// Make one [Client] per cluster. After each write, hand the API server's response
// to [Client.Creation] or [Client.Update]; after a delete request, call
// [Client.Delete]. A [Group] awaits many objects at once. The package only observes:
// it never writes to the cluster, has no global state and prints nothing.
//
// Objects may be typed or unstructured, and are never modified. A typed one that is
// not of Kubernetes' own API needs its apiVersion and kind, or [Scheme]. One that comes
// from a host's stored state may have float64 numbers; if it lacks a UID or a
// resourceVersion, a first live read stands in for the write.
//
// Every error is an [*Error]. Every [Result] carries the last object seen, also
// beside an error, so that a host can store partial state.
package await
