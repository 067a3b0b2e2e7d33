package release

import (
	"context"
	"time"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/await"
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
	r.look.began, r.look.err = began, r.checkNotSuperseded(inv, r.registered)
	if r.look.err == nil && inv.Overtaken(r.registered) {
		r.look.err = superseded("a later apply of the release " + r.release.name + " has begun")
	}
	return r.look.err
}

// checkNotSuperseded is an error if another run has begun to delete an object that this one registered.
func (r *Run) checkNotSuperseded(inv *inventory.Inventory, registered []inventory.Entry) error {
	var names []string
	for _, entry := range inv.Lost(registered) {
		names = append(names, entry.String())
	}
	if names == nil {
		return nil
	}
	return superseded("another run pruned or deleted " + core.FirstFew(names) + " of the release " + r.release.name + " meanwhile")
}

func superseded(why string) error {
	return &core.Error{Reason: await.ErrSuperseded, Message: "this apply was superseded: " + why}
}
