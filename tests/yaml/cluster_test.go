package yaml

import (
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// What the cluster itself holds in a stack's namespace.

func (s *stack) pods() []corev1.Pod {
	list, err := cluster.Client.CoreV1().Pods(s.namespace).List(s.t.Context(), metav1.ListOptions{})
	require.NoError(s.t, err)
	return list.Items
}

// serving returns the image of each ready pod that is not on its way out.
func (s *stack) serving() (images []string) {
	for _, pod := range s.pods() {
		if pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		}) {
			images = append(images, pod.Spec.Containers[0].Image)
		}
	}
	return images
}

// serves requires, at this very moment, n ready pods of the image and no others.
func (s *stack) serves(image string, n int) {
	s.t.Helper()
	require.Equal(s.t, slices.Repeat([]string{image}, n), s.serving())
}

// webImage returns the image in the spec of the Deployment web.
func (s *stack) webImage() string {
	web, err := cluster.Client.AppsV1().Deployments(s.namespace).Get(s.t.Context(), "web", metav1.GetOptions{})
	require.NoError(s.t, err)
	return web.Spec.Template.Spec.Containers[0].Image
}

// configMaps returns the ConfigMaps by name, without the one that every namespace has.
func (s *stack) configMaps() map[string]corev1.ConfigMap {
	list, err := cluster.Client.CoreV1().ConfigMaps(s.namespace).List(s.t.Context(), metav1.ListOptions{FieldSelector: "metadata.name!=kube-root-ca.crt"})
	require.NoError(s.t, err)
	all := map[string]corev1.ConfigMap{}
	for _, item := range list.Items {
		all[item.Name] = item
	}
	return all
}

// unblockPods lets the pod that a scheduling gate holds back start.
func (s *stack) unblockPods() {
	s.until(func() bool {
		for _, pod := range s.pods() {
			if len(pod.Spec.SchedulingGates) > 0 && pod.DeletionTimestamp == nil {
				_, err := cluster.Client.CoreV1().Pods(s.namespace).Patch(s.t.Context(), pod.Name,
					types.MergePatchType, []byte(`{"spec": {"schedulingGates": null}}`), metav1.PatchOptions{})
				require.NoError(s.t, err)
				return true
			}
		}
		return false
	})
}

func (s *stack) until(done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(stepLimit); !done(); time.Sleep(100 * time.Millisecond) {
		require.True(s.t, time.Now().Before(deadline), "the cluster did not get there")
	}
}
