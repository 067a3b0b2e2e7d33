package kube

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
)

// These ask for the metadata alone, or for whole objects from a server that cannot give that.
const (
	metadataList   = runtime.ContentTypeJSON + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1," + runtime.ContentTypeJSON
	metadataEvents = runtime.ContentTypeJSON + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1," + runtime.ContentTypeJSON
)

// WatchMetadata opens a watch whose objects have only their metadata.
func (c *Cluster) WatchMetadata(ctx context.Context, resource Resource, namespace string, options metav1.ListOptions) (watch.Decoder, error) {
	return lazyLister{collection: collection{c.rest, resource.GroupVersionResource, namespace}}.watch(ctx, options, metadataEvents)
}

// MetadataLister returns the dynamic client's List for a resource, but one whose objects
// have only their kind and metadata. An empty namespace means all.
func (c *Cluster) MetadataLister(resource Resource, namespace string) func(context.Context, metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	return func(ctx context.Context, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
		result := collection{c.rest, resource.GroupVersionResource, namespace}.get(options).SetHeader("Accept", metadataList).
			WarningHandler(rest.NoWarnings{}). // about a deprecated kind, which the user did not ask for
			Do(ctx)
		if err := result.Error(); err != nil {
			return nil, err
		}
		body, _ := result.Raw()
		list := &unstructured.UnstructuredList{}
		if err := list.UnmarshalJSON(body); err != nil {
			return nil, err
		}
		for i := range list.Items {
			list.Items[i].SetGroupVersionKind(resource.GroupVersion().WithKind(resource.Kind))
		}
		return list, nil
	}
}
