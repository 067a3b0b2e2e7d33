package release

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/apply/internal/release/keep"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
)

// Removal is a prune, or the deletion of a whole release: Start, then Next and Delete in rounds,
// then Finish. It looks at the cluster before each round, since what has gone may have been all
// that needed another object. Namespaces and CRDs come once nothing else can go, unless they have a controller's finalizer.
//
// It never deletes what an overlapping apply writes, and needs no lock and no clock for that:
//
//  1. It reads the objects, and then puts a new token in their entries.
//  2. An apply that registers such an entry writes the token into the object. So its
//     write changes the object, even if the manifest is the same.
//  3. It deletes with the resourceVersion that it has judged as a precondition.
//
// An apply that registered before the first step finds the token when it ends, and fails.
type Removal struct {
	release *Release
	// prunedBy is the id of the Run that prunes, or empty for a deletion.
	prunedBy string
	dryRun   bool
	// inventory is the one that the removal started from, and began the time before its objects were read.
	inventory *inventory.Inventory
	began     time.Time
	// staying are the release's objects that are not up for removal.
	staying    []keep.Object
	candidates []candidate
	// absent are the retired entries whose objects are gone, or were just written under another API group.
	absent []inventory.Entry
	// gone are the custom resources among those that are gone.
	gone []core.Input
}

type candidate struct {
	input core.Input
	entry inventory.Entry
	kept  keep.Reason
	// pending says that it may still be deleted, and requested that an earlier round has deleted it.
	pending, requested bool
	// spared says that it would have been deleted, but someone else wrote to it meanwhile.
	spared bool
}

// describe returns the candidate as the filters take it.
func (c candidate) describe() keep.Object {
	object := keep.Describe(c.input.Live)
	object.Written, object.Borrowed = len(c.entry.Writers(c.input.Live)) > 0, object.Borrowed || c.entry.Borrowed
	object.Orphans = object.Orphans || c.input.Settings.Propagation == metav1.DeletePropagationOrphan
	return object
}

// newCandidate judges an object by itself, whatever else is in the cluster.
func (r *Release) newCandidate(in core.Input, entry inventory.Entry, prune bool) candidate {
	c := candidate{input: in, entry: entry}
	if in.Live != nil {
		c.kept = keep.Removal{Release: r.id, Prune: prune}.OwnReason(c.describe())
		c.pending = !c.kept.Stays()
	}
	return c
}

// Delete returns the removal of the whole release, or nil if there is none. If its inventory is
// lost, as with the Namespace that held it, the release is what still belongs to it of the known objects.
func (r *Release) Delete(ctx context.Context, known []await.Ref, dryRun bool) (*Removal, error) {
	inv, err := r.load(ctx)
	if err == nil && inv == nil {
		inv = &inventory.Inventory{}
		inv.Entries, err = r.findOwn(ctx, known, nil)
	}
	if err != nil || len(inv.Entries) == 0 {
		return nil, err
	}
	removal := &Removal{release: r, dryRun: dryRun, inventory: inv, began: r.cluster.Now()}
	inputs, err := r.read(ctx, inv.Entries)
	for i, in := range inputs {
		removal.candidates = append(removal.candidates, r.newCandidate(in, inv.Entries[i], false))
	}
	return removal, err
}

// TerminatingNamespace returns the release's own Namespace, if an earlier deletion has left it
// terminating. The inventory goes with the Namespace's contents, long before it.
func (r *Release) TerminatingNamespace(ctx context.Context) ([]core.Input, error) {
	namespace, err := r.read(ctx, []inventory.Entry{{Ref: await.Ref{APIVersion: "v1", Kind: core.Namespace.Kind, Name: r.ConfigMap.Ref.Namespace}}})
	if core.Forbidden.Has(err) { // then this role did not delete it either
		return nil, nil
	}
	if err != nil || !r.marks(namespace[0]) || namespace[0].Live.GetDeletionTimestamp() == nil {
		return nil, err
	}
	return namespace, nil
}

// Inputs returns the candidates for removal. The other methods name them by their index.
func (r *Removal) Inputs() (inputs []core.Input) {
	for _, c := range r.candidates {
		inputs = append(inputs, c.input)
	}
	return inputs
}

// Gone returns the custom resources that a prune would have deleted, but that no longer exist. They are no candidates.
func (r *Removal) Gone() []core.Input { return r.gone }

// DeleteHooks returns the hooks for a deletion that the last apply was given.
func (r *Removal) DeleteHooks() []await.Ref { return r.inventory.DeleteHooks }

// HasMoved reports whether another release has taken over one of the objects that the last apply listed. A Namespace
// does not count, since several releases often list the same.
func (r *Removal) HasMoved() bool {
	return slices.ContainsFunc(r.candidates, func(c candidate) bool {
		owner := annotations.Get(c.input.Live, annotations.Release)
		return owner != "" && owner != r.release.id && !c.entry.Retired && c.input.Kind() != core.Namespace
	})
}

