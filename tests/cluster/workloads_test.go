package cluster

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

const (
	imageV1    = sandbox.ImageHealthy
	imageV2    = sandbox.ImageHealthyV2
	imageGated = sandbox.ImageNeverReady // ready once scene.passProbes says so

	replicaCounts = "{.status.replicas} {.status.updatedReplicas} {.status.availableReplicas}"
)

var twoReplicas = sceneApp{kind: "Deployment", spec: "replicas: 2"}

func TestAwaitDeployments(t *testing.T) {
	runScenes(t, map[string]func(scene){
		"typed objects from creation to deletion": testTypedDeployment,
		"Available is only the floor":             testAvailableIsOnlyTheFloor,
		"an update that starts no rollout":        testNoRollout,
		"a broken image and its repair":           testBrokenImage,
		"a crash loop":                            testCrashLoop,
		"Recreate":                                testRecreate,
		"paused by the write":                     testPausedByTheWrite,
		"paused by someone else":                  testPausedBySomeoneElse,
		"scaled during the wait":                  testScaledDuringTheWait,
		"superseded":                              testSuperseded,
		"a reloader adds and changes a variable":  testReloader,
		"a removed variable is brought back":      testRemovalUndone,
		"restarted during the wait":               testRestartedDuringTheWait,
		"a restart that is undone":                testRestartUndone,
		"quota that arrives late":                 testLateQuota,
		"the progress deadline":                   testProgressDeadline,
		"a share of the rollout":                  testShareOfTheRollout,
		"old pods gone":                           testOldPodsGone,
		"a ReplicaSet":                            func(s scene) { checkReplicas(s, "ReplicaSet") },
		"a ReplicationController":                 func(s scene) { checkReplicas(s, "ReplicationController") },
	})
}

func testTypedDeployment(s scene) {
	deployments, labels := cluster.Client.AppsV1().Deployments(s.namespace), map[string]string{"app": "web"}
	want := &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: "web"},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: imageV1}}},
			},
		},
	}
	created, err := deployments.Create(s.ctx, want, metav1.CreateOptions{})
	require.NoError(s, err)
	require.Empty(s, created.Kind, "client-go leaves it out")
	w := s.creation(created)
	web := w.ready().Object
	require.Contains(s, w.transcript(), "making sure that pods stay ready for 5s", "it has no probe")
	s.runs(imageV1)

	want.Spec.Template.Spec.Containers[0].Image = imageV2
	updated, err := deployments.Update(s.ctx, want, metav1.UpdateOptions{})
	require.NoError(s, err)
	require.Equal(s, "1 1 1", s.show(s.update(created, updated, await.StableFor(0)).ready().Object, replicaCounts))
	s.runs(imageV2)

	removeFinalizer := addFinalizer(s, s.pods()[0])
	s.remove(web, metav1.DeletePropagationForeground)
	w = s.deletion(updated).says("Terminating")
	removeFinalizer()
	w.endsAs(awaiters.Gone)
	require.False(s, s.exists(web))
	require.Equal(s, awaiters.Missing, s.read(updated).State)
}

func testAvailableIsOnlyTheFloor(s scene) {
	old := s.running(twoReplicas)
	web := s.deploy(twoReplicas, imageGated)
	w := s.update(old, web).says("0 of 2 pods updated and available, 2 old left")
	s.hasCondition(web, "Available", "True")
	require.ErrorIs(s, s.read(web).Err(), await.ErrNotReady)
	s.passProbes(1)
	w.says("1 of 2 pods updated and available, 1 old left")
	s.passProbes(1)
	w.ready()
	s.runs(imageGated, imageGated)
	require.NoError(s, s.read(web).Err())
}

func testNoRollout(s scene) {
	old := s.running(twoReplicas)
	web := s.deploy(sceneApp{kind: "Deployment", spec: "replicas: 2, revisionHistoryLimit: 3"}, imageV1)
	s.update(old, web).ready()
	s.has(web, `{.status.observedGeneration} {.metadata.annotations.deployment\.kubernetes\.io/revision}`, "2 1")

	s.update(web, s.deploy(sceneApp{kind: "Deployment", spec: "replicas: 0"}, imageV1)).ready()
	s.runs()
}

func testBrokenImage(s scene) {
	old := s.running(twoReplicas)
	broken := s.deploy(twoReplicas, sandbox.ImageNotFound)
	s.update(old, broken, await.FailAfter(time.Second)).fails(await.ErrFailed, sandbox.ImageNotFound, "not found")
	s.runs(imageV1, imageV1, sandbox.ImageNotFound+" unready")

	// The broken pod is still there, and is no longer this write's concern.
	s.update(broken, s.deploy(twoReplicas, imageV2), await.FailAfter(time.Millisecond)).ready()
	s.runs(imageV2, imageV2)
}

