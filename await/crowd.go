package await

import (
	"context"
	"iter"
	"time"
)

// deep calls work, which needs several times the stack that a wait needs between looks. Among many waits
// it runs as a coroutine. Its stack is then freed at once, and the next wait finds that memory still in the processor's cache.
// A panic reaches the caller either way.
func (c *Client) deep(work func()) {
	if !c.source.Hub.IsCrowded() {
		work()
		return
	}
	run, stop := iter.Pull(func(func(struct{}) bool) { work() })
	defer stop()
	run()
}

// linger puts off the look at a related object's change, among many waits. While the object is under way such a change
// is seldom news, and the object's own mostly follows, so that one look does for both.
func (w *wait) linger(ctx context.Context, due time.Time) {
	const most = 3 * time.Second
	if !w.underWay || !w.client.source.Hub.IsCrowded() {
		return
	}
	timer := w.client.clock.NewTimer(min(most, w.client.clock.Until(due)))
	defer timer.Stop()
	select {
	case <-w.changed.object:
	case <-timer.Chan():
	case <-ctx.Done():
	}
}
