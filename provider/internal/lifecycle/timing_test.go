package lifecycle

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/kube"
)

func TestCreateWaitsForItsNamespaceAsForAnUnknownKind(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op Operation, r Resource) {
		began := time.Now()
		cluster.namespaceDue = began.Add(time.Hour)
		_, err := op.Create(t.Context(), r)
		require.ErrorIs(t, err, apply.ErrNoNamespace)
		assert.InDelta(t, kube.UnknownKindGrace, time.Since(began), float64(time.Second))

		cluster.namespaceDue = time.Now().Add(10 * time.Second)
		_, err = op.Create(t.Context(), r)
		require.NoError(t, err)
	})
}

func TestCreateWaitsForTheObjectThatItReplacesToGo(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op Operation, r Resource) {
		cluster.live.SetDeletionTimestamp(&metav1.Time{Time: time.Now()})
		r.Settings, op.Timeout = Settings{"skip": "true"}, time.Minute
		outcome, err := op.Create(t.Context(), r)
		require.ErrorIs(t, err, await.ErrTimeout)
		assert.False(t, outcome.Written)
	})
}

func TestGeneratedNameWaitsForNoDeletion(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op Operation, r Resource) {
		deletion := op.Client.lock(r.UID)
		defer deletion.Unlock()
		generated := Resource{Manifest: parse(t, configMap+`metadata: {generateName: app-}`)}
		_, err := op.Create(t.Context(), generated)
		assert.ErrorIs(t, err, apply.ErrRefused, "it got as far as its request, which this cluster forbids")
	})
}

func TestOnlyTheFirstDryRunWaitsForAClusterThatDoesNotAnswer(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op Operation, r Resource) {
		cluster.silent = true
		began := time.Now()
		for range 3 {
			require.NoError(t, op.Check(t.Context(), r, "?"))
		}
		assert.Equal(t, contactLimit, time.Since(began))
		assert.Empty(t, cluster.warnings)
	})
}

func TestDryRunPassesARoleThatMayOnlyRead(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op Operation, r Resource) {
		cluster.fail = map[string]int{http.MethodPatch: http.StatusForbidden}
		assert.NoError(t, op.Check(t.Context(), r, "?"))
	})
}

func TestStatusIsShownOnceASecond(t *testing.T) {
	onEachHost(t, func(t *testing.T, _ *fakeCluster, op Operation, _ Resource) {
		lines := make(chan string, 10)
		op.Status = func(line string) { lines <- line }
		_, _ = op.withProgress(apply.Options{}, func(options apply.Options) (apply.Report, error) {
			item := apply.Item{Index: 1, Ref: await.Ref{Kind: "Job", Name: "a"}}
			options.OnProgress(apply.Item{Done: true})
			for i := range 100 {
				item.Result.Message = fmt.Sprint("step ", i)
				options.OnProgress(item)
			}
			time.Sleep(time.Second)
			synctest.Wait()
			item.Done = true
			options.OnProgress(item)
			return apply.Report{}, nil
		})
		require.Len(t, lines, 2)
		assert.Equal(t, []string{"1 of 2 objects done; Job a: step 99", "2 of 2 objects done"}, []string{<-lines, <-lines})
	})
}
