package cluster

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func TestReleaseOutdatedByItsManifests(t *testing.T) {
	d := newDeployer(t)
	web, config, db := deployment("web", sandbox.ImageHealthy), configMap("config", "1"), secret("db", "first-horse")
	d.applies(d.options("r"), web, config, db)
	for _, options := range []apply.Options{d.options(""), d.options("r")} {
		assert.Empty(t, d.outdated(options, web, config, db))
		changed, want := secret("db", "second-horse"), []string{"db: it differs in data.password"}
		assert.Equal(t, want, d.outdated(options, changed, web, config))
		assert.Equal(t, want, d.outdated(options, config, web, changed))
	}
	report, _ := d.Status(d.ctx(), manifestList{secret("db", "second-horse")}, d.options(""))
	assert.Equal(t, awaiters.Ready, report.Items[0].Result.State, "health is told apart")
	assert.Equal(t, []string{"data.password"}, report.Items[0].Paths)

	d.edit(config, "kubectl-edit", `{"data": {"key": "2", "added": "by another"}}`)
	assert.Equal(t, []string{"config: it differs in data.key", "new: it does not exist"}, d.outdated(d.options(""), web, config, configMap("new", "")))
}

func TestReleaseOutdatedByItsInventory(t *testing.T) {
	d := newDeployer(t)
	options := d.options("r")
	_, err := d.Status(d.ctx(), nil, options)
	require.ErrorIs(t, err, apply.ErrOutdated, "no inventory")

	all := manifestList{configMap("paused", ""), configMap("bare", ""), configMap("other", ""), configMap("gone", ""), secret("db", "horse")}
	options.ReleaseVersion = "abc"
	d.applies(options, all...)
	assert.Empty(t, d.outdated(options))
	assert.Empty(t, d.outdated(d.options("r")))
	options.ReleaseVersion = "def"
	assert.Contains(t, d.outdated(options), `db: the release is at version "abc", not "def"`)

	d.edit(all[0], "pauser", `{"metadata": {"annotations": {"kubeawait.io/manifest-hash": "paused"}}}`)
	d.edit(all[1], "editor", `{"metadata": {"annotations": {"kubeawait.io/manifest-hash": null}}}`)
	d.applies(d.options(""), configMap("other", "applied by hand"))
	require.NoError(t, cluster.Client.CoreV1().ConfigMaps(d.namespace).Delete(d.ctx(), "gone", metav1.DeleteOptions{}))
	d.edit(all[4], "editor", `{"stringData": {"password": "pony"}}`)
	assert.Equal(t, []string{
		`paused: its kubeawait.io/manifest-hash annotation says "paused"`,
		"bare: it has no kubeawait.io/manifest-hash annotation",
		"other: it was applied from another manifest",
		"gone: it does not exist",
		"db: it has changed since it was applied",
	}, d.outdated(d.options("r")))

	options.Force = true
	d.applies(options, all...)
	assert.Empty(t, d.outdated(options))
}

func TestReleaseOutdatedByItsHashAnnotation(t *testing.T) {
	d := newDeployer(t)
	owned, loose := configMap("owned", ""), configMap("loose", "")
	d.applies(d.options("r"), owned)
	d.applies(d.options(""), loose)
	d.edit(owned, "editor", `{"metadata": {"annotations": {"kubeawait.io/manifest-hash": null}}}`)
	d.edit(loose, "pauser", `{"metadata": {"annotations": {"kubeawait.io/manifest-hash": "paused"}}}`)
	options := d.options("")
	assert.Equal(t, []string{
		"owned: it has no kubeawait.io/manifest-hash annotation", `loose: its kubeawait.io/manifest-hash annotation says "paused"`,
	}, d.outdated(options, owned, loose))
	options.Force = true
	d.applies(options, owned, loose)
	assert.Empty(t, d.outdated(options, owned, loose), "an apply mends what status finds")
}

func TestReleaseIsNotOutdatedByWhatItNoLongerLists(t *testing.T) {
	d := newDeployer(t)
	stays, kept := configMap("stays", ""), annotated(secret("kept", "horse"), "kubeawait.io/keep", "true")
	d.applies(d.options("r"), stays, kept)
	d.applies(d.pruning(), stays)
	d.edit(kept, "rotator", `{"stringData": {"password": "pony"}}`)
	assert.Empty(t, d.outdated(d.options("r")))
}

