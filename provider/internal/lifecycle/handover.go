package lifecycle

import (
	"context"
	"errors"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

// Handover orders the operations of one run on one object, and records what a Create did with it.
//
// Terraform creates one resource and destroys another for the same object after a rename, or with
// create_before_destroy. A Delete that came second would end a successful run with nothing in the cluster.
type Handover struct {
	// turn holds a value while an operation has the lock.
	turn chan struct{}
	// Adopted says that a Create has taken the object over, and Refused that it was not allowed to.
	Adopted, Refused bool
	// Created is set for a release once a Create has set out to apply it.
	Created bool
}

// Lock returns the Handover for a key, which is an object's UID or a release's ID. name is for messages.
// It fails if ctx ends first, since a Delete keeps the lock for all of its wait.
func (c *Client) Lock(ctx context.Context, key, name string) (*Handover, error) {
	entry, _ := c.handovers.LoadOrStore(key, &Handover{turn: make(chan struct{}, 1)})
	h := entry.(*Handover)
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

// Unlock lets the next operation go ahead.
func (h *Handover) Unlock() { <-h.turn }
