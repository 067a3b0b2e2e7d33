package await

import (
	"context"
	"iter"
	"time"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/resources"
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

// rest frees what the look needed, and spaces the looks of a wait with many related objects.
func (w *wait) rest(ctx context.Context) {
	pause := restAfter(w.judged)
	w.related.Rest()
	if len(w.judged.Related[resources.Events].Objects) == 0 { // they explain the end, should the object go
		w.judged.Related = nil
	}
	_ = clock.Sleep(ctx, w.client.clock, min(pause, w.client.clock.Until(w.deadline()))) // the next look sees ctx
}

// restAfter spaces the looks of a wait with many related objects. A look costs in proportion to
// their number, and so does the number of their events: without a rest, the total would be quadratic.
func restAfter(s awaiters.Snapshot) time.Duration {
	const many, perObject = 200, 40 * time.Microsecond
	count := 0
	for _, related := range s.Related {
		count += len(related.Objects)
	}
	if count <= many {
		return 0
	}
	return time.Duration(count) * perObject
}
