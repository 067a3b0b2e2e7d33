package apply

import "github.com/kubeawait/kubeawait/apply/internal/core"

// Action is what was done to an object, or in a dry run what would be. It is
// empty where nothing was, as for the deletion of an absent object.
type Action = core.Action

// Later releases may add actions.
const (
	Created   Action = "created"
	Updated   Action = "updated"
	Unchanged Action = "unchanged"
	Replaced  Action = "replaced" // deleted and created anew, on request or as a hook
	Deleted   Action = "deleted"
	Pruned    Action = "pruned"
	Kept      Action = "kept"    // not pruned or deleted after all; the message and a warning say why
	Skipped   Action = "skipped" // a hook that the call does not run or look at; the message says why
)

// Report is the outcome of a call on many objects.
//
// The error that is returned with it is nil only if all went well. Otherwise it is the same value as the Err of the Item
// that decided the outcome, or it concerns the whole call (bad input, the inventory, cancellation) and no Item has it.
type Report struct {
	// Items has each distinct object in the order of the input, and then those that
	// came from the inventory. It is empty if the call ended before any work.
	Items []Item
}

// Item is the report on one object. Its fields are:
//
//   - Index, its place in the report, and Ref, with the namespace and name that the object has in the cluster;
//   - Action, and the Result of its wait. Result.State is empty if the object was not checked, as in a dry run.
//     Result.Object is set once the item is Done, and is not redacted;
//   - Hook, the events at which the call runs a chart's hook, such as "pre-upgrade";
//   - Wave, in which Apply writes the object. It is nil for a hook, and if there is only one wave;
//   - Outdated and Why, by which Status says that the object is not what was applied, whatever its health;
//   - Paths, the fields that differ (Status) or that the write changed (Apply);
//   - Diff, the unified diff from [Client.Diff];
//   - Done, which says that the item will not change again. Err then says why the object failed, and
//     Unfinished that another failure, or the end of the context, stopped the work on it.
type Item = core.Item
