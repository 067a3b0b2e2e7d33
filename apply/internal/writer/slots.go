package writer

import (
	"context"

	"github.com/kubeawait/kubeawait/apply/internal/core"
)

// slots bounds the writes that one Client has in flight. Each try holds one slot, and gives it up before it backs off.
// A nil *slots bounds nothing.
type slots struct {
	inUse chan struct{}
	// nextRetry lets one retry at a time queue for a slot. So a first try does not wait behind all the writes
	// that a webhook lets hang, and it may be that of the webhook's own Deployment.
	nextRetry chan struct{}
}

func newSlots() *slots {
	return &slots{inUse: make(chan struct{}, core.Concurrency), nextRetry: make(chan struct{}, 1)}
}

// take waits for a slot, or until ctx ends.
func (s *slots) take(ctx context.Context, isRetry bool) error {
	if s == nil {
		return nil
	}
	if isRetry {
		if err := enter(ctx, s.nextRetry); err != nil {
			return err
		}
		defer func() { <-s.nextRetry }()
	}
	return enter(ctx, s.inUse)
}

func (s *slots) free() {
	if s != nil {
		<-s.inUse
	}
}

func enter(ctx context.Context, semaphore chan<- struct{}) error {
	select {
	case semaphore <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
