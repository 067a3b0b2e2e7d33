package kube

import (
	"context"
	"net/http"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/internal/resources"
)

// codecs know only the types that rules read. client-go's scheme would link every API group into the host.
var codecs = sync.OnceValue(func() runtime.NegotiatedSerializer {
	return serializer.NewCodecFactory(resources.Scheme()).WithoutConversion()
})

// protobufClient asks for protobuf, and decodes whichever format the answer is in.
func protobufClient(config rest.Config, transport *http.Client) (*rest.RESTClient, error) {
	config.ContentType, config.AcceptContentTypes = runtime.ContentTypeProtobuf, runtime.ContentTypeProtobuf+","+runtime.ContentTypeJSON
	config.NegotiatedSerializer = codecs()
	return rest.UnversionedRESTClientForConfigAndClient(&config, transport)
}

type typedLister struct{ collection }

func (l typedLister) List(ctx context.Context, options metav1.ListOptions) (objects []metav1.Object, _ metav1.ListMeta, _ error) {
	var format string
	result, list := l.get(options).Do(ctx).ContentType(&format), resources.NewList(l.resource)
	if format != runtime.ContentTypeProtobuf {
		return lazyLister{}.items(result)
	}
	if err := result.Into(list); err != nil {
		return nil, metav1.ListMeta{}, err
	}
	err := meta.EachListItemWithAlloc(list, func(item runtime.Object) error { // so that one object does not keep its page alive
		objects = append(objects, item.(metav1.Object))
		return nil
	})
	return objects, metav1.ListMeta{ResourceVersion: list.GetResourceVersion(), Continue: list.GetContinue()}, err
}

func (l typedLister) Watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	options.Watch = true
	return l.get(options).Watch(ctx)
}
