package kube

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	"github.com/kubeawait/kubeawait/internal/attempt"
)

// unlessDone makes an attempt, unless ctx has ended already.
func unlessDone[T any](ctx context.Context, call func() (T, error), discard func(T)) (none T, _ error) {
	if ctx.Err() != nil {
		return none, context.Cause(ctx)
	}
	return attempt.Start(call).Result(ctx, discard)
}

// abandoningClient is a host's own client, whose requests for a wait return when their context ends.
type abandoningClient struct{ dynamic.Interface }

func (c abandoningClient) Resource(resource schema.GroupVersionResource) dynamic.NamespaceableResourceInterface {
	all := c.Interface.Resource(resource)
	return abandoningResource{all, all}
}

type abandoningResource struct {
	dynamic.ResourceInterface
	all dynamic.NamespaceableResourceInterface
}

func (r abandoningResource) Namespace(namespace string) dynamic.ResourceInterface {
	return abandoningResource{r.all.Namespace(namespace), r.all}
}

func (r abandoningResource) Get(ctx context.Context, name string, options metav1.GetOptions, sub ...string) (*unstructured.Unstructured, error) {
	return unlessDone(ctx, func() (*unstructured.Unstructured, error) { return r.ResourceInterface.Get(ctx, name, options, sub...) }, nil)
}

func (r abandoningResource) Create(ctx context.Context, u *unstructured.Unstructured, options metav1.CreateOptions, sub ...string) (*unstructured.Unstructured, error) {
	return unlessDone(ctx, func() (*unstructured.Unstructured, error) { return r.ResourceInterface.Create(ctx, u, options, sub...) }, nil)
}

func (r abandoningResource) List(ctx context.Context, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	return unlessDone(ctx, func() (*unstructured.UnstructuredList, error) { return r.ResourceInterface.List(ctx, options) }, nil)
}

func (r abandoningResource) Watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	return unlessDone(ctx, func() (watch.Interface, error) { return r.ResourceInterface.Watch(ctx, options) }, watch.Interface.Stop)
}
