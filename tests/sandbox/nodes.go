package sandbox

import (
	"context"
	"fmt"
	"maps"
	"runtime"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Nodes is how many nodes a new cluster has.
const Nodes = 3

// startNodes registers the nodes and runs a pod, which shows that every component works.
func (c *Cluster) startNodes(ctx context.Context) error {
	for i := 1; i <= Nodes; i++ {
		if err := c.createNode(ctx, fmt.Sprint("node-", i), nil); err != nil {
			return err
		}
	}
	for _, namespace := range []string{metav1.NamespaceDefault, metav1.NamespaceSystem} {
		if err := c.untilUsable(ctx, namespace); err != nil {
			return err
		}
	}

	pods := c.Client.CoreV1().Pods(metav1.NamespaceSystem)
	pod, err := pods.Create(ctx, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "first"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: ImageHealthy}}},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	err = c.until(ctx, "a first pod to run", func(ctx context.Context) error {
		live, err := pods.Get(ctx, pod.Name, metav1.GetOptions{})
		if err == nil && live.Status.Phase != corev1.PodRunning {
			err = fmt.Errorf("it is %s", live.Status.Phase)
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := pods.Delete(ctx, pod.Name, *metav1.NewDeleteOptions(0)); err != nil {
		return err
	}
	return c.until(ctx, "kwok to serve logs", listening(c.ports.kubelet))
}

// untilUsable waits for the service account without which a namespace admits no pod.
func (c *Cluster) untilUsable(ctx context.Context, namespace string) error {
	return c.until(ctx, "the default service account of "+namespace, func(ctx context.Context) error {
		_, err := c.Client.CoreV1().ServiceAccounts(namespace).Get(ctx, "default", metav1.GetOptions{})
		return err
	})
}

// createNode registers a node that is ready from the start.
func (c *Cluster) createNode(ctx context.Context, name string, labels map[string]string) error {
	all := map[string]string{corev1.LabelHostname: name, corev1.LabelOSStable: "linux", corev1.LabelArchStable: runtime.GOARCH}
	maps.Copy(all, labels)
	capacity := corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("64"),
		corev1.ResourceMemory: resource.MustParse("256Gi"),
		corev1.ResourcePods:   resource.MustParse("10000"),
	}
	now := metav1.Now()
	_, err := c.Client.CoreV1().Nodes().Create(ctx, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: all},
		Status: corev1.NodeStatus{
			Capacity:        capacity,
			Allocatable:     capacity,
			Addresses:       []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: loopback}},
			DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: int32(c.ports.kubelet)}},
			Conditions: []corev1.NodeCondition{{
				Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady",
				LastHeartbeatTime: now, LastTransitionTime: now,
			}},
		},
	}, metav1.CreateOptions{})
	return err
}