func testCrashLoop(s scene) {
	s.creation(s.deploy(sceneApp{kind: "Deployment"}, sandbox.ImageCrashLoop)).fails(await.ErrFailed, "keeps crashing", "exit code 1", sandbox.CrashLog)
	require.NotContains(s, []string{"", "0", "1"}, s.show(s.pods()[0], "{.status.containerStatuses[0].restartCount}"))
}

// Until the old pods are gone there is no new ReplicaSet, and the revision is still the old one.
func testRecreate(s scene) {
	app := sceneApp{kind: "Deployment", spec: "replicas: 2, strategy: {type: Recreate}"}
	old := s.running(app)
	broken := s.deploy(app, sandbox.ImageNotFound)
	s.update(old, broken, await.FailAfter(time.Second)).fails(await.ErrFailed, sandbox.ImageNotFound)
	s.runs(sandbox.ImageNotFound+" unready", sandbox.ImageNotFound+" unready")

	w := s.update(broken, s.deploy(app, imageGated), await.FailAfter(time.Millisecond))
	s.passProbes(1)
	w.says("1 of 2 pods updated and available")
	s.passProbes(1)
	w.ready()
	s.runs(imageGated, imageGated)
}

func testPausedByTheWrite(s scene) {
	old := s.running(twoReplicas)
	result := s.update(old, s.deploy(sceneApp{kind: "Deployment", spec: "replicas: 2, paused: true"}, imageV2)).endsAs(awaiters.Suspended)
	require.NotEmpty(s, result.Warnings)
	require.False(s, result.Confirmed)
	s.runs(imageV1, imageV1)
}

func testPausedBySomeoneElse(s scene) {
	old := s.running(twoReplicas)
	s.edit(old, "spec: {paused: true}")
	w := s.update(old, s.deploy(twoReplicas, imageV2)).says("paused by colleague")
	s.runs(imageV1, imageV1)
	s.edit(old, "spec: {paused: false}")
	w.ready()
	s.runs(imageV2, imageV2)
}

func testScaledDuringTheWait(s scene) {
	web := s.deploy(twoReplicas, imageGated)
	w := s.creation(web).says("0 of 2 pods")
	s.edit(web, "spec: {replicas: 3}", "scale")
	s.passProbes(2)
	w.says("2 of 3 pods")
	s.passProbes(1)
	w.ready()
	s.has(web, replicaCounts, "3 3 3")
}

func testSuperseded(s scene) {
	old := s.running(twoReplicas)
	web := s.deploy(twoReplicas, imageGated)
	w := s.update(old, web).says("2 old left")
	s.edit(web, `spec: {template: {spec: {containers: [{name: app, image: "`+imageV2+`"}]}}}`)
	w.fails(await.ErrSuperseded)

	// A wait that comes late finds a healthy Deployment, but not the one that was written.
	s.untilItHas(web, "{.status.observedGeneration} "+replicaCounts, "3 2 2 2")
	s.update(old, web).fails(await.ErrSuperseded)
	s.runs(imageV2, imageV2)
}

// setVariable is the write of a controller such as Reloader.
func setVariable(s scene, web *unstructured.Unstructured, value string) {
	patch := `{"spec":{"template":{"spec":{"containers":[{"name":"app","env":[{"name":"RELOAD","value":"` + value + `"}]}]}}}}`
	_, err := resourceClient(web).Patch(s.ctx, web.GetName(), types.StrategicMergePatchType, []byte(patch), metav1.PatchOptions{FieldManager: "reloader"})
	require.NoError(s, err)
}

// The second time, the variable is in the write's response, and only its manager shows that it is not ours.
func testReloader(s scene) {
	app := sceneApp{kind: "Deployment", spec: "strategy: {type: Recreate}"}
	var previous *unstructured.Unstructured
	for _, value := range []string{"first", "second"} {
		app.pod = "hostname: " + value
		web := s.deploy(app, imageGated)
		w := s.update(previous, web).says("0 of 1 pod")
		setVariable(s, web, value)
		s.passProbes(1, func(pod *unstructured.Unstructured) bool {
			return s.show(pod, "{.spec.containers[0].env[0].value}") == value
		})
		previous = w.ready().Object
	}
}

