package await

import (
	"context"
	"time"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
)

// signals are a wait's watch channels, which each say only "look again". The names are those of a Deployment:
// for any kind, replicaSets is the channel of its first relation, and pods that of its second.
type signals struct{ object, replicaSets, pods, others wake.Signal }

func newSignals() signals {
	return signals{wake.NewSignal(), wake.NewSignal(), wake.NewSignal(), wake.NewSignal()}
}

func (s signals) drain() {
	for _, signal := range []wake.Signal{s.object, s.replicaSets, s.pods, s.others} {
		select {
		case <-signal:
		default:
		}
	}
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

// earlierDeadline returns ctx's deadline, on the clock that gave now, if that comes before the other.
func earlierDeadline(ctx context.Context, now, other time.Time) time.Time {
	if left, ok := clock.Remaining(ctx); ok && now.Add(left).Before(other) {
		return now.Add(left)
	}
	return other
}
