package release

import (
	"cmp"
	"context"
	"time"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/hooks"
)

// look is the last read of the inventory in the middle of a Run, which its objects share.
type look struct {
	// busy is a lock that is held across a request. A mutex would stop the clock of a synctest bubble.
	busy  chan struct{}
	began time.Time
	err   error
}

// CheckCurrent is an error if a later apply has begun, or another run has set out to delete one of the objects. An apply that has
// waited must ask before it writes on, or it could undo a newer one. The answer is at most maxAge old.
func (r *Run) CheckCurrent(ctx context.Context, maxAge time.Duration) error {
	clock := r.release.cluster.Clock
	since := clock.Now().Add(-maxAge)
	r.look.busy <- struct{}{}
	defer func() { <-r.look.busy }()
	if r.look.err != nil || r.look.began.After(since) {
		return r.look.err
	}
	began := clock.Now()
	inv, err := r.release.load(ctx)
	if err != nil {
		return err
	}
	r.look.began, r.look.err = began, r.checkCurrentIn(inv)
	return r.look.err
}

// BeginDeletion is CheckCurrent before the run deletes the live object of a hook, or one to replace. As a [Removal] does, it puts a token in
// the entry, so that a later apply changes the object even with the same manifest. A hook that such an apply would delete too needs none.
func (r *Run) BeginDeletion(ctx context.Context, in core.Input) error {
	if hook := hooks.Of(in.Live); hook.DeleteBefore || hook.IsHook() && in.RunsToAnEnd() {
		return r.CheckCurrent(ctx, 0)
	}
	r.look.busy <- struct{}{}
	defer func() { <-r.look.busy }()
	var overtaken error
	err := r.edit(ctx, func(inv *inventory.Inventory) {
		overtaken = r.checkCurrentIn(inv)
		if overtaken == nil {
			inv.MarkForDeletion(r.id, []inventory.Entry{r.Entry(in)})
		}
	})
	if err == nil && overtaken == nil && !in.Hook.IsHook() { // the new object gets it, or the next apply would change that
		r.entries[r.indexOf[in.Position]].Token = r.id
	}
	return cmp.Or(err, overtaken)
}

// checkCurrentIn is CheckCurrent for an inventory that has been read. It may be nil.
func (r *Run) checkCurrentIn(inv *inventory.Inventory) error {
	err := r.checkNotSuperseded(inv, r.registered)
	if err == nil && inv.Overtaken(r.registered) {
		return superseded("a later apply of the release " + r.release.name + " has begun")
	}
	return err
}

// checkNotSuperseded is an error if another run has begun to delete an object that this one registered.
func (r *Run) checkNotSuperseded(inv *inventory.Inventory, registered []inventory.Entry) error {
	lost := inv.Lost(registered)
	if len(lost) == 0 {
		return nil
	}
	return superseded("another run pruned or deleted " + namesOf(lost) + " of the release " + r.release.name + " meanwhile")
}

// checkUncontested is an error if a later apply began before this one's writes were over, and gives an object other content.
// Otherwise both would succeed, although the cluster may hold the earlier content.
func (r *Run) checkUncontested(inv *inventory.Inventory) error {
	contested := inv.Contested(r.entries)
	if len(contested) == 0 {
		return nil
	}
	return superseded("a later apply of the release " + r.release.name + ", with other content for " + namesOf(contested) +
		", began while this one was writing; repeat the later apply, in case this one wrote last")
}

func namesOf(entries []inventory.Entry) string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.String()
	}
	return core.FirstFew(names)
}

func superseded(why string) error {
	return &core.Error{Reason: await.ErrSuperseded, Message: "this apply was superseded: " + why}
}
