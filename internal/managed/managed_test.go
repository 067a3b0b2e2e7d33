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
	check := func() {
		assert.Equal(t, []string{"old", "new"}, Appliers(object))
		assert.Equal(t, []string{"old"}, Appliers(object, "spec", "replicas"))
		assert.Equal(t, []string{"new"}, Appliers(object, "metadata", "labels", "app"))
	}
	check()
	Trim(object)
	check()
	assert.Empty(t, Appliers(nil))
}

func TestDisownTakesOneField(t *testing.T) {
	object := deployment(t)
	Disown(object, "old", "spec", "replicas")
	assert.Empty(t, Appliers(object, "spec", "replicas"))
	assert.Equal(t, []string{"old"}, Appliers(object, "spec", "paused"))
}

func TestHandOverJoinsTheFieldsOfBoth(t *testing.T) {
	object := deployment(t)
	require.NoError(t, HandOver(object, "old", "new"))
	assert.Equal(t, []string{"new"}, Appliers(object, "spec", "replicas"))
	assert.Equal(t, []string{"new"}, Appliers(object, "metadata", "labels", "app"))
	assert.Len(t, object.GetManagedFields(), 3, "the other managers keep theirs")
}
