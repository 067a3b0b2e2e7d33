// Package provider is the core of a provider that makes its own writes and awaits them with kubeawait.
// It belongs to no plugin framework. docs/tasks/your-provider.md walks through it.
package provider

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

// Object is a manifest, or the state that the provider stores.
type Object = *unstructured.Unstructured

// Provider manages Deployments.
type Provider struct {
	writer dynamic.Interface
	waiter *await.Client
	// show puts text before the user.
	show func(string)
}

// New returns a Provider for a cluster.
func New(config *rest.Config, show func(string)) (*Provider, error) {
	writer, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	waiter, err := await.New(config)
	if err != nil {
		return nil, err
	}
	return &Provider{writer: writer, waiter: waiter, show: show}, nil
}

// Create returns the state to store. It does so beside an error too, if the object has been created.
func (p *Provider) Create(ctx context.Context, manifest Object) (Object, error) {
	if err := p.waiter.Validate(manifest); err != nil {
		return nil, err
	}
	created, err := p.api(manifest).Create(ctx, manifest, metav1.CreateOptions{})
	if err != nil {
		return nil, err
	}
	result, err := p.waiter.Creation(ctx, created, await.Sent(manifest), await.OnProgress(p.progress))
	return result.Object, p.explain(err)
}

// Update returns the state to store, or nil if that has not changed.
func (p *Provider) Update(ctx context.Context, manifest Object) (Object, error) {
	if err := p.waiter.Validate(manifest); err != nil {
		return nil, err
	}
	old, err := p.api(manifest).Get(ctx, manifest.GetName(), metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	updated, err := p.api(manifest).Update(ctx, manifest, metav1.UpdateOptions{})
	if err != nil {
		return nil, err
	}
	result, err := p.waiter.Update(ctx, updated, await.Previous(old), await.Sent(manifest), await.OnProgress(p.progress))
	return result.Object, p.explain(err)
}

// Read returns the live object, or nil if it has been deleted.
func (p *Provider) Read(ctx context.Context, state Object) (live Object, ready bool, _ error) {
	result, err := p.waiter.Read(ctx, state)
	if err != nil || result.State == awaiters.Missing || result.State == awaiters.Gone {
		return nil, false, err
	}
	return result.Object, result.Err() == nil, nil
}

// Delete returns once the Deployment and its pods are gone.
func (p *Provider) Delete(ctx context.Context, state Object) error {
	foreground := metav1.DeletePropagationForeground
	err := p.api(state).Delete(ctx, state.GetName(), metav1.DeleteOptions{PropagationPolicy: &foreground})
	if err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	_, err = p.waiter.Delete(ctx, state, await.OnProgress(p.progress))
	return p.explain(err)
}

func (p *Provider) progress(progress await.Progress) { p.show(progress.String()) }

// explain shows all that is known of a failure. The error that it returns is one line, and safe to store.
func (p *Provider) explain(err error) error {
	var failure *await.Error
	if errors.As(err, &failure) {
		p.show(failure.Explain())
	}
	return err
}

func (p *Provider) api(object Object) dynamic.ResourceInterface {
	deployments := schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}
	return p.writer.Resource(deployments).Namespace(object.GetNamespace())
}
