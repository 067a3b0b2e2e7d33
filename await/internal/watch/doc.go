// Package watch shares list-and-watch streams between waits.
//
// It promises that a subscriber is signalled after every change that concerns it,
// and then sees the newest state that has arrived; that a stream resumes after any
// fault; and that a stream which has been silent for 20 s is read again, or after 3 s until a
// read has shown that watches deliver their events.
//
// It does not promise that a view is up to date, that two streams are in step, or
// that every intermediate state is seen. A view may even step back briefly when its
// subscriber moves to a wider stream. Objects in a view are shared: never modify them.
//
// The first few queries on a resource in a namespace each get a narrow stream, with their
// selectors. Past that, all share one wide stream, of the whole namespace.
package watch
