package lifecycle

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

func TestProblemsOfInputs(t *testing.T) {
	const named, secret, configMap = `metadata: {name: app}, `, `apiVersion: v1, kind: Secret, `, `apiVersion: v1, kind: ConfigMap, `
	type values = map[string]any
	for name, c := range map[string]struct {
		manifest  string
		data      values
		field     string
		sensitive bool
	}{
		"nothing known":           {manifest: `apiVersion: LATER, kind: LATER, metadata: LATER`, data: values{"a": "b"}},
		"an unknown setting":      {manifest: configMap + `metadata: {name: app, annotations: {kubeawait.io/timeout: LATER}}`},
		"unknown values":          {manifest: secret + named + `data: LATER`, data: values{"a": "LATER"}},
		"a group with no version": {manifest: named + `apiVersion: apps, kind: Deployment`, field: "manifest.apiVersion"},
		"a mistyped annotation": {manifest: configMap + `metadata: {name: app, annotations: {kubeawait.io/timout: 5m}}`,
			field: "manifest.metadata.annotations"},
		"a Secret's label":        {manifest: secret + `metadata: {name: app, labels: {a: 1}}`, field: `manifest.metadata.labels["a"]`, sensitive: true},
		"a value in a key":        {manifest: secret + named, data: values{"a=hunter22": ""}, field: "values", sensitive: true},
		"one in the manifest":     {manifest: secret + named + `stringData: {a=hunter22: null}`, field: "manifest", sensitive: true},
		"a key given twice":       {manifest: secret + named + `stringData: {a: hunter22}`, data: values{"a": "hunter22"}, field: "values"},
		"values for another kind": {manifest: configMap + named, data: values{}, field: "values"},
	} {
		t.Run(name, func(t *testing.T) {
			manifest := &unstructured.Unstructured{}
			require.NoError(t, yaml.Unmarshal([]byte("{"+c.manifest+"}"), &manifest.Object))
			in := Inputs{Manifest: manifest.DeepCopy(), SecretData: c.data, SecretDataField: "values", Unknown: "LATER"}
			problems := in.Problems()
			assert.Equal(t, manifest, in.Manifest)
			if c.field == "" {
				assert.Empty(t, problems)
				return
			}
			require.Len(t, problems, 1)
			assert.Equal(t, c.field, problems[0].Field)
			assert.Equal(t, c.sensitive, problems[0].Sensitive)
			assert.NotContains(t, problems[0].Reason+problems[0].Message, "hunter22")
		})
	}
}

func TestProblemsOfSettings(t *testing.T) {
	assert.Empty(t, Settings{"skip": `["create","delete"]`, "wait-for": `["condition=Ready"]`, "timeout": ""}.Problems())
	assert.Empty(t, Settings{"skip": "[]", "wait-for": "[]"}.Problems(), "an empty list is unset")
	assert.Empty(t, Settings{"skip": `[""]`, "wait-for": `[""]`}.Problems(), "so is a list of empty values")
	assert.Len(t, Settings{"skip": "null", "wait-for": "null"}.Problems(), 2, "the text null is no list")
	problems := Settings{"rollout": "most", "timeout": "[]", "logs": "3"}.Problems()
	require.Len(t, problems, 2)
	assert.ElementsMatch(t, []string{"rollout", "timeout"}, []string{problems[0].Field, problems[1].Field})
}
