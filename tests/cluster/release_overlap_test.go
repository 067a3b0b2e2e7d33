package cluster

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// removers are the two ways to take objects out of the release "r".
var removers = map[string]func(ctx context.Context, d deployer) error{
	"prune": func(ctx context.Context, d deployer) error {
		_, err := d.Apply(ctx, manifestList{configMap("stays", "")}, d.pruning())
		return err
	},
	"delete": func(ctx context.Context, d deployer) error {
		_, err := d.Delete(ctx, nil, d.options("r"))
		return err
	},
}

// applyMeanwhile may be called from any goroutine, since it does not end the test on an error.
func applyMeanwhile(d deployer, release string, manifests ...*unstructured.Unstructured) {
	_, err := d.Apply(d.ctx(), manifests, d.options(release))
	assert.NoError(d, err)
}

func TestReleaseSparesWhatALaterApplyReclaims(t *testing.T) {
	for name, remove := range removers {
		for moment, method := range map[string]string{"read": http.MethodGet, "deletion": http.MethodDelete} {
			for change, value := range map[string]string{"unchanged": "1", "changed": "2"} {
				t.Run(name+", "+change+" just before the "+moment, func(t *testing.T) {
					d := newDeployer(t)
					again := secret("wanted", value)
					d.applies(d.options("r"), secret("wanted", "1"))
					err := remove(d.ctx(), interruptedBefore(d, method, "/wanted", func() { applyMeanwhile(d, "r", again) }))
					require.NotNil(t, d.live(again))
					if name == "delete" {
						require.ErrorIs(t, err, await.ErrSuperseded)
					} else {
						require.NoError(t, err)
					}
					assert.Empty(t, d.outdated(d.options("r")))
					assert.Empty(t, d.outdated(d.options("r"), again))
					version := d.live(again).GetResourceVersion()
					assert.Equal(t, []string{"wanted unchanged"}, d.applies(d.options("r"), again))
					assert.Equal(t, version, d.live(again).GetResourceVersion())
					d.actions(d.Delete(d.ctx(), nil, d.options("r")))
					assert.Empty(t, d.leftovers())
				})
			}
		}
	}
}

func TestReleaseJudgesAgainWhatChangesBeforeItsDeletion(t *testing.T) {
	for name, c := range map[string]struct {
		change func(d deployer, object *unstructured.Unstructured)
		stays  bool
	}{
		"taken by another release": {func(d deployer, object *unstructured.Unstructured) { applyMeanwhile(d, "other", object) }, true},
		"marked keep": {func(d deployer, object *unstructured.Unstructured) {
			d.edit(object, "editor", `{"metadata": {"annotations": {"kubeawait.io/keep": "true"}}}`)
		}, true},
		"reclaimed by a killed apply, then by another": {func(d deployer, object *unstructured.Unstructured) {
			victim, ctx := killedAfterWrite(d, 1)
			_, err := victim.Apply(ctx, manifestList{object}, d.options("r"))
			assert.ErrorIs(d, err, context.Canceled)
			applyMeanwhile(d, "r", object)
		}, true},
		"reclaimed, then applied with no release": {func(d deployer, object *unstructured.Unstructured) {
			applyMeanwhile(d, "r", object)
			applyMeanwhile(d, "", object)
		}, true},
		"merely edited": {func(d deployer, object *unstructured.Unstructured) {
			d.edit(object, "editor", `{"data": {"more": "1"}}`)
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			object := configMap("object", "")
			d.applies(d.options("r"), object)
			actions := interruptedBefore(d, http.MethodDelete, "/object", func() { c.change(d, object) }).applies(d.pruning(), configMap("stays", ""))
			assert.Equal(t, c.stays, d.live(object) != nil)
			assert.Contains(t, actions, map[bool]string{true: "object kept", false: "object pruned"}[c.stays])
		})
	}
}

