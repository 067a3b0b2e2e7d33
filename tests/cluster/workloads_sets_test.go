package cluster

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

const daemonCounts = "{.status.desiredNumberScheduled} {.status.updatedNumberScheduled} {.status.numberAvailable}"

func TestAwaitSets(t *testing.T) {
	runScenes(t, map[string]func(scene){
		"a StatefulSet rolls in order":             testStatefulRollout,
		"a StatefulSet's canary and its rollback":  testCanary,
		"a StatefulSet under OnDelete":             func(s scene) { checkOnDelete(s, "StatefulSet", "replicas: 3,") },
		"a StatefulSet blocked by an old pod":      testBlockedByAnOldPod,
		"a DaemonSet rolls over every node":        testDaemonRollout,
		"a DaemonSet under OnDelete":               func(s scene) { checkOnDelete(s, "DaemonSet", "") },
		"a DaemonSet with no node":                 testDaemonWithNoNode,
		"a DaemonSet with no probe is rolled back": testDaemonRollback,
	})
}

func testStatefulRollout(s scene) {
	app := sceneApp{kind: "StatefulSet", spec: "replicas: 2"}
	old := s.running(app)
	s.runs(imageV1, imageV1)
	set := s.deploy(app, imageGated)
	w := s.update(old, set).says("1 of 2 pods updated")
	s.passProbes(1)
	s.untilItHas(set, "{.status.updatedReplicas} {.status.availableReplicas}", "2 1")
	w.says("1 of 2 pods available")
	s.passProbes(1)
	w.ready()
	s.runs(imageGated, imageGated)
	s.has(set, "{.status.currentRevision}", s.live(set, "{.status.updateRevision}"))

	s.update(set, s.deploy(sceneApp{kind: "StatefulSet", spec: "replicas: 1"}, imageGated)).ready()
	require.False(s, s.exists(podNamed(s, "web-1")))
}

// After the rollback the pods below the partition count as updated, so the counts are met from the start.
func testCanary(s scene) {
	app := sceneApp{kind: "StatefulSet", spec: "replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}"}
	old := s.running(app)
	canary := s.deploy(app, imageV2)
	s.update(old, canary).ready()
	s.runs(imageV1, imageV1, imageV2)

	removeFinalizer := addFinalizer(s, podNamed(s, "web-2"))
	w := s.update(canary, s.deploy(app, imageV1)).says("Progressing")
	s.runs(imageV1, imageV1)
	removeFinalizer()
	w.ready()
	s.runs(imageV1, imageV1, imageV1)
}

func checkOnDelete(s scene, kind, replicas string) {
	app := sceneApp{kind: kind, spec: replicas + " updateStrategy: {type: OnDelete}"}
	old := s.running(app)
	set := s.deploy(app, imageGated)
	s.update(old, set).warns("3 pods outdated")
	s.runs(imageV1, imageV1, imageV1)

	s.remove(s.pods()[0], metav1.DeletePropagationBackground)
	s.untilItHas(set, "{.status.updatedReplicas}{.status.updatedNumberScheduled}", "1")
	w := s.update(set, s.deploy(app, imageGated)).says("2 of 3 pods")
	s.passProbes(1)
	w.warns("2 pods outdated")
	s.runs(imageV1, imageV1, imageGated)
}

func testBlockedByAnOldPod(s scene) {
	app := sceneApp{kind: "StatefulSet", spec: "replicas: 2"}
	old := s.running(app)
	broken := s.deploy(app, sandbox.ImageNotFound)
	s.update(old, broken, await.FailAfter(time.Second)).fails(await.ErrFailed, sandbox.ImageNotFound, "web-1")

	w := s.update(broken, s.deploy(app, imageV2), await.FailAfter(time.Millisecond))
	w.says("pod web-1 of an old revision is not ready, and blocks the rollout until you delete it")
	s.runs(imageV1, sandbox.ImageNotFound+" unready")
	s.remove(podNamed(s, "web-1"), metav1.DeletePropagationBackground)
	w.ready()
	s.runs(imageV2, imageV2)
}

