package kube

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	"github.com/kubeawait/kubeawait/clock"
)

// attempt is a call that runs on a goroutine of its own, since it may ignore its context.
type attempt[T any] struct {
	done chan struct{}
	// These are set once done is closed.
	value T
	err   error
	ended time.Time
}

func start[T any](call func() (T, error)) *attempt[T] {
	try := &attempt[T]{done: make(chan struct{})}
	go func() {
		defer close(try.done)
		try.value, try.err = call()
		try.ended = clock.Real().Now()
	}()
	return try
}

func (try *attempt[T]) hasEnded() bool {
	select {
	case <-try.done:
		return true
	default:
		return false
	}
}

// endsBefore blocks until the attempt or ctx has ended, and reports whether the attempt has.
func (try *attempt[T]) endsBefore(ctx context.Context) bool {
	select {
	case <-try.done:
	case <-ctx.Done():
	}
	return try.hasEnded()
}

// result returns the call's, or ctx's error if that ends first. discard, unless nil, then gets a value that comes later.
func (try *attempt[T]) result(ctx context.Context, discard func(T)) (none T, _ error) {
	if try.endsBefore(ctx) {
		return try.value, try.err
	}
	if discard != nil {
		go func() {
			<-try.done
			if try.err == nil {
				discard(try.value)
			}
		}()
	}
	return none, context.Cause(ctx)
}

// unlessDone makes an attempt, unless ctx has ended already.
func unlessDone[T any](ctx context.Context, call func() (T, error), discard func(T)) (none T, _ error) {
	if ctx.Err() != nil {
		return none, context.Cause(ctx)
	}
	return start(call).result(ctx, discard)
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
