package cluster

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func (d deployer) writes(manifest *unstructured.Unstructured) apply.Written {
	d.Helper()
	written, err := d.Write(d.ctx(), manifest, apply.WriteOptions{Namespace: d.namespace})
	require.NoError(d, err)
	return written
}

func (d deployer) drift(manifest *unstructured.Unstructured) apply.Drift {
	d.Helper()
	drift, err := d.Drift(d.ctx(), manifest, apply.WriteOptions{Namespace: d.namespace})
	require.NoError(d, err)
	return drift
}

func TestWriteTellsWhatItDid(t *testing.T) {
	d := newDeployer(t)
	first := d.writes(configMap("app", "1"))
	assert.Equal(t, apply.Created, first.Action)
	assert.Nil(t, first.Previous)
	assert.Empty(t, first.Object.GetAnnotations())
	assert.Equal(t, apply.Unchanged, d.writes(first.Object).Action, "with its server fields")

	second := d.writes(configMap("app", "2"))
	assert.Equal(t, apply.Updated, second.Action)
	assert.Equal(t, first.Object.Object["data"], second.Previous.Object["data"])

	role := d.writes(d.object(`apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: NS, namespace: NS}`))
	assert.Empty(t, role.Object.GetNamespace())

	d.writes(secret("app", "old"))
	renamed := d.writes(d.object(`apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: {token: new}`))
	assert.Equal(t, map[string]any{"token": "bmV3"}, renamed.Object.Object["data"], "a dropped key is removed")

	generated := d.object(`apiVersion: v1, kind: ConfigMap, metadata: {generateName: run-}, data: {a: b}`)
	generated.SetName(d.writes(generated).Object.GetName())
	generated.Object["data"] = map[string]any{"a": "c"}
	assert.Equal(t, apply.Updated, d.writes(generated).Action, "no conflict with its own creation")
}

func TestWriteCreateAdoptsOnlyItsOwn(t *testing.T) {
	d := newDeployer(t)
	for _, manifest := range (manifestList{configMap("app", "1"), d.object(`apiVersion: v1, kind: ServiceAccount, metadata: {name: bare}`)}) {
		options := apply.WriteOptions{Namespace: d.namespace, Create: true}
		for range 2 {
			_, err := d.Write(d.ctx(), manifest, options)
			require.NoError(t, err)
		}
		options.FieldManager = "stranger"
		_, err := d.Write(d.ctx(), manifest, options)
		require.ErrorIs(t, err, apply.ErrExists)
	}
}

func TestWriteRefusals(t *testing.T) {
	d := newDeployer(t)
	options := apply.WriteOptions{Namespace: d.namespace}
	config := configMap("app", "1")
	d.writes(config)
	d.edit(config, "kubectl-edit", `{"data": {"key": "2"}}`)
	_, err := d.Write(d.ctx(), config, options)
	require.ErrorIs(t, err, apply.ErrConflict)
	var refusal *apply.Error
	require.ErrorAs(t, err, &refusal)
	assert.Equal(t, []apply.Conflict{{Manager: "kubectl-edit", Field: ".data.key"}}, refusal.Conflicts)
	assert.Equal(t, apply.Updated, d.writes(annotated(config, "pulumi.com/patchForce", "true")).Action)

	for text, message := range map[string]string{
		`apiVersion: v1, kind: ConfigMap, metadata: {name: typo}, dta: {a: b}`:                 "dta",
		`apiVersion: v1, kind: ConfigMap, metadata: {name: number}, data: {a: 1}`:              "expected string",
		`apiVersion: v1, kind: ConfigMap, metadata: {name: lost, namespace: NS-absent}`:        "not found",
		`apiVersion: v1, kind: Secret, metadata: {name: raw}, data: {a: "hunter 2!"}`:          "base64",
		`apiVersion: v1, kind: Service, metadata: {name: port}, spec: {ports: [{port: http}]}`: "port",
		`apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: lots}}`:  "quantities",
	} {
		_, err := d.Write(d.ctx(), d.object("%s", text), options)
		require.ErrorIs(t, err, apply.ErrRefused, text)
		assert.ErrorContains(t, err, message)
		assert.NotContains(t, err.Error(), "hunter")
	}

	_, err = d.as(cluster.Account(t, d.namespace, sandbox.Rights{}).Config).Write(d.ctx(), config, options)
	require.ErrorIs(t, err, await.ErrUnobservable)
}

