package object

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

func TestCreateWaitsForItsNamespaceAsForAnUnknownKind(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		began := time.Now()
		cluster.namespaceDue = began.Add(time.Hour)
		_, err := Create(t.Context(), op, r)
		require.ErrorIs(t, err, apply.ErrNoNamespace)
		assert.InDelta(t, kube.UnknownKindGrace, time.Since(began), float64(time.Second))

		cluster.namespaceDue = time.Now().Add(10 * time.Second)
		_, err = Create(t.Context(), op, r)
		require.NoError(t, err)
	})
}

func TestCreateWaitsForTheObjectThatItReplacesToGo(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		cluster.live.SetDeletionTimestamp(&metav1.Time{Time: time.Now()})
		r.Settings, op.Timeout = lifecycle.Settings{"skip": "true"}, time.Minute
		outcome, err := Create(t.Context(), op, r)
		require.ErrorIs(t, err, await.ErrTimeout)
		assert.False(t, outcome.Written)
	})
}

func TestGeneratedNameWaitsForNoDeletion(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		deletion, err := op.Client.Lock(t.Context(), string(r.UID), "")
		require.NoError(t, err)
		defer deletion.Unlock()
		generated := Resource{Manifest: parse(t, configMap+`metadata: {generateName: app-}`)}
		_, err = Create(t.Context(), op, generated)
		assert.ErrorIs(t, err, apply.ErrRefused, "it got as far as its request, which this cluster forbids")
	})
}
