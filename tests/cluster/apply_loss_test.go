package cluster

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func TestHooksThatNoDeployRunsAreSkipped(t *testing.T) {
	d := newDeployer(t)
	const hook = "helm.sh/hook"
	uninstall := annotated(job(sandbox.ImageHealthy), hook, "pre-delete")
	chart := manifestList{
		uninstall, annotated(configMap("config", "for the test"), hook, "test"), secret("db", "horse"), configMap("config", "real"),
		annotated(gadget(d, "size"), hook, "post-rollback"), annotated(configMap("both", ""), hook, "pre-delete,pre-install"),
	}
	assert.Equal(t, []string{"job skipped", "config skipped", "db created", "config created", "gadget skipped", "both created"}, d.applies(d.pruning(), chart...))
	assert.Nil(t, d.live(uninstall))
	assert.Empty(t, d.outdated(d.options("r"), chart...))
	assert.Empty(t, d.outdated(d.options("r")))
	assert.Equal(t, []string{"job skipped", "config skipped", "db", "config", "gadget skipped", "both"}, d.actions(d.Wait(d.ctx(), chart, d.options(""))))

	_, err := d.Apply(d.ctx(), manifestList{uninstall}, d.pruning())
	require.ErrorIs(t, err, await.ErrInvalid, "it would prune the whole release")
	_, err = d.Write(d.ctx(), uninstall, apply.WriteOptions{Namespace: d.namespace})
	require.ErrorIs(t, err, await.ErrInvalid, "a provider has no way to skip it")
	assert.Nil(t, d.live(uninstall))

	d.actions(d.Delete(d.ctx(), chart, apply.Options{Namespace: d.namespace, NoHooks: true}))
	assert.Equal(t, []string{"kubeawait-release-r"}, d.leftovers())
}

func TestADeletionByManifestsHonoursKeepMarks(t *testing.T) {
	d := newDeployer(t)
	const policy = "helm.sh/resource-policy"
	const inSpace = `apiVersion: v1, kind: Secret, metadata: {name: %s, namespace: NS-x}`
	space, marked, overridden := d.object(`apiVersion: v1, kind: Namespace, metadata: {name: NS-x}`), configMap("marked", ""), configMap("overridden", "")
	chart := manifestList{space, d.object(inSpace, "key"), d.object(inSpace, "plain"), marked, overridden}
	d.applies(d.options(""), chart...)
	for _, object := range chart[3:] {
		d.edit(object, "editor", `{"metadata": {"annotations": {"`+policy+`": "keep"}}}`)
	}
	chart[1], chart[4] = annotated(chart[1], policy, "keep"), annotated(overridden, "kubeawait.io/keep", "false")

	assert.Equal(t, []string{space.GetName() + " kept", "key kept", "plain deleted", "marked kept", "overridden deleted"},
		d.actions(d.Delete(d.ctx(), chart, d.options(""))))
	assert.Equal(t, []string{"key deleted", "plain", "marked deleted", "overridden"},
		d.actions(d.Delete(d.ctx(), chart[1:], apply.Options{Namespace: d.namespace, Force: true})))
}