func TestReleaseSparesTheNamespaceOfALaterApply(t *testing.T) {
	for name, remove := range removers {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			namespace := d.object(`apiVersion: v1, kind: Namespace, metadata: {name: NS-other, annotations: {kubeawait.io/keep: "false"}}`)
			inside := d.object(`apiVersion: v1, kind: ConfigMap, metadata: {name: inside, namespace: NS-other}`)
			d.applies(d.options("r"), namespace, configMap("old", ""))
			err := remove(d.ctx(), interruptedBefore(d, http.MethodDelete, "/old", func() { applyMeanwhile(d, "r", inside) }))
			assert.Equal(t, name == "delete", err != nil, err)
			assert.Empty(t, d.outdated(d.options("r"), inside))
		})
	}
}

func TestReleaseApplyFailsIfItsObjectsAreRemovedMeanwhile(t *testing.T) {
	for name, remove := range removers {
		t.Run(name+" between its writes", func(t *testing.T) {
			d := newDeployer(t)
			account := d.object(`apiVersion: v1, kind: ServiceAccount, metadata: {name: first}`)
			_, err := interruptedBefore(d, http.MethodPatch, "/second", func() { assert.NoError(t, remove(d.ctx(), d)) }).
				Apply(d.ctx(), manifestList{account, configMap("second", "")}, d.options("r"))
			require.ErrorIs(t, err, await.ErrSuperseded)
			require.ErrorContains(t, err, "ServiceAccount "+d.namespace+"/first")
			d.actions(d.Delete(d.ctx(), nil, d.options("r")))
			assert.Empty(t, d.leftovers())
		})
	}

	t.Run("prune during its wait", func(t *testing.T) {
		d := newDeployer(t)
		gate := annotated(configMap("gate", "shut"), "kubeawait.io/wait-for", "jsonpath={.data.open}=yes")
		d.applies(d.options("r"), configMap("goes", ""))
		settled, options := make(chan struct{}), d.options("r")
		result, puts := make(chan error), 0
		waiting := d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
			if r.Method == http.MethodPut {
				puts++
				if puts == 2 {
					defer close(settled)
				}
			}
			return next.RoundTrip(r)
		})
		go func() {
			_, err := waiting.Apply(d.ctx(), manifestList{gate, configMap("goes", "")}, options)
			result <- err
		}()
		<-settled
		pruning := d.pruning()
		pruning.Await = []await.Option{await.Set("skip", "create,update")}
		assert.Contains(t, d.applies(pruning, gate), "goes pruned")
		d.edit(gate, "opener", `{"data": {"open": "yes"}}`)
		require.ErrorIs(t, <-result, await.ErrSuperseded)
	})
}

func TestReleaseApplyFailsOnWhatIsBeingPruned(t *testing.T) {
	for name, skip := range map[string]string{"awaited": "false", "not awaited": "true"} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			held := d.object(`apiVersion: v1, kind: ConfigMap, metadata: {name: held, finalizers: [example.com/hold], annotations: {kubeawait.io/skip: %q}}`, skip)
			d.applies(d.options("r"), held)
			victim, ctx := killedAfterWrite(d, 5) // register, write, complete the inventory, mark for deletion, delete
			_, _ = victim.Apply(ctx, manifestList{configMap("stays", "")}, d.pruning())
			require.NotNil(t, d.live(held).GetDeletionTimestamp())
			_, err := d.Apply(d.ctx(), manifestList{held}, d.options("r"))
			require.ErrorIs(t, err, await.ErrGone)
		})
	}
}

func TestReleaseIsNotBarredByAKilledPrune(t *testing.T) {
	d := newDeployer(t)
	web := deployment("web", sandbox.ImageHealthy)
	d.applies(d.options("r"), web)
	victim, ctx := killedAfterWrite(d, 1)
	_, err := victim.Delete(ctx, nil, d.options("r"))
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []string{"web unchanged"}, d.applies(d.options("r"), web))
	assert.Empty(t, d.outdated(d.options("r"), web))
	assert.Equal(t, []string{"web deleted"}, d.actions(d.Delete(d.ctx(), nil, d.options("r"))))
}
