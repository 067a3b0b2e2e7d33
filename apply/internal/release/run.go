package release

import (
	"cmp"
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/apply/internal/release/keep"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Options are those of package apply that affect a Run.
type Options struct {
	Version, Holder, FieldManager string
	Prune, TakeOwnership, DryRun  bool
	// Known stands in for a lost inventory.
	Known        []await.Ref
	EmptySources []string
}

// orderedLease is how long an apply with no deadline is taken to go on writing, if its writes follow waits.
const orderedLease = 24 * time.Hour

// Run is one apply of a release: Register, then Annotate and Record for each object, then Complete,
// Finish and Verify. Calls for different objects may overlap.
type Run struct {
	release *Release
	options Options
	id      string
	// registered is a copy of the entries from Register, which the writes do not change.
	entries, registered []inventory.Entry
	// indexOf finds an input's entry by its Position. Hooks may share one with each other, and with an ordinary object.
	indexOf map[int]int
	// written describes each entry's object as it was written. Only a prune needs it.
	written []keep.Object
	// clusterWide marks the entries that were registered with a namespace, before their kind was served.
	clusterWide []bool
	// retired are the entries that a prune would take, as of Begin.
	retired []inventory.Entry
	// recovered are the entries that were found again, if the inventory was lost.
	recovered []inventory.Entry
	// earlier are all the entries that the inventory had then.
	earlier     map[core.Key]inventory.Entry
	deleteHooks []await.Ref
	installs    bool
	look        look
	last        lastEdit
}

// Begin checks that the inputs, which have been read, can be applied as the release. It writes nothing.
func (r *Release) Begin(ctx context.Context, inputs []core.Input, stored Stored, options Options) (*Run, error) {
	run := &Run{release: r, options: options, id: rand.String(8), indexOf: map[int]int{}, last: lastEdit{stored: stored}, look: look{busy: make(chan struct{}, 1)}}
	if err := run.list(inputs); err != nil {
		return nil, err
	}
	run.clusterWide = make([]bool, len(run.entries))
	inv, err := stored.inventory()
	if err == nil && r.mayHaveMissedInstall(inv, inputs) {
		run.last.stored, err = r.Read(ctx)
		if err == nil {
			inv, err = run.last.stored.inventory()
		}
	}
	if err == nil && inv == nil {
		run.recovered, err = r.findOwn(ctx, options.Known, inputs)
		inv = &inventory.Inventory{Entries: run.recovered}
	}
	if err != nil {
		return nil, err
	}
	run.installs = installs(inv, inputs, options.TakeOwnership)
	run.earlier = make(map[core.Key]inventory.Entry, len(inv.Entries))
	for _, entry := range inv.Entries {
		run.earlier[core.KeyOf(entry.Ref)] = entry
	}
	inv.Register(options.Version, run.entries) // so that a dry run before Register knows the earlier field managers
	if !options.Prune {
		return run, nil
	}
	run.written = make([]keep.Object, len(run.entries))
	run.retired = inv.Entries[len(run.entries):]
	return run, run.refuseEmptySources(ctx)
}

// list makes the entries. A hook for an install or an upgrade has one even if it does not run this time, or a prune would take it.
func (r *Run) list(inputs []core.Input) error {
	hooksLast := slices.Concat(core.Partition(inputs, func(in core.Input) bool { return !in.Hook.IsHook() }))
	places := inventory.Places{}
	for _, in := range hooksLast {
		key := core.KeyOf(in.Ref)
		if in.Hook.RunsAt(hooks.PreDelete, hooks.PostDelete) {
			r.deleteHooks = append(r.deleteHooks, in.Ref)
		}
		if in.Hook.IsHook() && !in.Hook.ForDeploy() {
			continue
		}
		if key == core.KeyOf(r.release.ConfigMap.Ref) {
			return core.Invalid(in.Ref, "it is the release's own inventory: leave it out")
		}
		hash, err := in.Hash()
		if err != nil {
			return err
		}
		if _, listed := places[key]; !listed {
			places[key] = len(r.entries)
			r.entries = append(r.entries, inventory.Entry{
				Ref: in.Ref, Hash: hash, Run: r.id, Manager: in.Manager(r.options.FieldManager), Hook: in.Hook.Mark,
				Secret: in.IsSecret() && len(status.Map(in.Manifest.Object, "data")) > 0,
			})
		}
		r.indexOf[in.Position] = places[key]
	}
	switch count := len(r.entries); {
	case count == 0:
		return core.Invalid(await.Ref{}, "a release needs an object to apply, and these are all hooks for a deletion, a rollback or a test")
	case count > inventory.MaxObjects:
		return core.Invalid(await.Ref{}, "a release holds at most %d objects, and this one has %d: split it", inventory.MaxObjects, count)
	}
	return nil
}

// Installs reports whether the run is an install, and not an upgrade.
func (r *Run) Installs() bool { return r.installs }

// Changes reports whether the release last listed the object with another manifest, or not at all. A generated name is new each time.
func (r *Run) Changes(in core.Input) bool {
	return !in.Generated && r.earlier[core.KeyOf(in.Ref)].Hash != r.Entry(in).Hash
}

// LeftUnfinished reports whether the last apply was to run a hook, and did not see it succeed.
func (r *Run) LeftUnfinished(in core.Input) bool {
	entry := r.earlier[core.KeyOf(in.Ref)]
	return entry.Hook != "" && (entry.Outcome == core.Pending || entry.Outcome == core.Failed)
}

// Register lists the objects in the inventory, before any of them is written. ordered says that some writes follow a wait.
func (r *Run) Register(ctx context.Context, ordered bool) error {
	left, hasDeadline := clock.Remaining(ctx)
	switch {
	case hasDeadline:
	case ordered:
		left = orderedLease
	default:
		left = core.MaxRetryTime
	}
	until := r.release.cluster.Now().Add(left + core.RequestTimeout).Unix()
	for i := range r.entries {
		r.entries[i].Until = until
	}
	err := r.edit(ctx, func(inv *inventory.Inventory) {
		if len(inv.Entries) == 0 {
			inv.Entries = r.recovered
		}
		if inv.Deleted() {
			inv.Holder = ""
		}
		if inv.Deleted() || inv.Uninstalled {
			inv.Installing, inv.Uninstalled = r.installs, false
		}
		inv.ForgetExpired(r.release.cluster.Now())
		inv.Register(r.options.Version, r.entries)
		inv.Pruning, inv.DeleteHooks, inv.Holder = "", r.deleteHooks, cmp.Or(r.options.Holder, inv.Holder)
		if r.options.Prune && len(inv.Entries) > len(r.entries) {
			inv.Pruning = r.id
		}
	})
	r.registered = slices.Clone(r.entries)
	return err
}

// SetOutcome notes how far a hook or a Job with a TTL has got, for the next write of the inventory.
func (r *Run) SetOutcome(in core.Input, outcome core.Outcome) {
	if entry := &r.entries[r.indexOf[in.Position]]; in.Hook.IsHook() == (entry.Hook != "") {
		entry.Outcome = outcome
	}
}

// Entry returns what the inventory says of an input.
func (r *Run) Entry(in core.Input) inventory.Entry { return r.entries[r.indexOf[in.Position]] }

// Record notes the response to an input's write.
func (r *Run) Record(in core.Input, response *unstructured.Unstructured) {
	i := r.indexOf[in.Position]
	entry := &r.entries[i]
	entry.Former, entry.Borrowed = nil, annotations.Get(response, annotations.Borrowed) != ""
	entry.Expires, r.clusterWide[i] = core.Expires(in.Manifest), in.Ref.Namespace != entry.Namespace
	if entry.Secret {
		entry.ResourceVersion = response.GetResourceVersion()
	}
	if r.options.Prune && r.options.DryRun {
		r.written[i] = keep.DescribeDryRun(response)
	} else if r.options.Prune {
		r.written[i] = keep.Describe(response)
	}
}

// Complete records that the writes are over, even if another run has undone some.
func (r *Run) Complete(ctx context.Context) error {
	var lost error
	err := r.edit(ctx, func(inv *inventory.Inventory) {
		lost = cmp.Or(lost, r.checkNotSuperseded(inv, r.entries), r.checkUncontested(inv))
		inv.Complete(r.entries)
		for i, entry := range r.entries {
			if r.clusterWide[i] {
				inv.DropNamespace(entry)
			}
		}
	})
	for i := range r.entries {
		if r.clusterWide[i] {
			r.entries[i].Namespace = ""
		}
	}
	return cmp.Or(err, lost)
}

// Finish records, once the waits are over, that an install has succeeded and how the Jobs with a TTL have ended.
func (r *Run) Finish(ctx context.Context, succeeded bool) error {
	jobEnded := slices.ContainsFunc(r.entries, func(entry inventory.Entry) bool { return entry.Hook == "" && entry.Outcome != "" })
	if r.options.DryRun || !jobEnded && (!succeeded || !r.installs) {
		return nil
	}
	return r.edit(ctx, func(inv *inventory.Inventory) {
		inv.Installing = inv.Installing && !succeeded
		inv.SetOutcomes(r.entries)
	})
}
