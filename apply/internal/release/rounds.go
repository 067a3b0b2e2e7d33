package release

import (
	"context"
	"slices"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/keep"
	"github.com/kubeawait/kubeawait/internal/owners"
)

// Precedence returns those of some candidates that must be gone before the containers are deleted.
type Precedence func(candidates, containers []int) []int

// Next returns the candidates to delete now, and all that are pending. If there are none
// to delete, the pending ones stay. The objects of the round before must be gone.
func (r *Removal) Next(ctx context.Context, before Precedence) (round, pending []int, err error) {
	if err := r.spareLateWrites(ctx); err != nil {
		return nil, nil, err
	}
	for i, c := range r.candidates {
		if c.pending {
			pending = append(pending, i)
		}
	}
	if pending != nil {
		round, err = r.nextRound(ctx, pending, before)
	}
	for _, i := range round {
		r.candidates[i].pending, r.candidates[i].requested = false, true
	}
	return round, pending, err
}

// spareLateWrites looks for objects that an apply, which had not ended its writes, has written since they were read or deleted.
// The deletion of a release would drop their entries, and nothing would list them if that apply is killed. A prune keeps such entries.
func (r *Removal) spareLateWrites(ctx context.Context) error {
	if r.prunedBy != "" || r.dryRun {
		return nil
	}
	var unsure []int
	for i, c := range r.candidates {
		if !c.pending && !c.spared && c.entry.MayStillBeWritten(r.began) {
			unsure = append(unsure, i)
		}
	}
	inputs, err := r.release.cluster.Reader.ReadAll(ctx, r.Inputs(), unsure, false)
	if err != nil {
		return err
	}
	for _, i := range unsure {
		now := r.release.newCandidate(inputs[i], r.candidates[i].entry, false)
		if now.pending && now.input.Live.GetDeletionTimestamp() == nil {
			r.candidates[i] = candidate{input: now.input, entry: now.entry, spared: true}
		}
	}
	return nil
}

// nextRound judges the pending candidates, and returns those to delete first.
func (r *Removal) nextRound(ctx context.Context, pending []int, before Precedence) ([]int, error) {
	known, objects := r.known()
	// judge returns the candidates that nothing keeps: those that match, and the others.
	judge := func(known keep.Removal, matches func(int) bool) (matching, others []int) {
		for n, reason := range known.Reasons(objects)[:len(pending)] {
			r.candidates[pending[n]].kept = reason
		}
		_, free := core.Partition(pending, func(i int) bool { return r.candidates[i].kept.Stays() })
		return core.Partition(free, matches)
	}
	known, err := r.release.withWorkloads(ctx, known, objects[:len(pending)])
	if err != nil {
		return nil, err
	}
	later, now := judge(known, r.isContainer)
	held, _ := core.Partition(later, r.needsController)
	if len(held) > 0 && len(now) > 0 { // they must go while their controller, which may be among the others, still runs
		if first := before(now, held); len(first) > 0 {
			return first, nil
		}
		withContents, err := r.withContents(ctx, known, held)
		if err != nil {
			return nil, err
		}
		if free, _ := judge(withContents, func(i int) bool { return slices.Contains(held, i) }); len(free) > 0 {
			return free, nil
		}
		_, now = judge(withContents, r.isContainer)
	}
	if len(now) > 0 || len(later) == 0 {
		return now, nil
	}

	known, err = r.withContents(ctx, known, later)
	if err != nil {
		return nil, err
	}
	later, now = judge(known, r.isOwnNamespace) // deleting that Namespace deletes the inventory too
	if len(now) > 0 {
		return now, nil
	}
	return later, nil
}

func (r *Removal) isContainer(i int) bool {
	kind := r.candidates[i].input.Kind()
	return kind == core.Namespace || kind == core.CRD
}

func (r *Removal) isOwnNamespace(i int) bool { return r.release.IsOwnNamespace(r.candidates[i].input) }

// needsController is true of a candidate with a controller's finalizer, but for the Namespace of the inventory, which must be last.
func (r *Removal) needsController(i int) bool {
	return owners.NeedsController(r.candidates[i].input.Live.GetFinalizers()) && !r.isOwnNamespace(i)
}

// withContents adds what some Namespaces and CRDs hold, or are about to.
func (r *Removal) withContents(ctx context.Context, known keep.Removal, containers []int) (keep.Removal, error) {
	var inputs []core.Input
	for _, i := range containers {
		inputs = append(inputs, r.candidates[i].input)
	}
	known, err := r.release.withContents(ctx, known, inputs)
	if err != nil {
		return known, err
	}
	inv, err := r.release.load(ctx) // later applies may have registered objects that they have not written yet
	if err != nil {
		return known, err
	}
	for _, entry := range inv.RegisteredSince(r.inventory) {
		known.Staying = append(known.Staying, r.release.listed(entry.Ref), r.release.listed(r.release.ConfigMap.Ref))
	}
	return known, nil
}

// known returns what is known without a look at the cluster, and the objects to judge: the pending ones, then the kept.
func (r *Removal) known() (keep.Removal, []keep.Object) {
	known := keep.Removal{Release: r.release.id, Prune: r.prunedBy != "", Staying: slices.Clone(r.staying)}
	var pending, kept []keep.Object
	for _, c := range r.candidates {
		if c.spared {
			known.Staying = append(known.Staying, c.describe(), r.release.listed(r.release.ConfigMap.Ref))
		}
		switch {
		case c.pending:
			pending = append(pending, c.describe())
		case c.kept.Stays():
			kept = append(kept, c.describe())
		case c.requested && !c.spared:
			gone := c.describe()
			gone.Terminating = true
			known.Others = append(known.Others, gone)
		}
	}
	return known, append(pending, kept...)
}
