package plan

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeawait/kubeawait/apply/internal/core"
)

const (
	namespace  = `apiVersion: v1, kind: Namespace`
	account    = `apiVersion: v1, kind: ServiceAccount`
	configMap  = `apiVersion: v1, kind: ConfigMap`
	deployment = `apiVersion: apps/v1, kind: Deployment`
	webhook    = `apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration`
	widget     = `apiVersion: a.io/v1, kind: Widget`
	crd        = `apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
		spec: {group: a.io, scope: Cluster, names: {kind: Widget}, versions: [{name: v1, served: true}, {name: v2, served: false}]}`
	localAPI   = `apiVersion: apiregistration.k8s.io/v1, kind: APIService, spec: {group: a.io, version: v1}`
	apiService = `apiVersion: apiregistration.k8s.io/v1, kind: APIService, spec: {group: a.io, version: v1, service: {name: api}}`
)

// parse names every object "x", and takes it for the live one too.
func parse(t *testing.T, manifests ...string) (inputs []core.Input, objects []*unstructured.Unstructured) {
	for i, text := range manifests {
		object := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte("{metadata: {name: x}, "+text+"}"), &object.Object))
		in, err := core.Parse(object, "shop")
		require.NoError(t, err)
		in.Position, in.Live = i, object
		inputs, objects = append(inputs, in), append(objects, object)
	}
	return inputs, objects
}

func describe(steps []core.Step) (lines []string) {
	for _, step := range steps {
		line := fmt.Sprint(step.Objects)
		if step.After != nil {
			line += fmt.Sprint(" after step ", step.After)
		}
		if step.AfterWaits != nil {
			line += fmt.Sprint(" after the waits of ", step.AfterWaits)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestApply(t *testing.T) {
	for name, c := range map[string]struct{ manifests, want []string }{
		"nothing":   {},
		"one stage": {[]string{configMap, `apiVersion: v1, kind: Secret`}, []string{"[0 1]"}},
		"every stage": {[]string{widget, webhook, deployment, configMap, account, crd, namespace},
			[]string{"[5 6]", "[4] after step [0]", "[3] after step [1]", "[2] after step [2]", "[1] after step [3]", "[0] after step [4]"}},
		"a custom kind with a built-in name": {[]string{`apiVersion: a.io/v1, kind: Namespace`, deployment}, []string{"[1]", "[0] after step [0]"}},
	} {
		inputs, _ := parse(t, c.manifests...)
		p, err := Apply(inputs, core.Active(inputs), Events{})
		require.NoError(t, err)
		assert.Equal(t, c.want, describe(p.Steps), name)
		assert.False(t, p.Waits(), name)
	}
}

func TestLink(t *testing.T) {
	for name, c := range map[string]struct {
		manifests []string
		definer   int // of the first, or 0 for none
		namespace string
	}{
		"a cluster-wide CRD":    {[]string{widget, configMap, crd}, 2, ""},
		"a CRD given twice":     {[]string{widget, crd, crd}, 1, ""},
		"an unserved version":   {[]string{`apiVersion: a.io/v2, kind: Widget`, crd}, 0, "shop"},
		"an APIService":         {[]string{widget, apiService}, 1, "shop"},
		"one with no server":    {[]string{widget, localAPI}, 0, "shop"},
		"a CRD before its APIs": {[]string{widget, apiService, crd}, 2, ""},
	} {
		inputs, objects := parse(t, c.manifests...)
		linked, definer := Link(inputs, objects)[0], 0
		if linked.Definer != nil {
			definer = linked.Definer.Position
		}
		assert.Equal(t, c.definer, definer, name)
		assert.Equal(t, c.namespace, linked.Ref.Namespace, name)
		assert.Equal(t, "shop", inputs[0].Manifest.GetNamespace(), name)
	}
}

func TestDistinct(t *testing.T) {
	inputs, _ := parse(t, configMap, configMap, account, configMap+`, data: {a: b}`)
	_, err := Distinct(inputs)
	require.ErrorContains(t, err, "given twice, with different data.a")

	inputs[3].Skipped = true
	unique, err := Distinct(inputs)
	require.NoError(t, err)
	assert.Equal(t, []core.Input{inputs[0], inputs[2], inputs[3]}, unique)
}
