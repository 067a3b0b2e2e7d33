package apply

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/inventory"
	"github.com/kubeawait/kubeawait/apply/internal/keep"
	"github.com/kubeawait/kubeawait/await"
)

// noteForPrune keeps what a prune must know of an object that was just written.
func (a *applying) noteForPrune(written *unstructured.Unstructured) {
	if !a.options.Prune {
		return
	}
	describe := keep.Describe
	if a.options.DryRun {
		describe = keep.Rehearsed
	}
	object := describe(written)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.written, a.writtenUIDs[written.GetUID()] = append(a.written, object), true
}

// prune deletes what the inventory has retired.
func (a *applying) prune(ctx, waits context.Context, inv *inventory.Inventory) error {
	if a.options.DryRun {
		inv.Claim(a.options.ReleaseVersion, a.release.entries)
	}
	ours := a.release.keys()
	var retired []inventory.Entry
	staying := append(slices.Clone(a.written), keep.Listed(a.release.store.ref, a.release.owner))
	for _, entry := range inv.Entries {
		if entry.Retired && !ours[inventory.KeyOf(entry.Ref)] {
			retired = append(retired, entry)
		} else {
			staying = append(staying, keep.Listed(entry.Ref, a.release.owner))
		}
	}
	now := a.clock.Now()
	targets, err := a.release.readEntries(ctx, retired)
	if err != nil {
		return err
	}
	// An object that was just written may also be listed under another API group.
	present := slices.DeleteFunc(slices.Clone(targets), func(t *target) bool { return t.live == nil || a.writtenUIDs[t.live.GetUID()] })
	a.add(present)
	kept, fence, err := (&removal{run: a.run, release: a.release, action: Pruned, read: inv, staying: staying}).remove(ctx, waits, present)
	if err != nil {
		return err
	}

	var dropped []inventory.Entry
	for i, entry := range retired {
		owned := kept[targets[i]].Stays() && kept[targets[i]].Kind != keep.NotOurs
		if !owned && !fence.spared[targets[i]] && !entry.Pending(now) {
			dropped = append(dropped, entry)
		}
	}
	if a.options.DryRun || a.failed.Load() || len(dropped) == 0 && inv.Pruning != a.release.run {
		return nil
	}
	return a.release.edit(ctx, false, func(inv *inventory.Inventory) {
		if inv.Drop(dropped); inv.Pruning == a.release.run {
			inv.Pruning = ""
		}
	})
}

// refuseEmptySources is an error if a source gave no objects and the prune could delete
// some, which may be the very ones that the source should have given.
func (r *release) refuseEmptySources(ctx context.Context, options Options) error {
	if !options.Prune || len(options.EmptySources) == 0 {
		return nil
	}
	inv, err := r.load(ctx)
	if err != nil || inv == nil {
		return err
	}
	ours := r.keys()
	targets, err := r.readEntries(ctx, slices.DeleteFunc(inv.Entries, func(entry inventory.Entry) bool { return ours[inventory.KeyOf(entry.Ref)] }))
	if err != nil {
		return err
	}
	var doomed []string
	for _, t := range targets {
		if t.live != nil && !r.reasonToKeep(t, Pruned).Stays() {
			doomed = append(doomed, t.ref.String())
		}
	}
	if doomed == nil {
		return nil
	}
	return invalid(await.Ref{}, "no objects in %s, and the prune would delete %s: restore the contents if a download or a template failed, or else leave that out of the input",
		some(options.EmptySources), some(doomed))
}
