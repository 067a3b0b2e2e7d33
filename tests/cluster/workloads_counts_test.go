package cluster

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
)

// In each of these, what the controller or the kubelet reports reads like a verdict that is wrong.
func TestAwaitMisleadingStatus(t *testing.T) {
	runScenes(t, map[string]func(scene){
		"a StatefulSet counts pods outside its ordinals": testMovedOrdinals,
		"an empty StatefulSet under OnDelete":            testEmptyOnDelete,
		"a DaemonSet counts a terminating pod":           testTerminatingDaemon,
		"a Pod's new image counts as a restart":          testThirdImageInPlace,
	})
}

// The quota keeps the first of the new pods out, so the status stays as it is at first.
func testMovedOrdinals(s scene) {
	old := s.running(sceneApp{kind: "StatefulSet"})
	quota := s.apply(`apiVersion: v1, kind: ResourceQuota, metadata: {namespace: NS, name: pods}, spec: {hard: {pods: "1"}}`)
	s.creation(quota).ready()
	set := s.deploy(sceneApp{kind: "StatefulSet", spec: "ordinals: {start: 5}"}, imageV1)
	s.untilItHas(set, "{.status.observedGeneration} "+replicaCounts, "2 1 1 1")
	require.False(s, s.exists(podNamed(s, "web-5")))
	require.ErrorIs(s, s.read(set).Err(), await.ErrNotReady)

	w := s.update(old, set).says("Progressing")
	s.remove(quota, "Background")
	w.ready()
	require.True(s, s.exists(podNamed(s, "web-5")))
}

// Under OnDelete, older controllers never move currentRevision on.
func testEmptyOnDelete(s scene) {
	app := sceneApp{kind: "StatefulSet", spec: "replicas: 0, updateStrategy: {type: OnDelete}"}
	s.running(app)
	set := s.deploy(app, imageV2)
	s.untilItHas(set, "{.status.observedGeneration}", "2")
	require.NoError(s, s.read(set).Err())
}

// unscheduled keeps the sandbox's nodes away from a pod, so that a test can write its status.
const unscheduled = "schedulerName: nobody"

// A pod stays Ready while it shuts down. After a quick rollback it is of the right revision too.
func testTerminatingDaemon(s scene) {
	app := sceneApp{kind: "DaemonSet", pod: unscheduled + ", nodeSelector: {kubernetes.io/hostname: node-1}"}
	set := s.deploy(app, imageV1)
	s.until("its pod", func() bool { return len(s.pods()) == 1 })
	pod := s.pods()[0]
	s.edit(pod, `status: {phase: Running, conditions: [{type: Ready, status: "True"}]}`, "status")
	s.creation(set).ready()

	defer addFinalizer(s, pod)()
	s.deploy(app, imageV2)
	s.until("the pod's deletion", func() bool { return s.live(pod, "{.metadata.deletionTimestamp}") != "" })
	set = s.deploy(app, imageV1)
	s.untilItHas(set, "{.status.observedGeneration}", "3")
	require.ErrorIs(s, s.read(set).Err(), await.ErrNotReady, "the counts are %s", s.live(set, daemonCounts))
}

// The kubelet stops a container whose image has changed, and counts that as it counts a crash.
func testThirdImageInPlace(s scene) {
	write := func(image string) *unstructured.Unstructured {
		return s.apply(`apiVersion: v1, kind: Pod, metadata: {namespace: NS, name: web},
			spec: {%s, containers: [{name: app, image: %q, readinessProbe: {tcpSocket: {port: 80}}}]}`, unscheduled, image)
	}
	runs := func(image string, restarts int, ready string) *unstructured.Unstructured {
		return s.edit(podNamed(s, "web"), fmt.Sprintf(`status: {phase: Running, conditions: [{type: Ready, status: %q}],
			containerStatuses: [{name: app, image: %q, imageID: id, containerID: "test://%d", restartCount: %[3]d, ready: %t,
				state: {running: {}}, lastState: {terminated: {exitCode: 0, reason: Completed}}}]}`,
			ready, image, restarts, ready == "True"), "status")
	}
	write(imageV1)
	old := runs(imageV1, 2, "True")
	pod := write(imageV2)
	s.update(old, pod).says("still runs the old image").abandon()
	runs(imageV2, 3, "False")
	s.update(old, pod, await.Timeout(3*time.Second)).fails(await.ErrTimeout) // only its probe is yet to pass
	runs(imageV2, 3, "True")
	s.update(old, pod).ready()
}
