package kube

import (
	"context"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/internal/resources"
)

// Lister lists and watches one resource in one namespace. An object is an *unstructured.Unstructured if it
// comes from a host's own client. Otherwise it is a k8s.io/api type or a *lazy.Object, which the caller may modify.
type Lister interface {
	List(context.Context, metav1.ListOptions) ([]metav1.Object, metav1.ListMeta, error)
	// Watch returns events that the caller decodes on its own goroutine. They end with the context.
	Watch(context.Context, metav1.ListOptions) (watch.Decoder, error)
}

// Form says how much of a resource's objects is needed.
type Form struct {
	// Typed says that a k8s.io/api type will do, if package resources has one. That lacks the fields of newer clusters.
	Typed bool
	// FieldSets says that managedFields are needed whole. Otherwise their entries may lack fieldsV1.
	FieldSets bool
}

// Lister returns the cheapest way to get objects in that form. An empty namespace means all.
func (c *Cluster) Lister(resource schema.GroupVersionResource, namespace string, form Form) Lister {
	switch {
	case c.rest == nil:
		return hostLister{c.Dynamic.Resource(resource).Namespace(namespace), c}
	case form.Typed && resources.HasType(resource):
		return typedLister{collection{c.protobuf, resource, namespace}}
	}
	return lazyLister{collection{c.rest, resource, namespace}, form.FieldSets}
}

// collection is the address of a resource's objects.
type collection struct {
	client    rest.Interface
	resource  schema.GroupVersionResource
	namespace string
}

func (c collection) address(request *rest.Request) *rest.Request {
	return request.AbsPath(pathOf(c.resource.GroupVersion())).NamespaceIfScoped(c.namespace, c.namespace != "").Resource(c.resource.Resource)
}

func (c collection) get(options metav1.ListOptions) *rest.Request {
	return c.address(c.client.Get()).SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}

// openWatch is outside the host's rate limit, as client-go's own watches are.
func (c collection) openWatch(ctx context.Context, options metav1.ListOptions, accept string) (io.ReadCloser, error) {
	options.Watch = true
	body, err := c.get(options).SetHeader("Accept", accept).Throttle(nil).Stream(ctx)
	if err != nil {
		return nil, err
	}
	return batched(ctx, body), nil
}

func pathOf(gv schema.GroupVersion) string {
	if gv.Group == "" {
		return "/api/" + gv.Version
	}
	return "/apis/" + gv.String()
}
