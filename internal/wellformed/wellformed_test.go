package wellformed

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

const pod = "apiVersion: v1, kind: Pod, "

func parse(t *testing.T, fields string) (object map[string]any) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte("{"+fields+"}"), &object))
	return object
}

func TestCheck(t *testing.T) {
	for _, c := range []struct{ fields, want string }{
		{pod + `metadata: {name: a, namespace: b, labels: {a: b, empty: null}, annotations: null}`, ""},
		{pod + `metadata: {generateName: a-}`, ""},
		{`apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "system:a b"}`, ""},
		{``, "the object has no kind"},
		{`kind: Pod`, "the Pod has no apiVersion"},
		{pod, "the Pod has no metadata.name"},
		{pod + `metadata: null`, "the Pod has no metadata.name"},
		{pod + `metadata: ""`, "metadata must be a mapping"},
		{`kind: [Pod]`, "kind must be a string: quote it"},
		{`kind: Pod, apiVersion: a/b/c`, "apiVersion must be like v1 or apps/v1"},
		{`kind: Pod, apiVersion: apps`, "apiVersion must be like v1 or apps/v1"},
		{`kind: Pod, apiVersion: apps/`, "apiVersion must be like v1 or apps/v1"},
		{pod + `metadata: {name: 1, generateName: a-}`, "metadata.name must be a string: quote it"},
		{pod + `metadata: {name: a, namespace: 2024}`, "metadata.namespace must be a string: quote it"},
		{pod + `metadata: {name: ../a}`, "metadata.name may not contain '/'"},
		{pod + `metadata: {generateName: a/}`, "metadata.generateName may not contain '/'"},
		{pod + `metadata: {name: a, namespace: ..}`, "metadata.namespace may not be '..'"},
		{pod + `metadata: {name: a, labels: [a]}`, "metadata.labels must be a mapping"},
		{pod + `metadata: {name: a, annotations: {a.io/b: true}}`, `metadata.annotations["a.io/b"] must be a string: quote it`},
		{`kind: Secret hunter2`, "the Secret's kind " + JoinedLine},
		{`apiVersion: v1, kind: Secret, metadata: {name: a hunter2}`, "the Secret's metadata.name " + JoinedLine},
	} {
		err := Check(parse(t, c.fields))
		if c.want == "" {
			assert.NoError(t, err, c.fields)
		} else {
			assert.EqualError(t, err, c.want, c.fields)
		}
	}
}

func TestProblemsInAPlan(t *testing.T) {
	for fields, want := range map[string][]string{
		`apiVersion: not known, kind: not known, metadata: not known`:                                nil,
		`apiVersion: v1, kind: Secret, metadata: {name: not known, labels: not known}`:               nil,
		`apiVersion: v1, metadata: not known`:                                                        {"kind"},
		pod + `metadata: {namespace: 1, labels: {a: not known, b: 2}, annotations: something else }`: {"metadata.name", "metadata.namespace", `metadata.labels["b"]`, "metadata.annotations"},
	} {
		var got []string
		for _, problem := range Problems(parse(t, fields), "not known") {
			got = append(got, problem.Field())
		}
		assert.Equal(t, want, got, fields)
	}
}
