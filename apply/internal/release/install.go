package release

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/apply/internal/release/keep"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/status"
)

// installs reports whether an apply of the inputs is an install, and not an upgrade.
func installs(inv *inventory.Inventory, inputs []core.Input, takeOwnership bool) bool {
	if inv.Deleted() {
		return !takesOver(inputs, takeOwnership)
	}
	return inv.Installing || inv.Uninstalled && !takesOver(inputs, false) // the deletion may have been refused
}

// mayHaveMissedInstall reports whether the inventory, which may be nil, shows no installed release although the inputs hold objects of it.
// They were read at the same time, so another run may have begun to install in between. Its objects would pass for an application to upgrade.
func (r *Release) mayHaveMissedInstall(inv *inventory.Inventory, inputs []core.Input) bool {
	return (inv == nil || inv.Deleted() || inv.Uninstalled) && slices.ContainsFunc(inputs, r.marks)
}

// NoteUninstall is told of a deletion by manifests, which have been read. If that takes all of a release's application,
// the release's next apply is an install again. Its error says that this could not be recorded.
func NoteUninstall(ctx context.Context, cluster Cluster, inputs []core.Input) error {
	going, ids := sets.New[core.Key](), sets.New[string]()
	for _, in := range inputs {
		going.Insert(core.KeyOf(in.Ref))
		ids.Insert(annotations.Get(in.Live, annotations.Release))
	}
	stays := func(entry inventory.Entry) bool {
		return !entry.Retired && entry.Hook == "" && !going.Has(core.KeyOf(entry.Ref)) && !keep.Listed(entry.Ref, "").OutlastsUninstall()
	}
	var failure error
	for _, id := range sets.List(ids) {
		namespace, name, _ := strings.Cut(id, "/")
		if r, err := New(cluster, name, namespace); err == nil { // the annotation may be empty, or anyone's text
			failure = cmp.Or(failure, r.edit(ctx, func(inv *inventory.Inventory) {
				inv.Uninstalled = inv.Uninstalled || !slices.ContainsFunc(inv.Entries, stays)
			}))
		}
	}
	return failure
}

// takesOver reports whether a release's first apply finds its application installed already, and so is an upgrade. What
// an uninstall leaves behind is no sign of that, nor is a Secret or the like that the release only adds to.
func takesOver(inputs []core.Input, takeOwnership bool) bool {
	some, all := false, true
	for _, in := range inputs {
		switch {
		case in.Hook.IsHook(), keep.Describe(in.Manifest).OutlastsUninstall():
		case in.Live == nil || in.Live.GetDeletionTimestamp() != nil:
			all = false
		case takeOwnership, annotations.Get(in.Live, annotations.HelmRelease) != "", status.Field(in.Live.Object, "spec", "template") != nil:
			return true
		default:
			some = true
		}
	}
	return some && all
}
