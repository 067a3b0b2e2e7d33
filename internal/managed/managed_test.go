package managed

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func deployment(t *testing.T) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(`
apiVersion: apps/v1
kind: Deployment
metadata:
  managedFields:
    - {manager: old, operation: Apply, apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:replicas": {}, "f:paused": {}}}}
    - {manager: new, operation: Apply, apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {"f:metadata": {"f:labels": {"f:app": {}}}}}
    - {manager: editor, operation: Update, apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:replicas": {}}}}
    - {manager: scaler, operation: Apply, subresource: scale, apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:replicas": {}}}}
`), object))
	return object
}

func TestOnlyAppliesToTheObjectItselfCount(t *testing.T) {
	object := deployment(t)
	assert.Equal(t, []string{"old", "new"}, Appliers(object))
	assert.Equal(t, []string{"old"}, Appliers(object, "spec", "replicas"))
	assert.Equal(t, []string{"new"}, Appliers(object, "metadata", "labels", "app"))
	assert.Empty(t, Appliers(nil))
}

func TestTrimSparesAnObjectThatSeveralHaveWritten(t *testing.T) {
	object := deployment(t)
	Trim(object)
	assert.Equal(t, deployment(t), object)

	entries := object.GetManagedFields()
	object.SetManagedFields(append(entries[:1], entries[3]))
	Trim(object, []string{"spec", "replicas"}, []string{"spec", "clusterIP"})
	require.Len(t, Entries(object), 1)
	assert.Equal(t, []Path{PathOf("spec", "replicas")}, Entries(object)[0].Fields.Paths())
	Trim(object)
	assert.Equal(t, []string{"old"}, Appliers(object), "though none of its fields is left")
}

func TestEncodeIsTheReverseOfEntries(t *testing.T) {
	object := deployment(t)
	assert.Equal(t, object.Object["metadata"], map[string]any{"managedFields": Encode(Entries(object))})
}

func TestSetsAndPaths(t *testing.T) {
	port := Path{"f:ports", `k:{"port":80,"protocol":"TCP"}`}
	name := Path{port[0], port[1], "f:name"}
	for _, set := range []Set{SetOf(port, name), SetOf(name, port)} {
		assert.Equal(t, []Path{port, name}, set.Paths())
		assert.True(t, set.Has(port))
		assert.False(t, set.Has(port[:1]))
		assert.True(t, set.Reaches(port[:1]))
	}
	assert.False(t, SetOf(name).Has(port))
	assert.Equal(t, `.ports[port=80,protocol="TCP"].name`, name.String())
	assert.Equal(t, `.finalizers[="a"]`, Path{"f:finalizers", `v:"a"`}.String())
}
