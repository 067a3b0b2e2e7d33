package await_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/await"
)

// TestOneClientDoesNotGrow plays history after history on one Client, each with new names.
func TestOneClientDoesNotGrow(t *testing.T) {
	// The first waits fill what is bounded: the caches by kind, and the runtime's pools.
	warmUp, waits := 500, 10000
	if testing.Short() {
		warmUp, waits = 100, 100
	}
	// tolerance is less than 7 bytes for each wait of a full run.
	const tolerance = 64 << 10

	for name, busy := range map[string]bool{"back to back": false, "while other waits last": true} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				run := longRun{world: newWorld(history{Patient: true}), outcomes: map[error]int{}}
				if busy {
					var idle sync.WaitGroup
					defer idle.Wait()
					ctx, cancel := context.WithCancel(t.Context())
					defer cancel()
					run.crowd(ctx, &idle, "Deployment")
				}
				before := run.usageAfter(t.Context(), warmUp)
				after := run.usageAfter(t.Context(), waits)

				t.Logf("live heap %d, then %d bytes; %d, then %d goroutines", before.heap, after.heap, before.goroutines, after.goroutines)
				require.Less(t, after.heap-before.heap, int64(tolerance), "growth of the live heap, in bytes")
				require.LessOrEqual(t, after.goroutines, before.goroutines)
				require.Equal(t, busy, run.OpenWatches() > 0)
				require.Len(t, run.outcomes, len(outcomesOfWaits), "the waits ended in every way")
			})
		})
	}
}

var outcomesOfWaits = []error{nil, await.ErrFailed, await.ErrTimeout, await.ErrGone, await.ErrSuperseded, context.Canceled}

type longRun struct {
	*world
	seed     uint64
	outcomes map[error]int
}

type usage struct {
	heap       int64
	goroutines int
}

// usageAfter plays at least so many more waits, and measures what is left once the cluster is empty again.
func (r *longRun) usageAfter(ctx context.Context, waits int) usage {
	for waits > 0 {
		for _, a := range r.play(ctx, r.next()) {
			if a.Hook != onRead {
				waits--
			}
			for _, reason := range outcomesOfWaits {
				if errors.Is(a.err, reason) {
					r.outcomes[reason]++
				}
			}
		}
		r.Clear()
	}
	r.Clock.Sleep(time.Minute) // a wide watch lingers, and a silent one is yet to be noticed
	synctest.Wait()
	r.Clear()

	runtime.GC()
	runtime.GC() // a sync.Pool keeps its content for one more round
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return usage{int64(stats.HeapAlloc), runtime.NumGoroutine()}
}

// next returns a history with new names. One in four shares its namespace with the waits that last.
func (r *longRun) next() history {
	r.seed++
	h := drawHistory(r.seed)
	h.Crowded = false
	for i := range h.Plots {
		p := &h.Plots[i]
		p.Name += fmt.Sprint("-", r.seed)
		if r.seed%4 != 0 {
			p.Namespace += fmt.Sprint("-", r.seed)
		}
	}
	return h
}
