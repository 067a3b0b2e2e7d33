package apply

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/await"
)

func TestTheUserOfAHeldObjectWaitsOnlyBriefly(t *testing.T) {
	const held, user, spared = 0, 1, time.Duration(-1)
	for name, c := range map[string]struct {
		takes, want time.Duration
		err         error
	}{
		"the finalizer is removed": {takes: 3 * time.Second, want: 3 * time.Second},
		"it waits for the user":    {takes: time.Minute, want: standoffGrace},
		"the wait fails":           {takes: 3 * time.Second, err: await.ErrTimeout, want: spared},
	} {
		synctest.Test(t, func(t *testing.T) {
			client := (&server{}).client(t)
			d, clock := deletions{client: client, batch: newBatch(t.Context(), client.waiter, Options{})}, client.waiter.Clock()
			p := plan.Teardown{
				Steps:     []core.Step{{Objects: []int{held}}, {Objects: []int{user}, After: []int{0}}},
				Standoffs: []plan.Standoff{{Held: []int{held}, Users: []int{user}}},
			}
			began, deleted := clock.Now(), spared
			d.run(t.Context(), addTasks(t.Context(), d.batch, make([]core.Input, 2)), p, func(_ context.Context, i int) batch.Outcome {
				if i == user {
					deleted = clock.Since(began)
					return batch.Outcome{}
				}
				return batch.Outcome{Wait: func(context.Context, ...await.Option) (await.Result, error) {
					<-clock.After(c.takes)
					return await.Result{}, c.err
				}}
			})
			_, err := finish(t.Context(), d.batch, nil)
			assert.ErrorIs(t, err, c.err, name)
			assert.Equal(t, c.want, deleted, name)
		})
	}
}
