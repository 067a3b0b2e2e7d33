package batch

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
)

var errBroken = errors.New("broken")

// newBatch has a waiter that no test sends a request through.
func newBatch(t *testing.T, size int) (b *Batch, tasks []*Task) {
	waiter, err := await.New(&rest.Config{Host: "http://127.0.0.1:1"})
	require.NoError(t, err)
	b = New(waiter.Group(t.Context(), await.GroupOptions{}), nil)
	for range size {
		tasks = append(tasks, b.Add(await.Ref{}))
	}
	return b, tasks
}

func TestAStepFollowsRequestsOrWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, tasks := newBatch(t, 3)
		steps := []core.Step{{Objects: []int{0}}, {Objects: []int{1}, AfterWaits: []int{0}}, {Objects: []int{2}, After: []int{0}}}
		started, ready := make(chan int, 3), make(chan struct{})
		go b.Run(t.Context(), tasks, steps, AnyFailure, func(_ context.Context, i int) Outcome {
			started <- i
			return Outcome{Wait: func(context.Context, ...await.Option) (await.Result, error) {
				<-ready
				return await.Result{}, nil
			}}
		})
		synctest.Wait()
		assert.Equal(t, []int{0, 2}, []int{<-started, <-started})
		assert.Empty(t, started)
		close(ready)
		assert.Equal(t, 1, <-started)
	})
}

func TestWhichFailuresStopLaterSteps(t *testing.T) {
	failedWait := Outcome{Wait: func(context.Context, ...await.Option) (await.Result, error) { return await.Result{}, errBroken }}
	for name, c := range map[string]struct {
		first             Outcome
		stopAt            StopAt
		declared, stopped bool
	}{
		"a wait, for a deletion":        {failedWait, AnyFailure, true, true},
		"a wait, for a write":           {failedWait, FailedRequest, false, false},
		"a wait, for a dependent write": {failedWait, FailedRequest, true, true},
		"a request, for a write":        {Failure(errBroken), FailedRequest, false, true},
		"a request, for a dry run":      {Failure(errBroken), Never, false, false},
	} {
		b, tasks := newBatch(t, 2)
		steps := []core.Step{{Objects: []int{0}}, {Objects: []int{1}, After: []int{0}}}
		if c.declared {
			steps = []core.Step{{Objects: []int{0}}, {AfterWaits: []int{0}}, {Objects: []int{1}, After: []int{1}}}
		}
		b.Run(t.Context(), tasks, steps, c.stopAt, func(_ context.Context, i int) Outcome { return []Outcome{c.first, {}}[i] })
		items, err := b.Finish(t.Context(), nil)
		require.ErrorIs(t, err, errBroken, name)
		assert.Equal(t, c.stopped, items[1].Unfinished, name)
	}
}
