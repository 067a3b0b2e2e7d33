package apply

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
)

// Options adjusts [Client.Apply], [Client.Status], [Client.Wait] and
// [Client.Delete]. A field that names some of them in brackets is ignored by the others.
type Options struct {
	// Namespace is that of objects that name none, and of the release's inventory.
	// Empty means "default".
	Namespace string
	// FieldManager (Apply, Status) and Force (Apply) are as in [WriteOptions].
	FieldManager string
	Force        bool
	// DryRun (Apply, Delete) reports each object's Action, but changes and awaits nothing.
	DryRun bool

	// Release names the release: a DNS label, such as "shop".
	Release string
	// ReleaseVersion is the caller's label for what is deployed, such as a commit.
	// Apply records it. For Status, if it is set, any other version is outdated.
	ReleaseVersion string
	// ReleaseHolder (Apply) says who manages the release, in the caller's own words. It is recorded
	// with the inventory, and stays until an apply gives another. It keeps no one else from applying.
	ReleaseHolder string
	// ReleaseObjects (Apply, Delete) are those that the caller knows the release to hold. If the inventory
	// is lost, they stand in for it, as far as their annotations still assign them to the release.
	ReleaseObjects []await.Ref
	// ReleaseManifests (Delete) are those that the release was last applied from. Its hooks for a deletion are run from them.
	ReleaseManifests []*unstructured.Unstructured
	// Prune (Apply) deletes what the release owns and the manifests no longer hold,
	// once all of them are ready.
	Prune bool
	// EmptySources (Apply) names the files or other sources that gave no objects, as a failed
	// download does. With any, an apply whose prune could delete something is [await.ErrInvalid].
	EmptySources []string
	// TakeOwnership (Apply) takes all fields from the tools that wrote the objects before, such as
	// Helm or kubectl, and lets the release delete those objects later on. Without it they are written, but never deleted.
	TakeOwnership bool
	// Repair (Apply) names objects in which [Client.Status] has found drift. Their fields are taken back from
	// kubectl and other tools with no conflict. A conflict with a controller still takes Force.
	Repair []await.Ref
	// CreateNamespace (Apply) creates Namespace if it does not exist. It is no part of the release.
	CreateNamespace bool
	// NoHooks (Apply, Delete) runs none of a chart's hooks.
	NoHooks bool
	// NoCheck (Apply) leaves out the server-side dry run that comes before the first write.
	NoCheck bool

	// HealthOnly (Status) says that the objects are only references, with no
	// content to compare.
	HealthOnly bool
	// Until (Wait) is what to wait for.
	Until Goal

	// Await is passed to every wait. For progress use OnProgress, not [await.OnProgress].
	Await []await.Option
	// OnProgress is called for each object before any work on it, with an empty
	// State, and then at each change; the last call has Done set. Calls never
	// overlap. It must not block.
	OnProgress func(Item)

	// describe is set by [Client.Diff].
	describe func(in core.Input, before, after *unstructured.Unstructured) string
}

// diff returns an Item's Diff. before is nil for a creation, and after for a deletion.
func (o Options) diff(in core.Input, before, after *unstructured.Unstructured) string {
	if o.describe == nil {
		return ""
	}
	return o.describe(in, before, after)
}

// Goal is what [Client.Wait] waits for.
type Goal int

const (
	// UntilReady waits until the object exists and meets its rule.
	UntilReady Goal = iota
	// UntilExists waits only until the object exists, and then calls it Ready.
	UntilExists
	// UntilGone waits until the object that has the name now, if any, is gone.
	UntilGone
)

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
