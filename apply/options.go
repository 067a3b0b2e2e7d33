package apply

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
)

// Options adjusts the calls that work on many objects. Where a field's comment names calls in brackets, the other
// calls ignore that field. [Client.Diff] reads the same fields as [Client.Apply].
type Options struct {
	// Namespace is the namespace of objects that name none, and of the release's inventory. Empty means "default".
	Namespace string
	// FieldManager (Apply, Status) is as in [WriteOptions].
	FieldManager string
	// Force (Apply) takes the fields that other managers own, where the write would otherwise be a conflict.
	// In Delete, it deletes the given objects even if they have a keep mark. It never overrides the marks of a release's objects.
	Force bool
	// TakeOwnership (Apply) takes all fields from the tools that wrote the objects before, such as Helm or kubectl,
	// and lets the release delete those objects later. Without it, an object that existed before is written, but never deleted.
	TakeOwnership bool
	// CreateNamespace (Apply) creates Namespace if it does not exist. That Namespace is not part of the release.
	CreateNamespace bool
	// DryRun (Apply, Delete) reports each object's Action, but changes and awaits nothing.
	DryRun bool
	// NoCheck (Apply) skips the server-side dry run that comes before the first write.
	NoCheck bool
	// NoHooks (Apply, Delete) runs none of a chart's hooks.
	NoHooks bool

	// Release names the release: a DNS label, such as "shop".
	Release string
	// ReleaseVersion is the caller's label for what is deployed, such as a commit.
	// Apply records it. If it is set, Status reports any other version as outdated.
	ReleaseVersion string
	// Prune (Apply) deletes the release's objects that the manifests no longer hold, once all the manifests' objects are ready.
	Prune bool
	// EmptySources (Apply) names the files or other sources that gave no objects, as a failed download does.
	// If there are any, and Prune could delete something, Apply writes nothing and returns [await.ErrInvalid].
	EmptySources []string
	// Host is for a caller that keeps its own state of the release, as a provider does. Others leave it empty.
	Host HostState

	// HealthOnly (Status) says that the objects are only references, with no content to compare.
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

// HostState is what a caller has stored about a release, beyond what the inventory in the cluster holds. Each field is optional.
type HostState struct {
	// Holder (Apply) identifies who manages the release, in any form that the caller chooses. The inventory records it
	// until an apply gives another, and [Client.GetRelease] returns it. It is not a lock: anyone can still apply the release.
	Holder string
	// Objects (Apply, Delete) are the objects that the release held after the last apply. If the inventory has been lost,
	// those that are still annotated as the release's can be pruned and deleted all the same.
	Objects []await.Ref
	// Manifests (Delete) are the manifests of the last apply. The pre-delete and post-delete hooks among them are run.
	Manifests []*unstructured.Unstructured
	// FormerReleases (Apply) are the releases that this one replaces, as NAMESPACE/NAME. The hooks that they
	// have left in the cluster are deleted and run again like this release's own.
	FormerReleases []string
	// Drifted (Apply) are the objects in which [Client.Status] has found drift. Their fields are taken back from
	// kubectl and other tools without a conflict. A conflict with a controller still needs Options.Force.
	Drifted []await.Ref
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