func TestRemoveSparesAnotherObjectOfTheName(t *testing.T) {
	d := newDeployer(t)
	first := d.writes(configMap("app", "1")).Object
	doomed, err := d.Remove(d.ctx(), configMap("app", "1"), apply.RemoveOptions{Namespace: d.namespace})
	require.NoError(t, err)
	assert.Equal(t, first.GetUID(), doomed.GetUID())
	_, err = d.Waiter().Delete(d.ctx(), doomed)
	require.NoError(t, err)

	second := d.writes(first).Object
	doomed, err = d.Remove(d.ctx(), first, apply.RemoveOptions{})
	require.NoError(t, err)
	assert.Nil(t, doomed)
	assert.Equal(t, second, d.live(first))
}

func TestDriftGivesTheManifestAsTheClusterHasIt(t *testing.T) {
	d := newDeployer(t)
	web := deployment("web", sandbox.ImageHealthy)
	assert.Zero(t, d.drift(web))
	d.writes(web)
	d.edit(web, "kube-controller-manager", `{"spec": {"replicas": 2}}`, "scale")
	drift := d.drift(web)
	assert.Empty(t, drift.Paths, "defaults, quantities and an autoscaler")
	assert.Equal(t, web, drift.Manifest)

	drift = d.drift(deployment("web", sandbox.ImageHealthyV2))
	assert.Equal(t, []string{"spec.template.spec.containers[0].image"}, drift.Paths)
	assert.Equal(t, web, drift.Manifest)

	d.edit(web, "kubectl", `{"spec": {"replicas": 3}}`, "scale")
	assert.Equal(t, []string{"spec.replicas"}, d.drift(web).Paths, "scaled by a person")

	db := secret("db", "old")
	d.writes(db)
	assert.Empty(t, d.drift(db).Paths)
	d.edit(db, "kubectl-edit", `{"stringData": {"password": "new"}}`)
	drift = d.drift(db)
	assert.Equal(t, []string{"data.password"}, drift.Paths)
	assert.Equal(t, secret("db", "new"), drift.Manifest)

	d.writes(job(sandbox.ImageHealthy))
	assert.Empty(t, d.drift(job(sandbox.ImageHealthy)).Paths)
	drift = d.drift(job(sandbox.ImageHealthyV2))
	assert.Equal(t, []string{"spec.template.spec.containers[0].image"}, drift.Paths, "an immutable field")
	assert.Equal(t, job(sandbox.ImageHealthy), drift.Manifest)
}

func TestASavedJobIsTheSameAsItsManifest(t *testing.T) {
	d := newDeployer(t)
	job := job(sandbox.ImageHealthy)
	d.applies(d.options(""), job)
	saved := d.live(job)
	d.actions(d.Delete(d.ctx(), manifestList{job}, d.options("")))
	assert.Equal(t, []string{"job created"}, d.applies(d.options(""), saved))
	assert.Equal(t, []string{"job unchanged"}, d.applies(d.options(""), job))
}

func TestResolveTakesWhatKubectlTakes(t *testing.T) {
	d := newDeployer(t)
	for want, names := range map[string][]string{
		"apps/v1, Kind=Deployment": {"deploy", "deployments", "Deployment", "deployment.apps", "Deployment.v1.apps", "deploy.apps"},
		"/v1, Kind=Event":          {"events", "events.v1."},
		"batch/v1, Kind=CronJob":   {"cj"},

		"networking.k8s.io/v1, Kind=Ingress":           {"ing", "ingresses.networking"},
		"autoscaling/v1, Kind=HorizontalPodAutoscaler": {"hpa.v1.autoscaling"},
		"autoscaling/v2, Kind=HorizontalPodAutoscaler": {"hpa"},
	} {
		for _, name := range names {
			kind, err := d.Resolve(d.ctx(), name)
			require.NoError(t, err, name)
			assert.Equal(t, want, kind.String(), name)
		}
	}
}
