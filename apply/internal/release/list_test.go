package release

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/await"
)

func TestSummaryOfADeletedRelease(t *testing.T) {
	created := time.Unix(1_000_000, 0)
	stored := await.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "shop", Name: inventory.Name("r")}.Object()
	stored.SetCreationTimestamp(metav1.NewTime(created))
	stored.SetManagedFields([]metav1.ManagedFieldsEntry{
		{Manager: core.DefaultManager, Time: &metav1.Time{Time: created.Add(time.Minute)}},
		{Manager: "kubectl-label", Time: &metav1.Time{Time: created.Add(2 * time.Minute)}},
	})
	left := inventory.Entry{Ref: await.Ref{APIVersion: "v1", Kind: "Secret", Name: "in-use"}, Retired: true}
	require.NoError(t, (&inventory.Inventory{Version: "v7", Entries: []inventory.Entry{left}}).Store(stored))
	assert.Equal(t, Summary{Name: "r", Namespace: "shop", Version: "v7", Created: created, Updated: created.Add(time.Minute), Age: time.Hour, Deleted: true},
		summarize("r", stored, created.Add(time.Hour)))
}
