package fakeapi

import (
	"context"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/clock"
)

type watcher struct {
	server   *Server
	resource string
	matches  func(*unstructured.Unstructured) bool
	cancel   context.CancelFunc
	queue    []queued // guarded by the server's mutex
	offered  wake.Signal
	events   chan watch.Event
}

type queued struct {
	due   time.Time
	event watch.Event
}

func (w *watcher) Stop()                          { w.cancel() }
func (w *watcher) ResultChan() <-chan watch.Event { return w.events }

// Watch implements [dynamic.ResourceInterface].
func (c client) Watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	matches, err := c.admitSelection(ctx, "watch", options)
	if err != nil {
		return nil, err
	}
	s := c.server
	ctx, cancel := context.WithCancel(ctx)
	w := &watcher{server: s, resource: c.resource.Resource, matches: matches, cancel: cancel, offered: wake.NewSignal(), events: make(chan watch.Event)}

	s.mu.Lock()
	defer s.mu.Unlock()
	st := s.store(c.resource.GroupResource())
	from, _ := strconv.ParseUint(options.ResourceVersion, 10, 64)
	if from != 0 && from < s.compacted {
		w.matches = func(*unstructured.Unstructured) bool { return false }
		w.queue = []queued{{event: watch.Event{Type: watch.Error, Object: &apierrors.NewResourceExpired("too old resource version").ErrStatus}}}
	}
	for _, change := range st.history {
		if change.version > from {
			w.offer(change)
		}
	}
	st.watchers[w] = true
	go w.deliver(ctx, st)
	return w, nil
}

// offer needs the server's mutex.
func (w *watcher) offer(c change) {
	event := watch.Event{Type: watch.Modified}
	switch was, is := c.before != nil && w.matches(c.before), !c.deleted && w.matches(c.after); {
	case !was && !is:
		return
	case !was:
		event.Type = watch.Added
	case !is:
		event.Type = watch.Deleted
	}
	event.Object = stamped(c.after, w.server.madeAt[c.after.GetResourceVersion()])
	w.queue = append(w.queue, queued{w.server.Clock.Now().Add(w.server.lag[w.resource]), event})
	w.offered.Send()
}

func (w *watcher) deliver(ctx context.Context, st *store) {
	s := w.server
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(st.watchers, w)
		close(w.events)
	}()
	for {
		s.mu.Lock()
		batch := w.queue
		w.queue = nil
		s.mu.Unlock()
		for _, next := range batch {
			if clock.Sleep(ctx, s.Clock, s.Clock.Until(next.due)) != nil {
				return
			}
			select {
			case w.events <- next.event:
			case <-ctx.Done():
				return
			}
		}
		select {
		case <-w.offered:
		case <-ctx.Done():
			return
		}
	}
}
