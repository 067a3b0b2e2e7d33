package cluster

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/tests/internal/app"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

var expiringJobYAML = fmt.Sprintf(`---
apiVersion: batch/v1
kind: Job
metadata: {name: once}
spec: {ttlSecondsAfterFinished: 600, template: {spec: {restartPolicy: Never, containers: [{name: app, image: %q}]}}}
`, sandbox.ImageHealthy)

// storesHelmRevision writes a revision of the release "app" as Helm does. Its one value is in the log of a crashing pod.
func (u commandUser) storesHelmRevision(number int, status, manifest string) {
	app.Revision{Namespace: u.namespace, Number: number, Status: status, Manifest: manifest, Values: map[string]string{"motto": sandbox.CrashLog}}.Store(u, cluster)
}

func (u commandUser) awaitsAHelmRelease() {
	written := webYAML(sandbox.ImageHealthy) + configMapYAML("site", "Oslo")
	namespace := fmt.Sprintf("---\n{apiVersion: v1, kind: Namespace, metadata: {name: %s}}\n", u.namespace)
	manifest := written + expiringJobYAML + namespace
	u.storesHelmRevision(1, "pending-install", manifest)
	run := u.start("", "wait --helm-release app -o json").says("revision 1 is pending-install")
	u.run(0, written, "apply -f - --set skip=true")
	u.storesHelmRevision(1, "deployed", manifest)
	assert.Equal(u, []string{"sh.helm.release.v1.app.v1 Ready", "web Ready", "site Ready", "once Gone", u.namespace + " Ready"}, run.exits(0).states())
	assert.Len(u, u.run(0, "", "status --helm-release app -o json").results(), 4)

	u.run(0, "", "delete cm/site")
	assert.Contains(u, u.run(1, "", "wait --helm-release app").stderr.String(), "site is missing")

	crashing := webYAML(sandbox.ImageCrashLoop)
	u.run(0, crashing, "apply -f - --set skip=true")
	u.storesHelmRevision(2, "deployed", crashing)
	run = u.run(1, "", "wait --helm-release app --set fail-fast=1s -o json")
	assert.Contains(u, run.stderr.String(), "    [redacted]\n")
	assert.NotContains(u, run.stderr.String()+run.stdout.String(), sandbox.CrashLog)
}

// isNotFooledByARollback has someone else go back to the earlier image, as kubectl rollout undo does.
func (u commandUser) isNotFooledByARollback() {
	for number, wait := range []string{"wait --release shop", "wait --helm-release app"} {
		stuck := webYAML(sandbox.ImageNeverReady)
		u.run(0, webYAML(sandbox.ImageHealthy), "apply -f - --release shop --force-conflicts")
		u.run(0, stuck, "apply -f - --release shop --force-conflicts --set skip=true")
		u.storesHelmRevision(number+1, "deployed", stuck)
		strict, following := u.start("", wait+" --verbose").says("Progressing"), u.start("", wait+" --verbose --set superseded=follow").says("Progressing")

		undo := fmt.Appendf(nil, `[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": %q}]`, sandbox.ImageHealthy)
		_, err := cluster.Client.AppsV1().Deployments(u.namespace).Patch(u.Context(), "web", types.JSONPatchType, undo, metav1.PatchOptions{})
		require.NoError(u, err)
		assert.Contains(u, strict.exits(1).stderr.String(), "was superseded")
		following.exits(0)
	}

	// The rollback of a write that only removed something adds to the template, as a sidecar's injector does.
	stuck := webYAML(sandbox.ImageNeverReady)
	withArgs := func(args string) string {
		return strings.Replace(stuck, "name: app,", "name: app, args: ["+args+"],", 1)
	}
	const apply = "apply -f - --force-conflicts --set wait-for=jsonpath={.status.updatedReplicas}=1"
	u.run(0, withArgs("old"), apply)
	u.run(0, stuck, apply)
	u.storesHelmRevision(3, "deployed", stuck)
	run := u.start("", "wait --helm-release app --verbose").says("Progressing")
	u.run(0, withArgs("old"), apply)
	assert.Contains(u, run.exits(1).stderr.String(), "was superseded")
}

func (u commandUser) awaitsARelease() {
	u.run(1, "", "wait --release shop")
	u.run(0, configMapYAML("dropped", "Oslo"), "apply -f - --release shop")
	manifests := webYAML(sandbox.ImageHealthy) + expiringJobYAML
	u.run(0, manifests, "apply -f - --release shop --set skip=true")
	assert.Equal(u, []string{"web Ready", "once Ready"}, u.run(0, "", "wait --release shop -o json").states())
	u.run(0, "", "delete job/once")
	assert.Equal(u, []string{"web Ready", "once Gone"}, u.run(0, "", "wait --release shop -o json").states())

	// The server refuses this, so the Deployment is healthy, but not what the release lists.
	u.run(1, strings.Replace(webYAML(sandbox.ImageHealthyV2), "spec:\n", "spec:\n  replicas: -1\n", 1), "apply -f - --release shop")
	assert.Contains(u, u.run(1, "", "wait --release shop").stderr.String(), "did not write it")
}

func (u commandUser) selectsByCategory() {
	// Only the pods of the Deployment and of the Job have the label.
	retrying := strings.NewReplacer("template: {", "template: {metadata: {labels: {app: web}}, ", "{name: once}", "{name: once, labels: {a: b}}")
	u.run(0, webYAML(sandbox.ImageHealthy)+retrying.Replace(expiringJobYAML), "apply -f -")
	job, err := cluster.Client.BatchV1().Jobs(u.namespace).Get(u.Context(), "once", metav1.GetOptions{})
	require.NoError(u, err)
	u.run(1, fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata:
  name: failed-attempt
  labels: {app: web, batch.kubernetes.io/controller-uid: %s}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: once, uid: %[1]s, controller: true}]
spec: {restartPolicy: Never, containers: [{name: app, image: %q}]}`, job.UID, sandbox.ImageJobFails), "apply -f -")

	u.run(1, "", "status pods -l app=web")
	assert.ElementsMatch(u, []string{"web Ready", "once Ready"}, u.run(0, "", "wait all -l app=web -o json").states())
	assert.ElementsMatch(u, []string{"web Ready", "once Ready"}, u.run(0, "", "status all,deploy --all -o json").states())
	u.run(2, "", "wait all/web")
}
