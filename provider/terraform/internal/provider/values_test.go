package provider

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

func TestValuesSurviveTheHost(t *testing.T) {
	object := map[string]any{
		"text": "1", "yes": true, "no": false, "large": int64(1<<62 + 1), "fraction": 0.1,
		"mixed": []any{int64(0), "a", nil, []any{}, map[string]any{}},
	}
	assert.Equal(t, object, toJSON(fromJSON(object)))
	assert.Equal(t, map[string]any{}, toJSON(fromJSON(map[string]any{"optional": nil})))
}

func TestID(t *testing.T) {
	for _, ref := range []await.Ref{
		{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"},
		{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "ClusterRole", Name: "a:b,namespace=c,name=d"},
	} {
		parsed, err := apply.ParseID(apply.ID(ref))
		require.NoError(t, err)
		assert.Equal(t, ref, parsed)
	}
	_, err := apply.ParseID("shop/web")
	require.ErrorContains(t, err, "apiVersion=apps/v1,kind=Deployment")
}

func TestDoubtNeverDestroysData(t *testing.T) {
	for _, c := range []struct {
		apiVersion, kind, field string
		replaced                bool
	}{
		{"batch/v1", "Job", wholeManifest, true},
		{"batch/v1", "Job", "spec.template", true},
		{"v1", "ConfigMap", "metadata.name", true},
		{"apps/v1", "Deployment", "metadata.namespace", false},
		{"apps/v1", "Deployment", wholeManifest, false},
		{"apps/v1", "StatefulSet", "metadata.name", false},
		{"v1", "PersistentVolumeClaim", "spec.storageClassName", false},
		{"example.com/v1", "Job", "metadata.name", false},
	} {
		ref := await.Ref{APIVersion: c.apiVersion, Kind: c.kind}
		assert.Equal(t, c.replaced, replacesInDoubt(apply.Change{Stored: ref, New: ref.Object()}, []string{c.field}), "%+v", c)
	}
}

func TestAManifestThatIsAlwaysReplacedIsReplacedInDoubt(t *testing.T) {
	ref := await.Ref{APIVersion: "v1", Kind: "Service"}
	manifest := ref.Object()
	manifest.SetAnnotations(map[string]string{"kubeawait.io/replace": "always"})
	assert.True(t, replacesInDoubt(apply.Change{Stored: ref, New: manifest}, []string{"spec"}))
	assert.False(t, replacesInDoubt(apply.Change{Stored: ref, New: manifest}, nil))
	ref.Kind = "PersistentVolumeClaim"
	assert.False(t, replacesInDoubt(apply.Change{Stored: ref, New: manifest}, []string{"spec"}))
}
