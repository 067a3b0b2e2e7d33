package core

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/kubeawait/kubeawait/internal/kube"
)

const configMap = `apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {a: b}`

// object parses the inside of a YAML flow map.
func object(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	parsed := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{"+text+"}"), &parsed.Object))
	return parsed
}

// Hashes are stored in clusters, so a change to them would make every release outdated.
func TestHash(t *testing.T) {
	hash := func(text string) string {
		in, err := ParseManifest(object(t, text), "")
		require.NoError(t, err)
		hash, err := in.Hash()
		require.NoError(t, err)
		return hash
	}
	assert.Equal(t, "98327707abb79be3aaa8f2be64c1bd39", hash(configMap))
	assert.NotEqual(t, hash(configMap), hash(configMap+`, immutable: true`))
	const secret = `apiVersion: v1, kind: Secret, metadata: {name: s}, `
	assert.Equal(t, hash(secret+`stringData: {a: one}`), hash(secret+`data: {a: dHdv}`))
	assert.NotEqual(t, hash(secret+`stringData: {a: one}`), hash(secret+`stringData: {b: one}`))
}

func TestCopiesLeaveAnInputAsItIs(t *testing.T) {
	const widget = `apiVersion: a.io/v1, kind: Widget, metadata: {name: w, namespace: shop, annotations: {a: b}}, status: {size: 1}`
	in, err := Parse(object(t, widget), "")
	require.NoError(t, err)
	changed, err := in.WithResource(kube.Resource{HasStatus: ptr.To(true)}).WithAnnotation("a", "c").WithHash()
	require.NoError(t, err)
	assert.Empty(t, changed.Ref.Namespace)
	assert.NotContains(t, changed.Manifest.Object, "status")
	assert.Equal(t, object(t, widget), in.Manifest)
}

func TestTheDefaultNamespaceIsCheckedToo(t *testing.T) {
	_, err := Parse(object(t, configMap), "../kube-system")
	require.ErrorContains(t, err, "may not contain")
}
