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
// The error beside it is nil only if all went well. Otherwise it is the very Err
// of the Item that decided the outcome, or it concerns the call as a whole (bad
// input, the inventory, cancellation) and no Item has it.
type Report struct {
	// Items has each distinct object in the order of the input, and then those that
	// came from the inventory. It is empty if the call ended before any work.
	Items []Item
}

// Item is the report on one object: its Ref, the Action taken, and the Result of its wait.
// Once it is Done, Err says why it failed, or Unfinished that it was stopped. Status also
// sets Outdated and Why, and Paths are the fields that differ or were changed.
type Item = core.Item
