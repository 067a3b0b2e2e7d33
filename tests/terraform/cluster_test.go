package terraform

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
)

var (
	configMaps   = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
	secrets      = schema.GroupVersionResource{Version: "v1", Resource: "secrets"}
	services     = schema.GroupVersionResource{Version: "v1", Resource: "services"}
	deployments  = schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}
	statefulSets = schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "statefulsets"}
	jobs         = schema.GroupVersionResource{Group: "batch", Version: "v1", Resource: "jobs"}
)

// stranger is the field manager of what the tests write themselves.
const stranger = "someone-else"

// get returns an object of the stack's namespace, or nil.
func (s *stack) get(resource schema.GroupVersionResource, name string) *unstructured.Unstructured {
	s.t.Helper()
	object, err := cluster.Dynamic.Resource(resource).Namespace(s.namespace).Get(s.t.Context(), name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	require.NoError(s.t, err)
	return object
}

// field returns a field of the object named app as text, or "" if either is absent.
func (s *stack) field(resource schema.GroupVersionResource, path string) string {
	s.t.Helper()
	if object := s.get(resource, "app"); object != nil {
		if value, found, _ := unstructured.NestedFieldNoCopy(object.Object, strings.Split(path, ".")...); found {
			return fmt.Sprint(value)
		}
	}
	return ""
}

// uid returns that of the object named app.
func (s *stack) uid(resource schema.GroupVersionResource) types.UID {
	s.t.Helper()
	object := s.get(resource, "app")
	require.NotNil(s.t, object, "%s/app does not exist", resource.Resource)
	return object.GetUID()
}

// image returns that of the first container of the workload named app.
func (s *stack) image(resource schema.GroupVersionResource) string {
	containers, _, _ := unstructured.NestedSlice(s.get(resource, "app").Object, "spec", "template", "spec", "containers")
	return containers[0].(map[string]any)["image"].(string)
}

func (s *stack) create(resource schema.GroupVersionResource, manifest string) {
	s.t.Helper()
	object := &unstructured.Unstructured{}
	require.NoError(s.t, yaml.Unmarshal([]byte(manifest), &object.Object))
	_, err := cluster.Dynamic.Resource(resource).Namespace(s.namespace).Create(s.t.Context(), object, metav1.CreateOptions{FieldManager: stranger})
	require.NoError(s.t, err)
}

func (s *stack) patch(resource schema.GroupVersionResource, name, patch string, subresource ...string) {
	s.t.Helper()
	_, err := cluster.Dynamic.Resource(resource).Namespace(s.namespace).
		Patch(s.t.Context(), name, types.MergePatchType, []byte(patch), metav1.PatchOptions{FieldManager: stranger}, subresource...)
	require.NoError(s.t, err)
}

func (s *stack) remove(resource schema.GroupVersionResource, name string) {
	s.t.Helper()
	require.NoError(s.t, cluster.Dynamic.Resource(resource).Namespace(s.namespace).Delete(s.t.Context(), name, metav1.DeleteOptions{}))
}

// pods describes the pods that are not terminating: each is its image if it is ready, and else its phase.
func (s *stack) pods() []string {
	s.t.Helper()
	list, err := cluster.Client.CoreV1().Pods(s.namespace).List(s.t.Context(), metav1.ListOptions{})
	require.NoError(s.t, err)
	var all []string
	for _, pod := range list.Items {
		state := string(pod.Status.Phase)
		for _, condition := range pod.Status.Conditions {
			if condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue {
				state = pod.Spec.Containers[0].Image
			}
		}
		if pod.DeletionTimestamp == nil {
			all = append(all, state)
		}
	}
	return all
}

// unblockPods gives the pods of a workload with held = true a node to run on.
func (s *stack) unblockPods() {
	patch := fmt.Appendf(nil, `{"metadata": {"labels": {%q: "open"}}}`, s.namespace)
	_, err := cluster.Client.CoreV1().Nodes().Patch(s.t.Context(), "node-1", types.MergePatchType, patch, metav1.PatchOptions{})
	require.NoError(s.t, err)
}

// until polls on the test's own goroutine, so that done may call require.
func (s *stack) until(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		require.True(s.t, time.Now().Before(deadline), "never saw that %s", what)
	}
}
