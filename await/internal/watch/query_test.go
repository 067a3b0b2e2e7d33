package watch

import (
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/resources"
)

func TestConvertLeavesTheSentObjectAlone(t *testing.T) {
	images := []any{map[string]any{"names": []any{"app:v1"}}}
	sent := &unstructured.Unstructured{Object: map[string]any{"status": map[string]any{"images": images}}}
	sent.SetName("node-1")
	sent.SetManagedFields([]metav1.ManagedFieldsEntry{{Manager: "kubectl"}})
	before := sent.DeepCopy()

	stored, ok := Query{Resource: resources.Nodes, Typed: true}.convert(sent).(*corev1.Node)
	require.True(t, ok)
	require.Equal(t, "node-1", stored.GetName())
	require.Empty(t, stored.GetManagedFields())
	require.Empty(t, stored.Status.Images)
	require.Equal(t, before, sent)
}
