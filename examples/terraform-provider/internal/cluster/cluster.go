// Package cluster is the Kubernetes code that both example providers share.
package cluster

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubeawait/kubeawait/await"
)

// Cluster holds a provider's clients: one to write, one to await.
type Cluster struct {
	Deployments appsclient.DeploymentInterface
	Await       *await.Client
}

// Connect makes both clients from a kubeconfig file, without contacting the cluster.
func Connect(kubeconfig, namespace string) (Cluster, error) {
	file, err := clientcmd.LoadFromFile(kubeconfig)
	if err != nil {
		return Cluster{}, err
	}
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	if err != nil {
		return Cluster{}, err
	}
	apps, err := appsclient.NewForConfig(config)
	if err != nil {
		return Cluster{}, err
	}
	awaiter, err := await.New(config)
	return Cluster{Deployments: apps.Deployments(namespace), Await: awaiter}, err
}

// Replace writes over a Deployment. It also returns the one before, for await.Previous.
func (c Cluster) Replace(ctx context.Context, wanted *appsv1.Deployment) (old, updated *appsv1.Deployment, err error) {
	old, err = c.Deployments.Get(ctx, wanted.Name, metav1.GetOptions{})
	if err != nil {
		return nil, nil, err
	}
	updated, err = c.Deployments.Update(ctx, wanted, metav1.UpdateOptions{})
	return old, updated, err
}

// Remove asks for a Deployment and its pods to be deleted, and returns it as it was.
func (c Cluster) Remove(ctx context.Context, name string) (*appsv1.Deployment, error) {
	live, err := c.Deployments.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	policy := metav1.DeletePropagationForeground
	return live, c.Deployments.Delete(ctx, name, metav1.DeleteOptions{PropagationPolicy: &policy})
}

// Deployment returns a Deployment of one pod.
func Deployment(name, image string) *appsv1.Deployment {
	labels := map[string]string{"app": name}
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: image}}},
			},
		},
	}
}
