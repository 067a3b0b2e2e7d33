package wire

import (
	"bytes"
	"context"
	"net/http"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/internal/kube/transport"
	"github.com/kubeawait/kubeawait/internal/lazy"
	"github.com/kubeawait/kubeawait/internal/resources"
)

const (
	protobufOrJSON = runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON
	// protobufMagic begins each object.
	protobufMagic = "k8s\x00"
)

// codecs know only the types that rules read. client-go's scheme would link every API group into the host.
var codecs = sync.OnceValue(func() runtime.NegotiatedSerializer {
	return serializer.NewCodecFactory(resources.Scheme()).WithoutConversion()
})

// ProtobufClient asks for protobuf, and decodes whichever format the answer is in.
func ProtobufClient(config rest.Config, client *http.Client) (*rest.RESTClient, error) {
	config.ContentType, config.AcceptContentTypes = runtime.ContentTypeProtobuf, protobufOrJSON
	config.NegotiatedSerializer = codecs()
	return rest.UnversionedRESTClientForConfigAndClient(&config, client)
}

// Typed lists and watches a resource that has a Go type in package resources. The Client must be a [ProtobufClient].
func (c Collection) Typed() Lister { return typedLister{c} }

type typedLister struct{ Collection }

func (l typedLister) List(ctx context.Context, options metav1.ListOptions) (objects []metav1.Object, _ metav1.ListMeta, _ error) {
	var format string
	result, list := l.get(options).Do(ctx).ContentType(&format), resources.NewList(l.Resource)
	if format != runtime.ContentTypeProtobuf {
		return lazyLister{}.items(result)
	}
	if err := result.Into(list); err != nil {
		return nil, metav1.ListMeta{}, err
	}
	err := meta.EachListItemWithAlloc(list, func(item runtime.Object) error { // so that one object does not keep its page alive
		item.GetObjectKind().SetGroupVersionKind(resources.KindOf(l.Resource))
		objects = append(objects, item.(metav1.Object))
		return nil
	})
	return objects, metav1.ListMeta{ResourceVersion: list.GetResourceVersion(), Continue: list.GetContinue()}, err
}

func (l typedLister) Watch(ctx context.Context, options metav1.ListOptions) (watch.Decoder, error) {
	ctx, isProtobuf := transport.NoteFormat(ctx)
	body, err := l.openWatch(ctx, options, protobufOrJSON)
	if err != nil {
		return nil, err
	}
	if !isProtobuf() {
		return jsonEvents{body, lazy.NewEvents(body, false)}, nil
	}
	events := &protobufEvents{resource: l.Resource}
	events.frames = streaming.NewDecoder(protobuf.LengthDelimitedFramer.NewFrameReader(body), envelopes{events})
	return events, nil
}

// protobufEvents decodes a watch. Unlike client-go's decoder it reuses the two envelopes
// around each object, whose copies would take as much memory as the object.
type protobufEvents struct {
	resource schema.GroupVersionResource
	frames   streaming.Decoder
	event    metav1.WatchEvent
	envelope runtime.Unknown
}

func (p *protobufEvents) Decode() (watch.EventType, runtime.Object, error) {
	if _, _, err := p.frames.Decode(nil, nil); err != nil {
		return "", nil, err
	}
	object := resources.New(p.resource).(runtime.Object)
	if p.event.Type == string(watch.Error) {
		object = &metav1.Status{}
	}
	return watch.EventType(p.event.Type), object, object.(resources.Message).Unmarshal(p.envelope.Raw)
}

func (p *protobufEvents) Close() { _ = p.frames.Close() }

// envelopes is a [runtime.Decoder] that opens one frame.
type envelopes struct{ *protobufEvents }

func (e envelopes) Decode(frame []byte, _ *schema.GroupVersionKind, _ runtime.Object) (runtime.Object, *schema.GroupVersionKind, error) {
	e.event.Type, e.event.Object.Raw, e.envelope.Raw = "", e.event.Object.Raw[:0], e.envelope.Raw[:0]
	if err := e.event.Unmarshal(frame); err != nil {
		return nil, nil, err
	}
	wrapped, found := bytes.CutPrefix(e.event.Object.Raw, []byte(protobufMagic))
	if !found {
		return nil, nil, lazy.ErrMalformed
	}
	return nil, nil, e.envelope.Unmarshal(wrapped)
}
