package terraform

import (
	"fmt"
	"strings"
	"testing"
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

// A namespaceClient reads and edits a stack's objects in the cluster, without the host.
type namespaceClient struct {
	t         *testing.T
	namespace string
}

// get returns an object, or nil.
func (c namespaceClient) get(resource schema.GroupVersionResource, name string) *unstructured.Unstructured {
	c.t.Helper()
	object, err := cluster.Dynamic.Resource(resource).Namespace(c.namespace).Get(c.t.Context(), name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	require.NoError(c.t, err)
	return object
}

// field returns a field of the object named app as text, or "" if either is absent.
func (c namespaceClient) field(resource schema.GroupVersionResource, path string) string {
	c.t.Helper()
	object := c.get(resource, "app")
	if object != nil {
		if value, found, _ := unstructured.NestedFieldNoCopy(object.Object, strings.Split(path, ".")...); found {
			return fmt.Sprint(value)
		}
	}
	return ""
}

// uid returns that of the object named app.
func (c namespaceClient) uid(resource schema.GroupVersionResource) types.UID {
	c.t.Helper()
	object := c.get(resource, "app")
	require.NotNil(c.t, object, "%s/app does not exist", resource.Resource)
	return object.GetUID()
}

// image returns that of the first container of the workload named app.
func (c namespaceClient) image(resource schema.GroupVersionResource) string {
	containers, _, _ := unstructured.NestedSlice(c.get(resource, "app").Object, "spec", "template", "spec", "containers")
	return containers[0].(map[string]any)["image"].(string)
}

func (c namespaceClient) create(resource schema.GroupVersionResource, manifest string) {
	c.t.Helper()
	object := &unstructured.Unstructured{}
	require.NoError(c.t, yaml.Unmarshal([]byte(manifest), &object.Object))
	_, err := cluster.Dynamic.Resource(resource).Namespace(c.namespace).Create(c.t.Context(), object, metav1.CreateOptions{FieldManager: stranger})
	require.NoError(c.t, err)
}

func (c namespaceClient) patch(resource schema.GroupVersionResource, name, patch string, subresource ...string) {
	c.t.Helper()
	_, err := cluster.Dynamic.Resource(resource).Namespace(c.namespace).
		Patch(c.t.Context(), name, types.MergePatchType, []byte(patch), metav1.PatchOptions{FieldManager: stranger}, subresource...)
	require.NoError(c.t, err)
}

func (c namespaceClient) remove(resource schema.GroupVersionResource, name string) {
	c.t.Helper()
	require.NoError(c.t, cluster.Dynamic.Resource(resource).Namespace(c.namespace).Delete(c.t.Context(), name, metav1.DeleteOptions{}))
}

// pods describes the pods that are not terminating: each is its image if it is ready, and else its phase.
func (c namespaceClient) pods() []string {
	c.t.Helper()
	list, err := cluster.Client.CoreV1().Pods(c.namespace).List(c.t.Context(), metav1.ListOptions{})
	require.NoError(c.t, err)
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
func (c namespaceClient) unblockPods() {
	patch := fmt.Appendf(nil, `{"metadata": {"labels": {%q: "open"}}}`, c.namespace)
	_, err := cluster.Client.CoreV1().Nodes().Patch(c.t.Context(), "node-1", types.MergePatchType, patch, metav1.PatchOptions{})
	require.NoError(c.t, err)
}

// until polls on the test's own goroutine, so that done may call require.
func (s *stack) until(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		require.True(s.t, time.Now().Before(deadline), "never saw that %s", what)
	}
}