// WhyKept says why a candidate stays. It is empty if no reason is known so far.
func (r *Removal) WhyKept(i int) string { return r.candidates[i].kept.Why }

// Start takes the Inputs, now with their settings, and puts a new token in the entries of the pending ones.
func (r *Removal) Start(ctx context.Context, inputs []core.Input) error {
	var going, registered []inventory.Entry
	for i, in := range inputs {
		r.candidates[i].input = in
		if r.candidates[i].pending {
			going = append(going, inventory.Entry{Ref: in.Ref})
		}
	}
	if len(going) == 0 || r.dryRun {
		return nil
	}
	token := rand.String(8)
	err := r.release.edit(ctx, func(inv *inventory.Inventory) {
		registered = append(registered, inv.RegisteredSince(r.inventory)...)
		inv.MarkForDeletion(token, slices.DeleteFunc(slices.Clone(going), inventory.Index(registered).Has))
	})
	taken := inventory.Index(registered)
	for i, c := range r.candidates {
		r.candidates[i].spared = c.pending && taken.Has(inventory.Entry{Ref: c.input.Ref})
	}
	return err
}

// listed returns an object that is known only from the inventory, as the filters take it.
func (r *Release) listed(ref await.Ref) keep.Object { return keep.Listed(ref, r.id) }

// Delete asks for the deletion of a candidate, and returns it as last read. Its Live is nil if
// the object was gone. If the object is spared after all, Delete says why. Calls for different candidates may overlap.
func (r *Removal) Delete(ctx context.Context, i int) (_ core.Input, whySpared string, _ error) {
	const tries, taken = 100, "a later apply has claimed it"
	c := &r.candidates[i]
	if c.spared {
		return c.input, taken, nil
	}
	for range tries {
		if requested, err := r.release.cluster.Writer.Delete(ctx, c.input, true); requested || err != nil {
			return c.input, "", err
		}
		now, err := r.release.cluster.Reader.Read(ctx, c.input, false)
		switch {
		case err != nil || now.Live == nil:
			return now, "", err
		case annotations.Get(now.Live, annotations.DeletionToken) != annotations.Get(c.input.Live, annotations.DeletionToken):
			c.spared = true
			return now, taken, nil
		case now.Live.GetUID() != c.input.Live.GetUID():
			now.Live = nil
			return now, "", nil
		}
		c.input = now
		reason := r.release.newCandidate(now, c.entry, r.prunedBy != "").kept
		if reason.Stays() {
			c.spared = true
			return now, reason.Why, nil
		}
	}
	return c.input, "", &core.Error{Ref: c.input.Ref, Reason: core.ErrRefused, Message: "it changed before each try to delete it; try again"}
}

// Finish takes what has gone out of the inventory. Call it only if nothing failed.
func (r *Removal) Finish(ctx context.Context) error {
	switch {
	case r.dryRun:
		return nil
	case r.prunedBy != "":
		return r.finishPrune(ctx)
	}
	// A later deletion must know all that stays, or it could delete a Namespace with a kept object in it.
	mayRetry := slices.ContainsFunc(r.candidates, func(c candidate) bool { return c.kept.Kind == keep.ForNow })
	var dropped, retired []inventory.Entry
	for _, c := range r.candidates {
		switch {
		case c.spared:
		case mayRetry && c.kept.Stays():
			retired = append(retired, c.entry)
		default:
			dropped = append(dropped, c.entry)
		}
	}
	complete := false
	err := r.release.edit(ctx, func(inv *inventory.Inventory) {
		inv.Drop(dropped)
		inv.Retire(retired)
		complete = inv.Deleted() && len(inv.Entries) <= len(retired)
	})
	if err != nil || complete {
		return err
	}
	message := "the release " + r.release.name + " was applied or changed while it was being deleted, so some of it is left"
	return &core.Error{Reason: await.ErrSuperseded, Message: message}
}

func (r *Removal) finishPrune(ctx context.Context) error {
	dropped := slices.Clone(r.absent)
	for _, c := range r.candidates {
		stillOurs := c.spared || c.kept.Stays() && c.kept.Kind != keep.NotOurs
		if !stillOurs {
			dropped = append(dropped, c.entry)
		}
	}
	dropped = slices.DeleteFunc(dropped, func(entry inventory.Entry) bool { return entry.MayStillBeWritten(r.began) })
	if len(dropped) == 0 && r.inventory.Pruning != r.prunedBy {
		return nil
	}
	return r.release.edit(ctx, func(inv *inventory.Inventory) {
		inv.Drop(dropped)
		if inv.Pruning == r.prunedBy {
			inv.Pruning = ""
		}
	})
}
