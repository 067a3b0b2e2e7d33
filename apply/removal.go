package apply

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/apply/internal/inventory"
	"github.com/kubeawait/kubeawait/apply/internal/keep"
	"github.com/kubeawait/kubeawait/await"
)

// removal takes objects out of a release: a prune, or the deletion of all of it.
//
// It goes in rounds, and looks at the cluster before each, since what has gone may have
// been all that needed another object. Namespaces and CRDs come once nothing else can go.
type removal struct {
	*run
	release *release
	action  Action // Pruned or Deleted
	// read is the inventory that the removal goes by.
	read *inventory.Inventory
	// staying are the release's objects that are not up for removal.
	staying []keep.Object
}

// remove deletes those of the targets that nothing keeps. It returns why the others stay,
// but for the ones that the fence has spared.
func (r *removal) remove(ctx, waits context.Context, targets []*target) (kept map[*target]keep.Reason, _ *fence, _ error) {
	kept = map[*target]keep.Reason{}
	var pending []*target
	for _, t := range targets {
		if t.live == nil {
			r.finish(t, t.absent(), nil)
		} else if reason := r.release.reasonToKeep(t, r.action); reason.Stays() {
			kept[t] = reason
			r.leave(t, r.action, reason.Why)
		} else {
			r.adoptSettings(t)
			pending = append(pending, t)
		}
	}
	fence, err := r.fenceOff(ctx, pending)
	if err != nil {
		return nil, nil, err
	}
	var gone []keep.Object
	for len(pending) > 0 && !r.failed.Load() {
		listed := slices.DeleteFunc(slices.Clone(targets), func(t *target) bool { return !kept[t].Stays() })
		known := keep.Removal{Release: r.release.owner, Prune: r.action == Pruned, Staying: slices.Concat(r.staying, fence.sparedObjects()), Around: gone}
		round, reasons, err := r.nextRound(ctx, known, pending, listed)
		if err != nil {
			return nil, nil, err
		}
		if len(round) == 0 {
			for i, t := range pending {
				kept[t] = reasons[i]
				r.leave(t, r.action, reasons[i].Why)
			}
			break
		}
		r.removeAll(ctx, waits, round, r.action, pending)
		done := map[*target]bool{}
		for _, t := range round {
			done[t] = true
			if !fence.spared[t] {
				object := t.described()
				object.Terminating = true
				gone = append(gone, object)
			}
		}
		pending = slices.DeleteFunc(pending, func(t *target) bool { return done[t] })
	}
	return kept, fence, nil
}

// nextRound returns the pending objects to delete now, and the reason to keep each pending one.
func (r *removal) nextRound(ctx context.Context, known keep.Removal, pending, kept []*target) (round []*target, _ []keep.Reason, _ error) {
	var candidates []keep.Object
	for _, t := range slices.Concat(pending, kept) {
		candidates = append(candidates, t.described())
	}
	var reasons []keep.Reason
	free := func(wanted func(i int) bool) (targets []*target) {
		for i, t := range pending {
			if !reasons[i].Stays() && wanted(i) {
				targets = append(targets, t)
			}
		}
		return targets
	}

	if err := r.findUsers(ctx, &known, candidates[:len(pending)]); err != nil {
		return nil, nil, err
	}
	reasons = known.Sift(candidates)
	if round = free(func(i int) bool { return !candidates[i].IsContainer() }); len(round) > 0 {
		return round, reasons, nil
	}
	containers := free(func(int) bool { return true })
	if len(containers) == 0 {
		return nil, reasons, nil
	}

	if err := r.findContents(ctx, &known, containers); err != nil {
		return nil, nil, err
	}
	if err := r.findClaims(ctx, &known); err != nil {
		return nil, nil, err
	}
	reasons = known.Sift(candidates)
	// The inventory's namespace takes the inventory along, so it must come last.
	if round = free(func(i int) bool { return !r.release.isHome(pending[i]) }); len(round) > 0 {
		return round, reasons, nil
	}
	return free(func(int) bool { return true }), reasons, nil
}

// findClaims adds what later applies of the release have claimed, and may not have written yet.
func (r *removal) findClaims(ctx context.Context, known *keep.Removal) error {
	inv, err := r.release.load(ctx)
	for _, entry := range inv.ClaimedSince(r.read) {
		known.Staying = append(known.Staying, keep.Listed(entry.Ref, r.release.owner), keep.Listed(r.release.store.ref, r.release.owner))
	}
	return err
}

// described returns a listed object as the filters take it.
func (t *target) described() keep.Object {
	object := keep.Describe(t.live)
	object.Written, object.Borrowed = len(t.entry.Writers(t.live)) > 0, object.Borrowed || t.entry.Borrowed
	object.Orphans = object.Orphans || t.settings.Propagation == metav1.DeletePropagationOrphan
	return object
}

// leave settles an object that is not pruned or deleted after all.
func (r *run) leave(t *target, action Action, why string) {
	why = r.redact(why)
	t.warnings = append(t.warnings, "not "+string(action)+": "+why)
	r.update(t, func(item *Item) { item.Action = Kept })
	r.finish(t, await.Result{Progress: await.Progress{Message: why}}, nil)
}

// adoptSettings gives a target that has no manifest the settings of its live object,
// unless they are not valid: that must not make an object impossible to delete.
func (r *run) adoptSettings(t *target) {
	if t.live == nil {
		return
	}
	t.manifest.SetAnnotations(content(t.live).GetAnnotations())
	if err := r.check(t, r.options.Await); err != nil {
		t.manifest.SetAnnotations(nil)
		t.warnings = append(t.warnings, "its settings are ignored: "+err.Error())
	}
}
