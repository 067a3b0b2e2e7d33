package core

import "github.com/kubeawait/kubeawait/await"

// Action is what was done to an object. Package apply names the values.
type Action string

// Item is the report on one object.
type Item struct {
	// Index is the item's place in the report.
	Index int
	// Ref has the namespace and the name that the object has in the cluster.
	Ref    await.Ref
	Action Action
	// Hook is set for a chart's hook that the call runs. It has the events, such as "pre-upgrade".
	Hook string
	// Wave is the wave in which Apply writes the object. It is nil for a hook, and if there is only one wave.
	Wave *int
	// Result holds the state, message and warnings. The State is empty for an
	// object that has not been looked at, as in a dry run. Its Object is set only
	// once the item is Done, and is not redacted. Go by Err, not by Result.Err.
	Result await.Result

	// Outdated (Status) says that the object is not what was asked for, whatever
	// its health, and Why says so in one line.
	Outdated bool
	Why      string
	// Paths are the fields that differ (Status) or that the write changed (Apply).
	Paths []string
	// Diff (Diff) shows the change as a unified diff, with no value of a Secret. It is empty if there is none.
	Diff string

	// Done says that the item will not change again.
	Done bool
	// Unfinished says that another object's failure, or the end of the context,
	// stopped or prevented the work on this one. Err is then nil.
	Unfinished bool
	// Err is why this object failed or, for Status, is not ready or is outdated.
	Err error
}
