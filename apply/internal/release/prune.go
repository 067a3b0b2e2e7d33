package release

import (
	"context"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/await"
)

// Verify looks at the inventory again once the objects are ready, for what other runs have done
// meanwhile. It returns the prune, or nil if there is to be none.
func (r *Run) Verify(ctx context.Context) (*Removal, error) {
	if r.options.DryRun && !r.options.Prune {
		return nil, nil
	}
	inv, err := r.loadAtEnd(ctx)
	if err == nil && !r.options.DryRun {
		err = r.checkNotSuperseded(inv, r.entries)
	}
	if inv == nil && r.options.DryRun && r.recovered != nil {
		inv = &inventory.Inventory{Entries: r.recovered}
	}
	if err != nil || inv == nil || !r.options.Prune {
		return nil, err
	}
	if r.options.DryRun {
		inv.Register(r.options.Version, r.entries)
	}
	return r.prune(ctx, inv)
}

// prune returns the removal of what the inventory has retired.
func (r *Run) prune(ctx context.Context, inv *inventory.Inventory) (*Removal, error) {
	removal := &Removal{release: r.release, prunedBy: r.id, dryRun: r.options.DryRun, inventory: inv, began: r.release.cluster.Now()}
	written := map[types.UID]bool{}
	for _, object := range r.written {
		if object.Name != "" { // it is empty if the server could not check the dry run
			removal.staying, written[object.UID] = append(removal.staying, object), true
		}
	}
	ours := inventory.Index(r.entries)
	retired, listed := core.Partition(inv.Entries, func(entry inventory.Entry) bool { return entry.Retired && !ours.Has(entry) })
	removal.staying = append(removal.staying, r.release.listed(r.release.ConfigMap.Ref))
	for _, entry := range listed {
		removal.staying = append(removal.staying, r.release.listed(entry.Ref))
	}
	inputs, err := r.release.read(ctx, retired)
	for i, in := range inputs {
		if in.Live == nil && in.Served() && in.MayBeCustom() {
			removal.gone = append(removal.gone, in)
		}
		// An object that was just written may also be listed under another API group.
		if in.Live == nil || written[in.Live.GetUID()] {
			removal.absent = append(removal.absent, retired[i])
		} else {
			removal.candidates = append(removal.candidates, r.release.newCandidate(in, retired[i], true))
		}
	}
	return removal, err
}

// ToPrune reads the chosen ones of the objects that the manifests no longer hold, and returns those that no mark of their own keeps.
func (r *Run) ToPrune(ctx context.Context, chosen func(await.Ref) bool) (going []core.Input, _ error) {
	entries, _ := core.Partition(r.retired, func(entry inventory.Entry) bool { return chosen(entry.Ref) })
	inputs, err := r.release.read(ctx, entries)
	for i, in := range inputs {
		if r.release.newCandidate(in, entries[i], true).pending {
			going = append(going, in)
		}
	}
	return going, err
}

// refuseEmptySources is an error if a source gave no objects and the prune could delete
// some, which may be the very ones that the source should have given.
func (r *Run) refuseEmptySources(ctx context.Context) error {
	if len(r.options.EmptySources) == 0 {
		return nil
	}
	going, err := r.ToPrune(ctx, func(await.Ref) bool { return true })
	var pruned []string
	for _, in := range going {
		pruned = append(pruned, in.Ref.String())
	}
	if err != nil || pruned == nil {
		return err
	}
	return core.Invalid(await.Ref{}, "no objects in %s, and the prune would delete %s: restore the contents if a download or a "+
		"template failed, or else leave that out of the input", core.FirstFew(r.options.EmptySources), core.FirstFew(pruned))
}
