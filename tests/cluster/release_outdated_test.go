package cluster

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func TestReleaseOutdatedByADroppedManifest(t *testing.T) {
	d := newDeployer(t)
	stays, moved := configMap("stays", ""), configMap("moved", "")
	d.applies(d.options("r"), stays, configMap("dropped", ""), moved, d.object(`apiVersion: v1, kind: ConfigMap, metadata: {generateName: run-}`))
	d.applies(d.options("other"), moved)
	assert.Equal(t, []string{"dropped: the release holds it, and the manifests do not"}, d.outdated(d.options("r"), stays))
	assert.Empty(t, d.outdated(d.options(""), stays))
	d.applies(d.options("r"), stays)
	assert.Empty(t, d.outdated(d.options("r"), stays), "an apply mends what status finds")
}

func TestReleaseOutdatedByAnUnfinishedPrune(t *testing.T) {
	for name, old := range map[string]string{"to go": "false", "to be kept": "true"} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			stays := configMap("stays", "")
			d.applies(d.options("r"), stays, annotated(configMap("old", ""), "kubeawait.io/keep", old))
			victim, ctx := killedAfterWrite(d, 3) // register the object, write it, complete the inventory
			_, err := victim.Apply(ctx, manifestList{stays}, d.pruning())
			require.Error(t, err)
			want := []string{"old: the last apply ended before it had pruned"}
			assert.Equal(t, want, d.outdated(d.options("r")))
			assert.Equal(t, want, d.outdated(d.options("r"), stays))
			d.applies(d.pruning(), stays)
			assert.Empty(t, d.outdated(d.options("r")))
			assert.Empty(t, d.outdated(d.options("r"), stays))
		})
	}
}

func TestReleaseOutdatedByAFieldThatCannotBeRemoved(t *testing.T) {
	d := newDeployer(t)
	withHostname := job(sandbox.ImageHealthy)
	require.NoError(t, unstructured.SetNestedField(withHostname.Object, "worker", "spec", "template", "spec", "hostname"))
	d.applies(d.options(""), withHostname)
	found := d.outdated(d.options(""), job(sandbox.ImageHealthy))
	require.Len(t, found, 1)
	assert.Contains(t, found[0], "the server would refuse the change")
}

func TestReleaseDryRunRehearsesTheInventory(t *testing.T) {
	d := newDeployer(t)
	config, dry := configMap("config", ""), d.pruning()
	config.SetNamespace(d.namespace)
	dry.DryRun = true
	d.applies(dry, config)
	assert.Empty(t, d.leftovers())

	d.applies(d.options("r"), config)
	inventory := d.live(configMap("kubeawait-release-r", ""))
	d.applies(dry, configMap("other", ""))
	assert.Equal(t, inventory, d.live(inventory))

	dry.Namespace += "-absent"
	_, err := d.Apply(d.ctx(), manifestList{config}, dry)
	require.ErrorIs(t, err, apply.ErrRefused)
}