func TestReplicasAreLeftToAnAutoscaler(t *testing.T) {
	const autoscaler = `apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler, annotations: {kubeawait.io/skip: "true"}},
		spec: {maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %s}}`
	for name, c := range map[string]struct {
		drop func(d deployer, web *unstructured.Unstructured)
		want int64
	}{
		"in the input": {func(d deployer, web *unstructured.Unstructured) {
			dry := d.options("")
			dry.DryRun = true
			for _, options := range []apply.Options{dry, d.options("")} {
				assert.Equal(d, []string{"web unchanged", "scaler created"}, d.applies(options, web, d.object(autoscaler, "web")))
			}
		}, 3},
		"in the cluster": {func(d deployer, web *unstructured.Unstructured) {
			d.made(d.object(autoscaler, "web"))
			d.applies(d.options(""), web)
		}, 3},
		"that a provider has yet to write": {func(d deployer, web *unstructured.Unstructured) {
			assert.Empty(d, d.drift(web).Paths)
			d.writes(web)
			d.writes(web)
		}, 3},
		"with the null that a template leaves": {func(d deployer, web *unstructured.Unstructured) {
			require.NoError(d, unstructured.SetNestedField(web.Object, nil, "spec", "replicas"))
			d.made(d.object(autoscaler, "web"))
			d.applies(d.options(""), web)
			d.applies(d.options(""), web)
		}, 3},
		"that the role cannot see": {func(d deployer, web *unstructured.Unstructured) {
			d.as(cluster.Account(d, d.namespace, sandbox.Rights{Namespace: allow("apps", "deployments")}).Config).applies(d.options(""), web)
		}, 3},
		"but not to that of another workload": {func(d deployer, web *unstructured.Unstructured) {
			d.made(d.object(autoscaler, "other"))
			d.applies(d.options(""), web)
		}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			web := deployment("web", sandbox.ImageHealthy)
			scaled := func(replicas int64) {
				require.NoError(t, unstructured.SetNestedField(web.Object, replicas, "spec", "replicas"))
				d.writes(web)
			}
			scaled(3)
			unstructured.RemoveNestedField(web.Object, "spec", "replicas")
			c.drop(d, web)
			replicas, _, _ := unstructured.NestedInt64(d.live(web).Object, "spec", "replicas")
			assert.Equal(t, c.want, replicas)
			scaled(2) // no conflict
		})
	}
}

func TestEveryCharacterIsStoredAsGiven(t *testing.T) {
	d := newDeployer(t)
	var all strings.Builder
	for character := range rune(0x10010) {
		if !utf16.IsSurrogate(character) {
			all.WriteRune(character)
		}
	}
	all.WriteRune(unicode.MaxRune)
	config := configMap("config", "")
	config.Object["data"] = map[string]any{"all": all.String(), "spaced": "x \u0085 y \u2028 z"}
	d.writes(config)
	assert.True(t, assert.ObjectsAreEqual(config.Object["data"], d.live(config).Object["data"]), "a value was changed")
	assert.Empty(t, d.drift(config).Paths)
}

func TestANewFieldManagerTakesTheFieldsOfTheFormer(t *testing.T) {
	const manifest = `apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {%s}`
	t.Run("in a release", func(t *testing.T) {
		d := newDeployer(t)
		d.applies(d.options("r"), d.object(manifest, "a: one, b: one"))
		d.made(d.object(manifest, "theirs: one"))
		team, changed := d.options("r"), d.object(manifest, "a: two")
		team.FieldManager = "team"
		assert.Equal(t, []string{"config: it differs in data.a, data.b"}, d.outdated(team, changed))
		d.applies(team, changed)
		assert.Equal(t, map[string]any{"a": "two", "theirs": "one"}, d.live(changed).Object["data"])
		assert.Equal(t, []string{"config deleted"}, d.actions(d.Delete(d.ctx(), nil, d.options("r"))))
	})

	t.Run("that a provider names", func(t *testing.T) {
		d := newDeployer(t)
		write := func(manager, former, data string) error {
			_, err := d.Write(d.ctx(), d.object(manifest, data), apply.WriteOptions{Namespace: d.namespace, FieldManager: manager, FormerFieldManager: former})
			return err
		}
		require.NoError(t, write("old", "", "a: one, b: one"))
		require.NoError(t, write("new", "", "c: one"))
		before := d.live(d.object(manifest, ""))
		require.ErrorIs(t, write("new", "old", "not a key: one"), apply.ErrRefused)
		assert.Equal(t, before, d.live(before), "a refused write hands nothing over")

		require.NoError(t, write("new", "old", "a: two"))
		assert.Equal(t, map[string]any{"a": "two"}, d.live(before).Object["data"])
	})
}
