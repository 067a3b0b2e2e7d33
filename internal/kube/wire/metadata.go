package wire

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
func (c Collection) WatchMetadata(ctx context.Context, options metav1.ListOptions) (watch.Decoder, error) {
	return lazyLister{Collection: c}.watch(ctx, options, metadataEvents)
}

// ListMetadata is the dynamic client's List, but its objects have only their metadata and the given kind.
func (c Collection) ListMetadata(ctx context.Context, kind string, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	result := c.get(options).SetHeader("Accept", metadataList).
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
		list.Items[i].SetGroupVersionKind(c.Resource.GroupVersion().WithKind(kind))
	}
	return list, nil
}
