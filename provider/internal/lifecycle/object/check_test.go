package object

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

func TestOnlyTheFirstDryRunWaitsForAClusterThatDoesNotAnswer(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		cluster.silent = true
		began := time.Now()
		for range 3 {
			require.NoError(t, Check(t.Context(), op, r, "?"))
		}
		assert.Equal(t, lifecycle.ContactLimit, time.Since(began))
		assert.Empty(t, cluster.warnings)
	})
}

func TestDryRunPassesARoleThatMayOnlyRead(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		cluster.fail = map[string]int{http.MethodPatch: http.StatusForbidden}
		assert.NoError(t, Check(t.Context(), op, r, "?"))
	})
}

func TestDryRunWarnsOfAKindThatNoCRDCanDefine(t *testing.T) {
	onEachHost(t, func(t *testing.T, cluster *fakeCluster, op lifecycle.Operation, r Resource) {
		r.Manifest.SetKind("Configmap")
		began := time.Now()
		require.NoError(t, Check(t.Context(), op, r, "?"))
		assert.Zero(t, time.Since(began))
		require.Len(t, cluster.warnings, 1)
		assert.Contains(t, cluster.warnings[0], "serves no Configmap in v1")
	})
}
