package lifecycle

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

// handover orders the operations of one run on one object, and records what a Create did with it.
//
// Terraform creates one resource and destroys another for the same object after a rename, or with
// create_before_destroy. A Delete that came second would end a successful run with nothing in the cluster.
type handover struct {
	// turn holds a value while an operation has the lock.
	turn             chan struct{}
	adopted, refused bool
	// created is set for a release once a Create has set out to apply it.
	created bool
}

// lock returns the object's handover, locked. It fails if ctx ends first, since a Delete keeps the lock for all of its wait.
func (c *Client) lock(ctx context.Context, uid types.UID, name string) (*handover, error) {
	entry, _ := c.handovers.LoadOrStore(uid, &handover{turn: make(chan struct{}, 1)})
	h := entry.(*handover)
	select {
	case h.turn <- struct{}{}:
		return h, nil
	case <-ctx.Done():
	}
	if errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		return nil, &apply.Error{Reason: await.ErrTimeout, Message: "timed out while another resource of this run was at work on " + name}
	}
	return nil, &apply.Error{Reason: context.Canceled, Message: "cancelled before the work on " + name + " began"}
}

// lockRelease is lock for a release, which has no UID.
func (c *Client) lockRelease(ctx context.Context, r Release) (*handover, error) {
	return c.lock(ctx, types.UID(r.String()), "the release "+r.String())
}

func (h *handover) unlock() { <-h.turn }
