package watch

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
)

const (
	narrowReadTimeout = 15 * time.Second
	wideReadTimeout   = time.Minute
	// pageSize bounds the memory that a wide read needs at one time.
	pageSize = 500
	// maxEvents bounds a read of events, which only ever add detail.
	maxEvents = 4 * pageSize
)

// reading is the answer to one read.
type reading struct {
	objects  []metav1.Object
	position string
	byGet    bool
	err      error
}

// read returns the objects as they are now, never from the server's stale cache.
func (h *Hub) read(ctx context.Context, q Query, byGet bool) reading {
	var objects []metav1.Object
	var position string
	options, timeout := q.listOptions(), narrowReadTimeout
	if q.Key().narrowing == (narrowing{}) {
		options.Limit, timeout = pageSize, wideReadTimeout
	}
	err := h.cluster.Request(ctx, h.clock, timeout, func(ctx context.Context) error {
		keep := func(object metav1.Object) {
			h.times.estimate(object, h.clock.Now())
			objects = append(objects, q.convert(object))
		}
		if byGet {
			object, err := h.cluster.Dynamic.Resource(q.Resource).Namespace(q.Namespace).Get(ctx, q.Name, metav1.GetOptions{})
			if err == nil {
				position = object.GetResourceVersion()
				keep(object)
			} else if kube.IsAbsent(err) {
				return nil
			}
			return err
		}
		for {
			items, page, err := h.lister(q).List(ctx, options)
			if err != nil {
				return err
			}
			for _, item := range items {
				keep(item)
			}
			options.Continue = page.Continue
			if options.Continue == "" || q.Resource == resources.Events && len(objects) >= maxEvents {
				position = page.ResourceVersion
				return nil
			}
		}
	})
	if err != nil {
		return reading{err: err}
	}
	return reading{objects: objects, position: position, byGet: byGet}
}
