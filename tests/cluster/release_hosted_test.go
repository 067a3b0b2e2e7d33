package cluster

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// These are the parts of a release that a provider needs.

func (d deployer) deleting(manifests manifestList) (apply.Report, error) {
	options := d.options("r")
	options.Host.Manifests = manifests
	return d.Delete(d.ctx(), nil, options)
}

func TestReleaseRunsDeleteHooksFromItsManifests(t *testing.T) {
	d, writes := newDeployer(t).journalled()
	chart := func(before, after string) manifestList {
		return manifestList{
			configMap("app", ""), hook(namedJob("before", before), "pre-delete", "hook-succeeded"), hook(namedJob("after", after), "post-delete", "hook-succeeded"),
		}
	}
	good := chart(sandbox.ImageHealthy, sandbox.ImageHealthy)
	d.applies(d.options("r"), good...)
	_, err := d.deleting(chart(sandbox.ImageJobFails, sandbox.ImageHealthy))
	require.ErrorIs(t, err, await.ErrFailed)
	assert.Equal(t, "+app +before", writes(), "a failed hook stops the deletion")

	_, err = d.deleting(chart(sandbox.ImageHealthy, sandbox.ImageJobFails))
	require.ErrorIs(t, err, await.ErrFailed)
	assert.Equal(t, "-before +before -before -app +after", writes())

	d.actions(d.deleting(good))
	assert.Equal(t, "-after +after -after", writes(), "a repeat goes on where it failed")
	assert.Empty(t, d.actions(d.deleting(good)))
}

func TestDeleteHooksDoNotRunOnceAnotherReleaseHasTheObjects(t *testing.T) {
	d := newDeployer(t)
	chart := manifestList{configMap("app", ""), hook(namedJob("wipe", sandbox.ImageHealthy), "pre-delete", "")}
	d.applies(d.options("r"), chart...)
	d.applies(d.options("renamed"), chart...)
	assert.Equal(t, []string{"wipe skipped", "app kept"}, d.actions(d.deleting(chart)))
}

func TestDeleteHooksDoNotRunForWhatWasNeverInstalled(t *testing.T) {
	d := newDeployer(t)
	chart := manifestList{configMap("app", ""), hook(namedJob("first", sandbox.ImageJobFails), "pre-install", ""), hook(namedJob("last", sandbox.ImageJobFails), "pre-delete", "")}
	_, err := d.Apply(d.ctx(), chart, d.options("r"))
	require.ErrorIs(t, err, await.ErrFailed)
	assert.Equal(t, []string{"last skipped", "app", "first deleted"}, d.actions(d.deleting(chart)))
}

func TestDeletionWithoutHooksRemovesOneThatHasFailed(t *testing.T) {
	d := newDeployer(t)
	last := hook(namedJob("last", sandbox.ImageJobFails), "pre-delete", "")
	options := d.options("r")
	options.Host.Manifests = manifestList{configMap("app", ""), last}
	d.applies(options, options.Host.Manifests...)
	_, err := d.Delete(d.ctx(), nil, options)
	require.ErrorIs(t, err, await.ErrFailed)
	options.NoHooks = true
	assert.Equal(t, []string{"last skipped", "app deleted"}, d.actions(d.Delete(d.ctx(), nil, options)))
	assert.Nil(t, d.live(last))
}

func TestKnownObjectsStandInForALostInventory(t *testing.T) {
	d := newDeployer(t)
	ours, dropped, theirs, options := configMap("ours", ""), configMap("dropped", ""), configMap("theirs", ""), d.pruning()
	d.applies(options, ours, dropped)
	d.createdBy("kubectl", theirs)
	options.Host.Objects = []await.Ref{await.RefOf(d.live(ours)), await.RefOf(d.live(dropped)), await.RefOf(d.live(theirs))}
	lose := func() {
		require.NoError(t, cluster.Client.CoreV1().ConfigMaps(d.namespace).Delete(d.ctx(), "kubeawait-release-r", metav1.DeleteOptions{}))
	}
	lose()
	assert.Equal(t, []string{"ours unchanged", "dropped pruned"}, d.applies(options, ours))
	lose()
	assert.Equal(t, []string{"ours deleted"}, d.actions(d.Delete(d.ctx(), nil, options)))
	assert.NotNil(t, d.live(theirs))
}

func TestHolderOutlastsAnApplyThatNamesNone(t *testing.T) {
	d := newDeployer(t)
	options := d.options("r")
	options.Host.Holder = "first"
	d.applies(options, configMap("app", ""))
	d.applies(d.options("r"), configMap("app", ""))
	found, err := d.GetRelease(d.ctx(), d.namespace, "r")
	require.NoError(t, err)
	assert.Equal(t, "first", found.Holder)

	require.NoError(t, d.SetReleaseHolder(d.ctx(), d.namespace, "absent", "second"))
	found, err = d.GetRelease(d.ctx(), d.namespace, "absent")
	require.NoError(t, err)
	assert.Nil(t, found)
}

func TestRepairTakesAFieldBackFromAToolAndNotFromAController(t *testing.T) {
	d := newDeployer(t)
	config, options := d.config("a: one"), d.options("r")
	d.applies(options, config)
	d.edit(config, "kubectl-edit", `{"data": {"a": "two"}}`)
	require.ErrorIs(t, d.refuses(options, config), apply.ErrConflict)

	options.Host.Drifted = []await.Ref{await.RefOf(d.live(config))}
	assert.Equal(t, []string{"app updated"}, d.applies(options, config))
	d.edit(config, "cert-controller", `{"data": {"a": "three"}}`)
	assert.ErrorIs(t, d.refuses(options, config), apply.ErrConflict)
}

func TestRefusalsHaveTheirOwnReasons(t *testing.T) {
	d := newDeployer(t)
	d.applies(d.options(""), d.object(`apiVersion: v1, kind: ConfigMap, metadata: {name: fixed}, immutable: true, data: {a: b}`))
	options := d.options("")
	options.DryRun = true
	for manifest, want := range map[string]error{
		`kind: Secret, metadata: {name: app}, data: {a: "!"}`:                                                        apply.ErrSchema,
		`kind: ConfigMap, metadata: {name: app}, dtaa: {}`:                                                           apply.ErrSchema,
		`kind: ConfigMap, metadata: {name: fixed}, immutable: true, data: {"a b": c}`:                                apply.ErrSchema,
		`kind: ConfigMap, metadata: {name: fixed}, immutable: true, data: {a: c}`:                                    apply.ErrRefused,
		`kind: ConfigMap, metadata: {name: app, namespace: not-there}`:                                               apply.ErrNoNamespace,
		`kind: Pod, metadata: {name: app}, spec: {serviceAccountName: not-there, containers: [{name: a, image: a}]}`: apply.ErrDenied,
	} {
		_, err := d.Apply(d.ctx(), manifestList{d.object("apiVersion: v1, %s", manifest)}, options)
		var refusal *apply.Error
		require.ErrorAs(t, err, &refusal, manifest)
		assert.Same(t, want, refusal.Reason, manifest)
		assert.ErrorIs(t, err, apply.ErrRefused)
	}
}
