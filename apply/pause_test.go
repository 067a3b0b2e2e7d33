package apply_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

func TestAReleaseThatWasPausedPastItsDeadline(t *testing.T) {
	for name, c := range map[string]struct {
		before []string
		want   error
	}{
		"succeeds if its objects are ready": {},
		"does not begin to prune":           {[]string{"old"}, await.ErrTimeout},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				o := newOverlap(t)
				_, err := o.client(o.cluster).Apply(t.Context(), configMaps(append(c.before, "config")...), ofShop)
				require.NoError(t, err)

				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				options, paused := ofShop, false
				options.OnProgress = func(item apply.Item) {
					if item.Ref.Kind == "Job" && item.Result.State == awaiters.Progressing && item.Result.Elapsed > 0 && !paused {
						paused = true
						time.Sleep(time.Hour)
					}
				}
				job := version{{Kind: "Job", Namespace: "shop", Name: "index"}: {Revision: 1}}.manifests()
				report, err := o.client(o.cluster).Apply(ctx, append(job, configMaps("config")...), options)
				require.True(t, paused)
				require.ErrorIs(t, err, c.want)
				require.Equal(t, awaiters.Ready, report.Items[0].Result.State)
				require.Equal(t, c.before != nil, o.exists["old"])
			})
		})
	}
}
