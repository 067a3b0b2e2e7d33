package watch

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/retry"
)

const (
	// replaySeconds has the server end each watch of a replay, so that a proxy which buffers it passes it on.
	replaySeconds = 3
	// maxReplaySilence is how long in all the watches of a replay may be open before the history counts as lost.
	maxReplaySilence = time.Minute
)

// Replay watches one object from an earlier resourceVersion until its deletion, and returns its last state. It
// sits out an outage. If ctx ends first or the history is gone, it returns what it has seen, which may be nil.
func (h *Hub) Replay(ctx context.Context, q Query, since metav1.Object) (last metav1.Object) {
	options, deleted := q.watchOptions(since.GetResourceVersion()), false
	options.TimeoutSeconds = ptr.To[int64](replaySeconds)
	var silence time.Duration
	for failures := 1; ; failures++ {
		began := h.clock.Now()
		attempt, cancel := clock.WithTimeout(ctx, h.clock, maxSilence)
		opened, err := h.follow(attempt, q, options, func(kind apiwatch.EventType, object metav1.Object) bool {
			options.ResourceVersion, deleted = object.GetResourceVersion(), kind == apiwatch.Deleted
			if object.GetUID() == since.GetUID() {
				last = q.convert(object)
			}
			return !deleted
		})
		cancel()
		if opened {
			silence += h.clock.Since(began)
		}
		if deleted || expired(err) || notAllowed(err) || silence >= maxReplaySilence || clock.Sleep(ctx, h.clock, retry.Delay(failures, err)) != nil {
			return last
		}
	}
}
