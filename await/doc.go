// Package await blocks until Kubernetes has carried out a write, or says why it has not.
//
// Make one [Client] per cluster. After each write, pass the API server's response to [Client.Creation] or
// [Client.Update]. After a delete request, call [Client.Delete]. [Client.Read] checks an object without waiting, and a
// [Group] awaits many objects at once. The package only observes: it never changes the cluster, has no global state
// and prints nothing.
//
// Objects may be typed or unstructured, and are never modified. A typed object that is not of Kubernetes' own API needs
// its apiVersion and kind set, or the option [Scheme]. An object from a provider's stored state may have float64 numbers.
// If it lacks a UID or a resourceVersion, the wait first reads the live object, and treats that as the write.
//
// Every error is an [*Error]. Every [Result] has the last version of the object that was seen, even when there
// is an error, so that a provider can store partial state.
//
// In this reference, a host is the program that imports the package, and a rule is a function from package
// awaiters that says whether an object of some kind is ready.
package await
