package managed

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func TestTimes(t *testing.T) {
	const (
		first    = `{time: "2030-01-01T00:00:01Z", `
		second   = `{time: "2030-01-01T00:00:02Z", `
		reported = first + `operation: Update, fieldsV1: {"f:status": {"f:phase": {}}}}, `
	)
	one := time.Date(2030, 1, 1, 0, 0, 1, 0, time.UTC)
	two := one.Add(time.Second)
	for entries, want := range map[string]Times{
		``: {},
		reported + second + `operation: Apply, fieldsV1: {"f:spec": {"f:size": {}}}}`:                       {Spec: two, Status: one},
		reported + second + `operation: Update, fieldsV1: {"f:metadata": {"f:labels": {}}}}`:                {Status: one},
		reported + second + `operation: Update, fieldsV1: {"f:spec": {}, "f:status": {".": {}}}}`:           {Spec: two, Status: one},
		reported + second + `operation: Apply, fieldsV1: {"f:spec": {}, "f:status": {"f:count": {}}}}`:      {Spec: two, Status: one},
		second + `operation: Update, fieldsV1: {"f:spec": {"f:default": {}}, "f:status": {"f:phase": {}}}}`: {Status: two},
		reported + `{operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}`:      {Status: one, SpecUndated: true},
	} {
		full := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte("{apiVersion: example.com/v1, kind: Widget, metadata: {managedFields: ["+entries+"]}}"), &full.Object))
		slim := &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{}}}
		CopyTimes(slim, full)
		assert.Equal(t, want, TimesOf(full), entries)
		assert.Equal(t, want, TimesOf(slim), entries)
	}
}
