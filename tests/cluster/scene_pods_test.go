package cluster

import (
	"cmp"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// A sceneApp describes a workload. Its container has a readiness probe, so that no hold applies.
type sceneApp struct {
	kind      string
	name      string // by default "web"
	spec, pod string // further fields of the workload's and the pod's spec
	noProbe   bool
}

func (s scene) deploy(app sceneApp, image string) *unstructured.Unstructured {
	s.Helper()
	name, version, probe := cmp.Or(app.name, "web"), "apps/v1", "readinessProbe: {tcpSocket: {port: 80}}"
	selector := "{matchLabels: {app: " + name + "}}"
	if app.kind == "ReplicationController" {
		version, selector = "v1", "{app: "+name+"}"
	}
	if app.noProbe {
		probe = ""
	}
	return s.apply(`apiVersion: %s, kind: %s, metadata: {namespace: NS, name: %s}, spec: {selector: %s,
		template: {metadata: {labels: {app: %[3]s}}, spec: {containers: [{name: app, image: %[5]q, %s}], %s}}, %s}`,
		version, app.kind, name, selector, image, probe, app.pod, app.spec)
}

// running deploys a healthy workload, and returns it once it is ready.
func (s scene) running(app sceneApp) *unstructured.Unstructured {
	s.Helper()
	return s.creation(s.deploy(app, sandbox.ImageHealthy), await.StableFor(0)).ready().Object
}

// pods returns the namespace's pods that are not being deleted, by name.
func (s scene) pods() []*unstructured.Unstructured {
	s.Helper()
	list, err := resourceClient(podNamed(s, "")).List(s.ctx, metav1.ListOptions{})
	require.NoError(s, err)
	var pods []*unstructured.Unstructured
	for i := range list.Items {
		if list.Items[i].GetDeletionTimestamp() == nil {
			pods = append(pods, &list.Items[i])
		}
	}
	return pods
}

func podNamed(s scene, name string) *unstructured.Unstructured {
	return await.Ref{APIVersion: "v1", Kind: "Pod", Namespace: s.namespace, Name: name}.Object()
}

func podIsReady(s scene, pod *unstructured.Unstructured) bool {
	return s.show(pod, `{.status.conditions[?(@.type=="Ready")].status}`) == "True"
}

// runs requires that the namespace's pods have exactly these images. One that is not ready counts
// as its image with " unready" after it.
func (s scene) runs(images ...string) {
	s.Helper()
	var have []string
	for _, pod := range s.pods() {
		image := s.show(pod, "{.spec.containers[0].image}")
		if !podIsReady(s, pod) {
			image += " unready"
		}
		have = append(have, image)
	}
	require.ElementsMatch(s, images, have)
}

// passProbes acts as the kubelet for n pods of sandbox.ImageNeverReady, which a filter may
// choose. So a test, and not a race, decides when a rollout moves on.
func (s scene) passProbes(n int, only ...func(*unstructured.Unstructured) bool) {
	s.Helper()
	s.until("enough running pods to make ready", func() bool {
		for _, pod := range s.pods() {
			waiting := !podIsReady(s, pod) && s.show(pod, "{.status.phase} {.spec.containers[0].image}") == "Running "+sandbox.ImageNeverReady
			if n > 0 && waiting && (only == nil || only[0](pod)) {
				s.edit(pod, `status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "`+s.show(pod, "{.status.startTime}")+`"}]}`, "status")
				n--
			}
		}
		return n == 0
	})
}

// addFinalizer keeps an object in existence, though deleted, until removeFinalizer is called.
func addFinalizer(s scene, object *unstructured.Unstructured) (removeFinalizer func()) {
	s.Helper()
	s.edit(object, "metadata: {finalizers: [example.com/pin]}")
	return func() { s.edit(object, "metadata: {finalizers: null}") }
}