func TestReleaseDoesNotUndoAnAutoscaler(t *testing.T) {
	d := newDeployer(t)
	web := deployment("web", sandbox.ImageHealthy)
	d.applies(d.options("r"), web)
	d.edit(web, "kube-controller-manager", `{"spec": {"replicas": 2}}`, "scale")
	_, err := d.Apply(d.ctx(), manifestList{web}, d.options("r"))
	require.ErrorIs(t, err, apply.ErrConflict)
	require.ErrorContains(t, err, "an autoscaler seems to set the replicas")

	unstructured.RemoveNestedField(web.Object, "spec", "replicas")
	assert.Equal(t, []string{"web unchanged"}, d.applies(d.options("r"), web))
	replicas, _, _ := unstructured.NestedInt64(d.live(web).Object, "spec", "replicas")
	assert.EqualValues(t, 2, replicas)

	d.edit(web, "kubectl", `{"spec": {"replicas": 3}}`, "scale")
	_, err = d.Apply(d.ctx(), manifestList{deployment("web", sandbox.ImageHealthy)}, d.options("r"))
	require.ErrorIs(t, err, apply.ErrConflict)
	assert.NotContains(t, err.Error(), "autoscaler")
}

func TestReleasePrunesOnlyWhatItOwns(t *testing.T) {
	d := newDeployer(t)
	const keep = "kubeawait.io/keep"
	claim := `apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s, annotations: {kubeawait.io/skip: create%s}},
		spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`
	stays := configMap("stays", "")
	d.writes(configMap("stranger", ""))
	d.applies(d.options("r"), stays, configMap("goes", ""), configMap("moved", ""), annotated(configMap("kept", ""), keep, "true"),
		d.object(claim, "data", ""), d.object(claim, "scratch", `, kubeawait.io/keep: "false"`))
	d.applies(d.options("other"), configMap("moved", ""))

	_, err := d.Apply(d.ctx(), manifestList{stays, job(sandbox.ImageJobFails)}, d.pruning())
	require.ErrorIs(t, err, await.ErrFailed)
	want := []string{"stays unchanged", "job pruned", "goes pruned", "moved kept", "kept kept", "data kept", "scratch pruned"}
	dry := d.pruning()
	dry.DryRun = true
	assert.Equal(t, want, d.applies(dry, stays))
	require.NotNil(t, d.live(configMap("goes", "")), "pruned after a failure or by a dry run")

	assert.Equal(t, want, d.applies(d.pruning(), stays))
	assert.Equal(t, []string{"stays unchanged", "kept kept", "data kept"}, d.applies(d.pruning(), stays))
	assert.Equal(t, []string{"stays deleted", "kept kept", "data deleted"}, d.actions(d.Delete(d.ctx(), nil, d.options("r"))))
	assert.ElementsMatch(t, []string{"kept", "moved", "stranger", "kubeawait-release-other"}, d.leftovers())
}

func TestReleaseThatBringsItsOwnNamespace(t *testing.T) {
	d := newDeployer(t)
	d.namespace += "-own"
	home, config := annotated(d.object(`apiVersion: v1, kind: Namespace, metadata: {name: NS}`), "kubeawait.io/keep", "false"), configMap("config", "")
	dry := d.pruning()
	dry.DryRun = true
	for _, options := range []apply.Options{dry, d.pruning()} {
		assert.Equal(t, []string{"config created", d.namespace + " created"}, d.applies(options, config, home))
	}
	assert.Equal(t, []string{"config unchanged", d.namespace + " kept"}, d.applies(d.pruning(), config), "it holds the rest")
	d.actions(d.Delete(d.ctx(), nil, d.options("r")))
	assert.Nil(t, d.live(home))
}

// killedAfterWrite returns a deployer that sends no write after its nth, and never learns how that one went.
func killedAfterWrite(d deployer, n int) (deployer, context.Context) {
	ctx, kill := context.WithCancel(d.ctx())
	var mu sync.Mutex
	return d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if r.Method == http.MethodGet || isDryRun(r) {
			return next.RoundTrip(r)
		}
		mu.Lock()
		defer mu.Unlock()
		n--
		if n < 0 {
			return nil, context.Canceled
		}
		response, err := next.RoundTrip(r)
		if n == 0 && err == nil {
			kill()
			_ = response.Body.Close()
			return nil, context.Canceled
		}
		return response, err
	}), ctx
}