func testRemovalUndone(s scene) {
	old := s.running(sceneApp{kind: "Deployment", pod: "hostname: old"})
	web := s.deploy(sceneApp{kind: "Deployment"}, imageV1)
	s.edit(web, "spec: {template: {spec: {hostname: old}}}")
	s.untilItHas(web, "{.status.observedGeneration} "+replicaCounts, "3 1 1 1")
	s.update(old, web, await.Timeout(time.Minute)).fails(await.ErrSuperseded)
}

const restartPatch = `spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}`

func testRestartedDuringTheWait(s scene) {
	web := s.deploy(sceneApp{kind: "Deployment"}, imageGated)
	w := s.creation(web).says("0 of 1 pod")
	s.untilItHas(web, "{.status.updatedReplicas}", "1")
	s.edit(web, restartPatch)
	w.says("1 old left")
	s.passProbes(1, func(pod *unstructured.Unstructured) bool { return len(pod.GetAnnotations()) > 0 })
	w.ready()
	s.runs(imageGated)
	require.Contains(s, s.pods()[0].GetAnnotations(), "kubectl.kubernetes.io/restartedAt")
}

func testRestartUndone(s scene) {
	app := sceneApp{kind: "Deployment"}
	w := s.creation(s.deploy(app, imageGated))
	s.passProbes(1)
	old := w.ready().Object
	web := s.edit(old, restartPatch)
	w = s.update(old, web).says("1 old left")
	s.edit(web, "spec: {template: {metadata: {annotations: null}}}")
	w.fails(await.ErrSuperseded)
}

func testLateQuota(s scene) {
	const quota = `apiVersion: v1, kind: ResourceQuota, metadata: {namespace: NS, name: pods}, spec: {hard: {pods: "%d"}}`
	s.creation(s.apply(quota, 1)).ready()
	web := s.deploy(twoReplicas, imageV1)
	w := s.creation(web).says("exceeded quota")
	s.apply(quota, 2)
	s.edit(web, "metadata: {annotations: {example.com/nudge: now}}") // or the ReplicaSet sits out its back-off
	w.ready()
	s.runs(imageV1, imageV1)
}

func testProgressDeadline(s scene) {
	stuck := s.deploy(sceneApp{kind: "Deployment", spec: "progressDeadlineSeconds: 1"}, imageGated)
	s.creation(stuck).fails(await.ErrFailed, "ProgressDeadlineExceeded")
	const reason = `{.status.conditions[?(@.type=="Progressing")].reason}`
	s.untilItHas(stuck, "{.status.updatedReplicas} "+reason, "1 ProgressDeadlineExceeded")
	s.until("its pod", func() bool { return len(s.pods()) == 1 })

	// The condition outlives the next generation, whose write it must not fail.
	web := s.deploy(sceneApp{kind: "Deployment", spec: "progressDeadlineSeconds: 600"}, imageGated)
	w := s.update(stuck, web).says("Progressing: 0 of 1 pod")
	s.has(web, "{.status.observedGeneration} "+reason, "2 ProgressDeadlineExceeded")
	s.passProbes(1)
	w.ready()
	s.runs(imageGated)
}

func testShareOfTheRollout(s scene) {
	w := s.creation(s.deploy(sceneApp{kind: "Deployment", spec: "replicas: 3"}, imageGated), await.Rollout(50))
	s.passProbes(1)
	w.says("1 of 3 pods")
	s.passProbes(1)
	w.ready()
	s.runs(imageGated, imageGated, imageGated+" unready")
}

// The Deployment's counts leave out a pod from the moment that it is deleted.
func testOldPodsGone(s scene) {
	old := s.running(sceneApp{kind: "Deployment"})
	pod := s.pods()[0]
	addFinalizer(s, pod)
	web := s.deploy(sceneApp{kind: "Deployment"}, imageV2)
	s.update(old, web).ready()
	require.True(s, s.exists(pod))

	// The sandbox's nodes stop a pod at once. One that has stopped holds nothing up.
	s.update(old, web, await.OldPodsGone()).ready()
	s.has(pod, "{.status.phase}", "Succeeded")
}

func checkReplicas(s scene, kind string) {
	set := s.deploy(sceneApp{kind: kind, spec: "replicas: 2"}, imageGated)
	w := s.creation(set)
	s.passProbes(1)
	w.says("1 of 2 pods available")
	s.passProbes(1)
	w.ready()
	s.runs(imageGated, imageGated)

	empty := s.deploy(sceneApp{kind: kind, spec: "replicas: 0"}, imageGated)
	s.update(set, empty).ready()
	s.runs()

	broken := s.deploy(sceneApp{kind: kind, spec: "replicas: 1"}, sandbox.ImageNotFound)
	s.update(empty, broken, await.FailAfter(time.Second)).fails(await.ErrFailed, sandbox.ImageNotFound)
}
