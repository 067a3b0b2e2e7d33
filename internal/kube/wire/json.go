package wire

import (
	"context"
	"io"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/internal/lazy"
)

// Lazy lists and watches in JSON, which alone keeps the fields that our client-go does not know. See [Form] for fieldSets.
func (c Collection) Lazy(fieldSets bool) Lister { return lazyLister{c, fieldSets} }

type lazyLister struct {
	Collection
	fieldSets bool
}

func (l lazyLister) List(ctx context.Context, options metav1.ListOptions) ([]metav1.Object, metav1.ListMeta, error) {
	return l.items(l.get(options).SetHeader("Accept", runtime.ContentTypeJSON).Do(ctx))
}

func (l lazyLister) items(result rest.Result) (objects []metav1.Object, _ metav1.ListMeta, _ error) {
	if err := result.Error(); err != nil {
		return nil, metav1.ListMeta{}, err
	}
	body, _ := result.Raw()
	items, list, err := lazy.List(body, l.fieldSets)
	if err != nil {
		return nil, list, apierrors.NewServiceUnavailable(err.Error())
	}
	for _, item := range items {
		objects = append(objects, item)
	}
	return objects, list, nil
}

func (l lazyLister) Watch(ctx context.Context, options metav1.ListOptions) (watch.Decoder, error) {
	return l.watch(ctx, options, runtime.ContentTypeJSON)
}

func (l lazyLister) watch(ctx context.Context, options metav1.ListOptions, accept string) (watch.Decoder, error) {
	body, err := l.openWatch(ctx, options, accept)
	if err != nil {
		return nil, err
	}
	return jsonEvents{body, lazy.NewEvents(body, l.fieldSets)}, nil
}

type jsonEvents struct {
	body   io.Closer
	events lazy.Events
}

func (d jsonEvents) Decode() (watch.EventType, runtime.Object, error) {
	kind, object, err := d.events.Next()
	switch {
	case err != nil:
		return "", nil, err
	case kind == watch.Error:
		return kind, object.Decode(nil), nil // a Status
	}
	return kind, object, nil
}

func (d jsonEvents) Close() { _ = d.body.Close() }