func testDaemonRollout(s scene) {
	app := sceneApp{kind: "DaemonSet"}
	old := s.running(app)
	s.runs(imageV1, imageV1, imageV1)
	set := s.deploy(app, imageGated)
	w := s.update(old, set)
	s.passProbes(2)
	s.untilItHas(set, daemonCounts, "3 3 2")
	w.says("2 of 3 pods updated and available")
	s.passProbes(1)
	w.ready()
	s.runs(imageGated, imageGated, imageGated)

	s.update(set, s.deploy(app, sandbox.ImageNotFound), await.FailAfter(time.Second)).fails(await.ErrFailed, sandbox.ImageNotFound)
	s.runs(imageGated, imageGated, sandbox.ImageNotFound+" unready")
}

func testDaemonWithNoNode(s scene) {
	set := s.deploy(sceneApp{kind: "DaemonSet", pod: "nodeSelector: {example.com/rack: none}"}, imageV1)
	s.creation(set).warns("no node")
	s.has(set, "{.status.observedGeneration} {.status.desiredNumberScheduled}", "1 0")
}

// The pods that the rollout never reached stay, with the label of a template generation long past.
// With no probe, the verdict needs to see them as the awaited revision's.
func testDaemonRollback(s scene) {
	app := sceneApp{kind: "DaemonSet", noProbe: true}
	s.running(app)
	stuck := s.deploy(app, sandbox.ImageNotFound)
	s.untilItHas(stuck, daemonCounts, "3 1 2")

	s.update(stuck, s.deploy(app, imageV1)).ready()
	s.runs(imageV1, imageV1, imageV1)
	var generations []string
	for _, pod := range s.pods() {
		generations = append(generations, pod.GetLabels()["pod-template-generation"])
	}
	require.ElementsMatch(s, []string{"1", "1", "3"}, generations)
}

// Every DaemonSet sees a new node, so this test is not parallel.
func TestAwaitDaemonSetAndAFourthNode(t *testing.T) {
	app := sceneApp{kind: "DaemonSet", pod: "tolerations: [{operator: Exists}]"}
	elsewhere := func(s scene) func(*unstructured.Unstructured) bool {
		return func(pod *unstructured.Unstructured) bool { return s.show(pod, "{.spec.nodeName}") != s.namespace }
	}
	setReady := func(s scene, status string) {
		node := await.Ref{APIVersion: "v1", Kind: "Node", Name: s.namespace}.Object()
		s.edit(node, fmt.Sprintf("status: {conditions: [{type: Ready, status: %q}]}", status), "status")
	}

	t.Run("that joins during the wait", func(t *testing.T) {
		var knowsNodes atomic.Bool
		s := withResponseHook(newScene(t), func(r *http.Request, _ *http.Response) {
			if r.URL.Path == "/api/v1/nodes" && isWatch(r) {
				knowsNodes.Store(true)
			}
		})
		set := s.deploy(app, imageGated)
		w := s.creation(set)
		s.until("a watch of nodes", knowsNodes.Load)
		s.passProbes(1)
		w.says("1 of 3 pods")
		cluster.AddNode(t, s.namespace, nil)
		s.passProbes(1, elsewhere(s))
		w.says("2 of 4 pods")
		s.passProbes(1, elsewhere(s))
		w.warns("node " + s.namespace + ", which has just joined")
		s.has(set, "{.status.desiredNumberScheduled} {.status.numberReady}", "4 3")
	})

	t.Run("that is not ready and then unreachable", func(t *testing.T) {
		s := newScene(t)
		cluster.AddNode(t, s.namespace, nil)
		setReady(s, "False") // it may be waiting for this very DaemonSet
		set := s.deploy(app, imageGated)
		w := s.creation(set)
		s.passProbes(3, elsewhere(s))
		w.says("3 of 4 pods updated and available")
		setReady(s, "Unknown")
		w.warns("node " + s.namespace + ", which is unreachable")
		s.has(set, "{.status.desiredNumberScheduled} {.status.numberReady}", "4 3")
	})
}
