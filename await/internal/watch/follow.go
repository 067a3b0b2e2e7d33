package watch

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	apiwatch "k8s.io/apimachinery/pkg/watch"

	"github.com/kubeawait/kubeawait/internal/kube/wire"
)

// A watch that ends sooner than this, with no event, counts as failed.
const briefWatch = time.Second

// startWatch follows the stream on a goroutine of its own, so that a request that
// hangs cannot keep the stream from noticing the silence.
func (s *stream) startWatch(ctx context.Context) {
	ctx, s.stopWatch = context.WithCancel(ctx)
	position, began := s.position, s.hub.clock.Now()
	go func() {
		events := 0
		opened, err := s.hub.follow(ctx, s.query, s.query.watchOptions(position), func(kind apiwatch.EventType, object metav1.Object) bool {
			events++
			made := s.hub.times.estimate(object, s.hub.clock.Now())
			s.deliver(ctx, kind, s.query.convert(object), made)
			return true
		})
		s.hub.mu.Lock()
		defer s.hub.mu.Unlock()
		if ctx.Err() == nil {
			if opened {
				s.access = mayWatch
			}
			s.watchEnded(err, events > 0 || s.hub.clock.Since(began) >= briefWatch)
		}
	}()
}

func (s *stream) endWatch() {
	if s.stopWatch != nil {
		s.stopWatch()
		s.stopWatch = nil
	}
}

func (s *stream) watchEnded(err error, worked bool) {
	s.hub.log.V(4).Info("watch ended", "resource", s.query.Resource.Resource, "namespace", s.query.Namespace, "error", err)
	s.endWatch()
	defer s.woken.Send()
	if notAllowed(err) && s.access == untried {
		s.access = mayOnlyList
		s.signalAll()
		return
	}
	if worked {
		s.watches.failures = 0
	}
	if err != nil || !worked {
		s.watches.fail(s.hub.clock.Now(), err)
	}
	if expired(err) || s.watches.failures >= watchFailuresBeforeRead {
		s.phase = relisting
	}
}

func (s *stream) deliver(ctx context.Context, kind apiwatch.EventType, object metav1.Object, made time.Time) {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	s.delivered = true
	if kind == apiwatch.Deleted {
		s.eachMatching(termsOf(object), func(sub *Subscription) {
			if sub.query.Name != "" {
				sub.deleted = object
				sub.signal()
			}
		})
	}
	if overtaken, _ := Older(object.GetResourceVersion(), s.position); overtaken {
		return // a list has already returned this change
	}
	s.position, s.heard, s.err = object.GetResourceVersion(), s.hub.clock.Now(), nil
	if made.After(s.complete) {
		for _, sub := range s.listeners {
			sub.signal()
		}
		s.complete, s.listeners = made, nil
	}
	switch kind {
	case apiwatch.Added, apiwatch.Modified:
		s.put(object)
	case apiwatch.Deleted:
		s.drop(keyOf(object))
	}
}

// follow runs one watch request until it ends or visit returns false.
func (h *Hub) follow(ctx context.Context, q Query, options metav1.ListOptions, visit func(apiwatch.EventType, metav1.Object) bool) (opened bool, err error) {
	events, err := h.lister(q).Watch(wire.InBatches(ctx, h.IsCrowded), options)
	if err != nil {
		return false, err
	}
	defer events.Close()
	for {
		kind, sent, err := events.Decode()
		object, ok := sent.(metav1.Object)
		switch {
		case ctx.Err() != nil:
			return true, context.Cause(ctx)
		case utilnet.IsProbableEOF(err):
			return true, nil
		case err != nil:
			return true, err
		case !ok || kind == apiwatch.Error:
			return true, apierrors.FromObject(sent)
		case !visit(kind, object):
			return true, nil
		}
	}
}

func expired(err error) bool { return apierrors.IsResourceExpired(err) || apierrors.IsGone(err) }
