package kube

import (
	"context"
	"io"
	"net/http"
	"path"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/json"
)

// quickWatches is a dynamic client whose watches parse each event once. The plain
// one parses it several times, which is a third of the cost of a large deploy.
type quickWatches struct {
	dynamic.Interface
	rest rest.Interface
}

func (q quickWatches) Resource(resource schema.GroupVersionResource) dynamic.NamespaceableResourceInterface {
	all := q.Interface.Resource(resource)
	return quickResource{ResourceInterface: all, all: all, rest: q.rest, resource: resource}
}

type quickResource struct {
	dynamic.ResourceInterface
	all       dynamic.NamespaceableResourceInterface
	rest      rest.Interface
	resource  schema.GroupVersionResource
	namespace string
}

func (r quickResource) Namespace(namespace string) dynamic.ResourceInterface {
	r.ResourceInterface, r.namespace = r.all.Namespace(namespace), namespace
	return r
}

func (r quickResource) Watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	return r.watch(ctx, options, runtime.ContentTypeJSON)
}

func (r quickResource) watch(ctx context.Context, options metav1.ListOptions, accept string) (watch.Interface, error) {
	options.Watch = true
	body, err := r.rest.Get().AbsPath(pathOf(r.resource.GroupVersion())).
		NamespaceIfScoped(r.namespace, r.namespace != "").Resource(r.resource.Resource).SetHeader("Accept", accept).
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion).Stream(ctx)
	if err != nil {
		return nil, err
	}
	events := eventDecoder{body, json.NewDecoderCaseSensitivePreserveInts(body)}
	reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")
	return watch.NewStreamWatcherWithLogger(logr.FromContextOrDiscard(ctx), events, reporter), nil
}

func pathOf(gv schema.GroupVersion) string {
	if gv.Group == "" {
		return path.Join("/api", gv.Version)
	}
	return path.Join("/apis", gv.Group, gv.Version)
}

type eventDecoder struct {
	body    io.Closer
	decoder json.Decoder
}

func (d eventDecoder) Decode() (watch.EventType, runtime.Object, error) {
	var event struct {
		Type   watch.EventType `json:"type"`
		Object map[string]any  `json:"object"`
	}
	if err := d.decoder.Decode(&event); err != nil {
		return "", nil, err
	}
	if event.Type == "" || event.Object == nil {
		return "", nil, apierrors.NewServiceUnavailable("the answer to a watch is not from a Kubernetes API server")
	}
	return event.Type, &unstructured.Unstructured{Object: event.Object}, nil
}

func (d eventDecoder) Close() { _ = d.body.Close() }
