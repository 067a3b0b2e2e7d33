package kube

import (
	"context"
	"io"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kubeawait/kubeawait/internal/kube/transport"
	"github.com/kubeawait/kubeawait/internal/kube/wire"
	"github.com/kubeawait/kubeawait/internal/resources"
)

// Lister returns the cheapest way to get objects in that form. An empty namespace means all.
func (c *Cluster) Lister(resource schema.GroupVersionResource, namespace string, form wire.Form) wire.Lister {
	switch {
	case c.rest == nil:
		return hostLister{c.Dynamic.Resource(resource).Namespace(namespace), c}
	case form.Typed && resources.HasType(resource):
		return wire.Collection{Client: c.protobuf, Resource: resource, Namespace: namespace}.Typed()
	}
	return wire.Collection{Client: c.rest, Resource: resource, Namespace: namespace}.Lazy(form.FieldSets)
}

// MetadataLister returns the dynamic client's List for a resource, but one whose objects have only their
// kind and metadata. A host's own client gives whole objects. An empty namespace means all.
func (c *Cluster) MetadataLister(resource Resource, namespace string) func(context.Context, metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	if c.rest == nil {
		return c.Dynamic.Resource(resource.GroupVersionResource).Namespace(namespace).List
	}
	return func(ctx context.Context, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
		return c.collection(resource, namespace).ListMetadata(ctx, resource.Kind, options)
	}
}

// WatchMetadata opens a watch whose objects have only their metadata. It is not for a host's own clients.
func (c *Cluster) WatchMetadata(ctx context.Context, resource Resource, namespace string, options metav1.ListOptions) (watch.Decoder, error) {
	return c.collection(resource, namespace).WatchMetadata(ctx, options)
}

// Apply is one server-side apply.
type Apply struct {
	Resource        Resource
	Namespace, Name string
	Body            []byte
	Options         metav1.PatchOptions
	// MetadataOnly leaves the rest of the answer undecoded.
	MetadataOnly bool
}

// Apply sends it, once. It is not for a host's own clients.
func (c *Cluster) Apply(ctx context.Context, a Apply) (*unstructured.Unstructured, error) {
	return c.collection(a.Resource, a.Namespace).Apply(ctx, a.Name, a.Body, a.Options, a.MetadataOnly)
}

func (c *Cluster) collection(resource Resource, namespace string) wire.Collection {
	return wire.Collection{Client: transport.WritesOnce(c.rest), Resource: resource.GroupVersionResource, Namespace: namespace}
}

// PodLogs opens a container's log.
func (c *Cluster) PodLogs(ctx context.Context, namespace, pod string, options *corev1.PodLogOptions) (io.ReadCloser, error) {
	request := c.rest.Get().AbsPath("/api/v1/namespaces", namespace, "pods", pod, "log").
		SetHeader("Accept", "*/*").Param("container", options.Container)
	if options.Previous {
		request.Param("previous", "true")
	}
	if options.TailLines != nil {
		request.Param("tailLines", strconv.FormatInt(*options.TailLines, 10))
	}
	if options.LimitBytes != nil {
		request.Param("limitBytes", strconv.FormatInt(*options.LimitBytes, 10))
	}
	return request.Stream(ctx)
}
