// Package wire lists, watches and applies objects with less work than client-go's dynamic client: in protobuf, or
// in JSON that is decoded only as far as it is read.
package wire

import (
	"context"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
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

// Collection is a resource's objects in one namespace, or in all if that is empty.
type Collection struct {
	// Client asks for JSON, except for [Collection.Typed].
	Client    rest.Interface
	Resource  schema.GroupVersionResource
	Namespace string
}

func (c Collection) address(request *rest.Request) *rest.Request {
	return request.AbsPath(Path(c.Resource.GroupVersion())).NamespaceIfScoped(c.Namespace, c.Namespace != "").Resource(c.Resource.Resource)
}

func (c Collection) get(options metav1.ListOptions) *rest.Request {
	return c.address(c.Client.Get()).SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}

// openWatch is outside the host's rate limit, as client-go's own watches are.
func (c Collection) openWatch(ctx context.Context, options metav1.ListOptions, accept string) (io.ReadCloser, error) {
	options.Watch = true
	body, err := c.get(options).SetHeader("Accept", accept).Throttle(nil).Stream(ctx)
	if err != nil {
		return nil, err
	}
	return batched(ctx, body), nil
}

// Path returns the URL path of an API group version.
func Path(gv schema.GroupVersion) string {
	if gv.Group == "" {
		return "/api/" + gv.Version
	}
	return "/apis/" + gv.String()
}
