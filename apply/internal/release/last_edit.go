package release

import (
	"context"
	"time"

	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
)

// lastEdit is what a Run knows of the inventory from its own writes, so that it need not read them back.
type lastEdit struct {
	stored Stored
	// began is zero until an edit has been stored.
	began time.Time
	// roundTrip is the time of the quickest edit.
	roundTrip time.Duration
}

// edit changes the inventory, in one request unless another run has changed it meanwhile. All of a Run's edits must go through it, since
// change is first given the last answer, and would take the lack of one of them for another run's doing. Calls must not overlap.
func (r *Run) edit(ctx context.Context, change func(*inventory.Inventory)) error {
	clock := r.release.cluster.Clock
	began := clock.Now()
	stored, err := r.release.editFrom(ctx, r.last.stored, r.options.DryRun, change)
	if err != nil || r.options.DryRun {
		return err
	}
	roundTrip := clock.Since(began)
	if !r.last.began.IsZero() {
		roundTrip = min(roundTrip, r.last.roundTrip)
	}
	r.last = lastEdit{stored, began, roundTrip}
	return nil
}

// loadAtEnd returns the inventory for the Run's last look. A read is up to one round trip old when it arrives, so the answer to
// an edit that began less than two ago stands in for one. It never does if there is something to prune.
func (r *Run) loadAtEnd(ctx context.Context) (*inventory.Inventory, error) {
	if r.release.cluster.Clock.Since(r.last.began) < 2*r.last.roundTrip {
		inv, err := r.last.stored.inventory()
		if err == nil && inv != nil && (!r.options.Prune || !inv.HasRetired()) {
			return inv, nil
		}
	}
	return r.release.load(ctx)
}
