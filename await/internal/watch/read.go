package watch

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
)

const (
	narrowReadTimeout = 15 * time.Second
	wideReadTimeout   = time.Minute
	// pageSize bounds the memory that a wide read needs at one time.
	pageSize = 1000
	// maxEvents bounds a read of events, which only ever add detail.
	maxEvents = 2 * pageSize
)

// read returns the objects as they are now, never from the server's stale cache.
func (h *Hub) read(ctx context.Context, q Query, byGet bool) (objects []metav1.Object, position string, err error) {
	options, timeout := q.listOptions(), narrowReadTimeout
	if q.Key().narrowing == (narrowing{}) {
		options.Limit, timeout = pageSize, wideReadTimeout
	}
	err = kube.Within(ctx, h.clock, timeout, func(ctx context.Context) error {
		client := h.client.Resource(q.Resource).Namespace(q.Namespace)
		keep := func(u unstructured.Unstructured) { // a copy, so that one object does not keep its page alive
			h.times.estimate(&u, h.clock.Now())
			objects = append(objects, q.convert(&u))
		}
		if byGet {
			object, err := client.Get(ctx, q.Name, metav1.GetOptions{})
			if err == nil {
				position = object.GetResourceVersion()
				keep(*object)
			} else if kube.IsAbsent(err) {
				return nil
			}
			return err
		}
		for {
			page, err := client.List(ctx, options)
			if err != nil {
				return err
			}
			for _, item := range page.Items {
				keep(item)
			}
			options.Continue = page.GetContinue()
			if options.Continue == "" || q.Resource == resources.Events && len(objects) >= maxEvents {
				position = page.GetResourceVersion()
				return nil
			}
		}
	})
	if err != nil {
		return nil, "", err
	}
	return objects, position, nil
}
