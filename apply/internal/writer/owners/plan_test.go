package owners

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeawait/kubeawait/internal/managed"
)

func parse(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{apiVersion: v1, "+text+"}"), &object.Object))
	return object
}

// owning returns an entry. A manager that ends in ! has applied, and each path has its members separated by spaces.
func owning(manager string, paths ...string) managed.Entry {
	var all []managed.Path
	for _, path := range paths {
		all = append(all, managed.PathOf(strings.Fields(path)...))
	}
	name, applied := strings.CutSuffix(manager, "!")
	return managed.Entry{Manager: name, Applied: applied, APIVersion: "v1", Fields: managed.SetOf(all...)}
}

func withOwners(t *testing.T, text string, entries ...managed.Entry) *unstructured.Unstructured {
	object := parse(t, text)
	require.NoError(t, unstructured.SetNestedField(object.Object, managed.Encode(entries), "metadata", "managedFields"))
	return object
}

func TestWhatATakeoverRemoves(t *testing.T) {
	const secret, config = "kind: Secret, data: {a: x, b: x}", "kind: ConfigMap, data: {a: x, b: x}"
	for name, c := range map[string]struct {
		live, manifest string
		entry          managed.Entry
		going          string
	}{
		"Flux":                     {config, "data: {a: x}", owning("kustomize-controller!", "data b"), ".data.b"},
		"an edit":                  {secret, "data: {a: x}", owning("kubectl-edit", "data b"), ".data.b"},
		"an unknown applier":       {config, "data: {a: x}", owning("deployer!", "data b"), ".data.b"},
		"who set our field":        {config, "data: {a: x}", owning("script", "data a", "data b"), ".data.b"},
		"who only added":           {config, "data: {a: x}", owning("script", "data b"), ""},
		"who filled in a blank":    {config, `data: {a: ""}`, owning("script", "data a", "data b"), ""},
		"a controller":             {config, "data: {a: x}", owning("my-operator!", "data a", "data b"), ""},
		"an owner":                 {config, "data: {a: x}", owning("x!", "data b", "metadata ownerReferences"), ""},
		"perhaps a made-up secret": {secret, "data: {a: x}", owning("before-first-apply", "data a", "data b"), ""},
		"a bound claim": {
			"kind: PersistentVolumeClaim, metadata: {finalizers: [a], annotations: {pv.kubernetes.io/bind-completed: a, b: c}}, spec: {volumeName: a}", "spec: {}",
			owning("before-first-apply", "metadata finalizers", "metadata annotations", "metadata annotations pv.kubernetes.io/bind-completed",
				"metadata annotations b", "spec volumeName"), ".metadata.annotations.b",
		},
		"a keep mark": {
			"kind: ConfigMap, metadata: {annotations: {helm.sh/resource-policy: keep}}", "data: {}",
			owning("kubectl-annotate", "metadata annotations helm.sh/resource-policy"), "",
		},
		"a CA bundle": {"kind: APIService, spec: {caBundle: a}", "spec: {}", owning("helm", "spec caBundle"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			policy, manifest := Policy{Manager: "us", Former: "us", TakeAll: true}, parse(t, c.manifest)
			plan := Decide(withOwners(t, c.live, c.entry), manifest, policy)
			var going []string
			for _, path := range plan.Going.Paths() {
				going = append(going, path.String())
			}
			assert.Equal(t, c.going, strings.Join(going, " "))
			if plan.Changed {
				assert.False(t, Decide(withOwners(t, c.live, plan.Entries...), manifest, policy).Changed, "a second time")
			}
		})
	}
}

func TestKubectlKeepsTheMapAroundItsField(t *testing.T) {
	live := withOwners(t, "kind: Widget, spec: {free: {a: x, b: x}}", owning(clientSideApply, "spec free", "spec free a", "spec free b"))
	plan := Decide(live, parse(t, "spec: {free: {a: x}}"), Policy{Manager: "us", Former: "us"})
	assert.Equal(t, []managed.Entry{owning(clientSideApply, "spec free", "spec free b")}, plan.Entries)
}

func TestANewManagerGetsTheFieldsOfTheFormer(t *testing.T) {
	live := withOwners(t, "kind: Widget", owning("old!", "spec replicas", "spec a"), owning("new!", "spec b"), owning("old", "spec c"))
	plan := Decide(live, parse(t, "kind: Widget"), Policy{Manager: "new", Former: "old", KeepReplicas: true})
	assert.Equal(t, []managed.Entry{owning("old", "spec c"), owning("new!", "spec a", "spec b")}, plan.Entries)
}

func TestAnItemIsFoundWithoutTheDefaultsInItsKey(t *testing.T) {
	found := newIndex(parse(t, "ports: [{port: 1, protocol: UDP}, {port: 2}], routes: [{to: a}]").Object)
	assert.True(t, found.has(managed.Path{"f:ports", `k:{"port":2,"protocol":"TCP"}`}))
	assert.False(t, found.has(managed.Path{"f:ports", `k:{"port":2,"protocol":"UDP"}`}))
	assert.True(t, found.has(managed.Path{"f:routes", `k:{"mode":"default","to":"a"}`}))
	assert.False(t, found.has(managed.Path{"f:routes", `k:{"mode":"default","to":"b"}`}))
}

func TestInOwnVersionJoinsAManagersEntries(t *testing.T) {
	old := owning("operator", "spec a")
	assert.Nil(t, InOwnVersion(withOwners(t, "kind: Widget", old)))
	old.APIVersion = "v1beta1"
	assert.Equal(t, []managed.Entry{owning("operator", "spec a", "spec b")}, InOwnVersion(withOwners(t, "kind: Widget", old, owning("operator", "spec b"))))
}