func TestReleaseSurvivesAKilledApply(t *testing.T) {
	// The writes: register, three objects, complete the inventory, mark for deletion, delete, record that.
	for n := 1; n <= 8; n++ {
		for _, next := range []string{"apply", "delete"} {
			t.Run(fmt.Sprint(next, " after write ", n), func(t *testing.T) {
				d := newDeployer(t)
				d.applies(d.options("r"), configMap("old", ""), secret("db", "one"))
				generated := d.object(`apiVersion: v1, kind: ConfigMap, metadata: {generateName: run-}`)
				victim, ctx := killedAfterWrite(d, n)
				_, err := victim.Apply(ctx, manifestList{secret("db", "two"), configMap("new", ""), generated}, d.pruning())
				require.ErrorIs(t, err, context.Canceled)

				if next == "apply" {
					last := manifestList{secret("db", "three"), configMap("last", "")}
					d.applies(d.pruning(), last...)
					assert.ElementsMatch(t, []string{"db", "last", "kubeawait-release-r"}, d.leftovers())
					assert.Empty(t, d.outdated(d.options("r")))
					assert.Empty(t, d.outdated(d.options("r"), last...))
				}
				d.actions(d.Delete(d.ctx(), nil, d.options("r")))
				assert.Empty(t, d.leftovers())
			})
		}
	}
}

func isDryRun(r *http.Request) bool { return r.URL.Query().Has("dryRun") }

// interruptedBefore returns a deployer that runs between just before its first request
// with the method to a path with the suffix.
func interruptedBefore(d deployer, method, suffix string, between func()) deployer {
	once := sync.OnceFunc(between)
	return d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if r.Method == method && !isDryRun(r) && strings.HasSuffix(r.URL.Path, suffix) {
			once()
		}
		return next.RoundTrip(r)
	})
}

func TestReleaseLosesNoEntryToAnotherApply(t *testing.T) {
	for name, at := range map[string][2]string{
		"before the inventory is made":     {http.MethodPost, "/configmaps"},
		"before the object is written":     {http.MethodPatch, "/first"},
		"before the inventory is complete": {http.MethodPut, "/kubeawait-release-r"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			interruptedBefore(d, at[0], at[1], func() {
				_, err := d.Apply(d.ctx(), manifestList{configMap("second", "")}, d.options("r"))
				assert.NoError(t, err)
			}).applies(d.options("r"), configMap("first", ""))
			assert.ElementsMatch(t, []string{"first deleted", "second deleted"}, d.actions(d.Delete(d.ctx(), nil, d.options("r"))))
			assert.Empty(t, d.leftovers())
		})
	}

	t.Run("that prunes before the object is written and the first is killed", func(t *testing.T) {
		d := newDeployer(t)
		ctx, kill := context.WithCancel(d.ctx())
		_, err := d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
			if r.Method == http.MethodPatch {
				_, err := d.Apply(d.ctx(), manifestList{configMap("second", "")}, d.pruning())
				assert.NoError(t, err)
				defer kill()
			}
			return next.RoundTrip(r)
		}).Apply(ctx, manifestList{configMap("first", "")}, d.pruning())
		require.ErrorIs(t, err, context.Canceled)
		assert.ElementsMatch(t, []string{"first deleted", "second deleted"}, d.actions(d.Delete(d.ctx(), nil, d.options("r"))))
	})

	t.Run("eight at once", func(t *testing.T) {
		d := newDeployer(t)
		var all sync.WaitGroup
		for i := range 8 {
			config := configMap(fmt.Sprint("c", i), "")
			all.Go(func() {
				_, err := d.Apply(d.ctx(), manifestList{config}, d.options("r"))
				assert.NoError(t, err)
			})
		}
		all.Wait()
		assert.Len(t, d.actions(d.Delete(d.ctx(), nil, d.options("r"))), 8)
		assert.Empty(t, d.leftovers())
	})
}
