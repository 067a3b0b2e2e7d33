package await

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await/internal/object"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/retry"
)

const (
	// replayTimeout bounds the search for the last state of a Job that is gone.
	replayTimeout = 20 * time.Second
	// successorGrace is how long For waits for a deleted object to be made again.
	successorGrace = 15 * time.Second
)

// gateState is what the gate remembers between looks.
type gateState struct {
	checked  string // the view that a live read has already settled
	failures int    // of live reads, in a row
	err      error
	retryAt  time.Time
	doubted  time.Time // when a read of the stream was asked for in place of a live read
}

// observe is the first half of the gate: it moves w.live forward, but only to the
// written object (clause 1), and never to a version older than the write (clause 2).
// A shared cache that lags holds the old, perfectly healthy object.
//
// It returns true, with an ending, if there is nothing for a rule to judge.
func (w *wait) observe(ctx context.Context) (ending, bool) {
	view := w.object.View()
	if view.Synced {
		kube.ClusterOf(w.client).MarkReached()
	}
	if view.Polled {
		w.warn("no right to watch " + w.resource.Resource + ": polling instead")
	}
	if last, ok := view.Deleted.(*unstructured.Unstructured); ok && w.found && last.GetUID() == w.written.GetUID() {
		w.live = last
		return w.deleted(), true
	}
	if view.Err != nil {
		if w.op != following && w.kindRemoved(ctx, view.Err) {
			return w.gone("its kind is no longer served"), true
		}
		if !w.worthAnotherTry(view.Err) && !view.Synced && !apierrors.IsNotFound(view.Err) || view.Refused {
			return w.interrupted(ctx, view.Err), true
		}
	}

	var cached *unstructured.Unstructured
	if len(view.Objects) > 0 {
		cached, _ = view.Objects[0].(*unstructured.Unstructured)
	}
	if !w.needsLiveRead(view, cached) {
		w.gate.err = nil // a failed read no longer matters
	} else if end, stopped := w.readLive(ctx, view, cached); stopped {
		return end, true
	}
	if !w.found && !view.Synced {
		return ending{verdict: awaiters.Verdict{State: awaiters.Unobserved, Message: "looking for it"}}, true
	}
	if !w.found {
		return w.missing(), true
	}
	return ending{}, false
}

// missing is the ending, for now, of a For whose object is not there.
func (w *wait) missing() ending {
	v := awaiters.Verdict{State: awaiters.Missing, Message: "it does not exist yet", Wanted: "it to exist"}
	if w.lost.IsZero() {
		return ending{verdict: v}
	}
	now, due := w.client.clock.Now(), w.lost.Add(successorGrace)
	w.timers.wakeAt(now, due)
	if !now.Before(due) && w.confirmed(awaiters.Gone, now, w.allReadSince) {
		return w.gone("nothing has taken its place")
	}
	v.Message = "it was deleted"
	return ending{verdict: v}
}

// needsLiveRead takes what it can from the cache, and reports whether the rest is in doubt.
func (w *wait) needsLiveRead(view watch.View, cached *unstructured.Unstructured) bool {
	switch {
	case !view.Synced:
		return false
	case !w.found:
		return cached != nil // the cache may lag behind a write that we know nothing of
	case cached != nil && cached.GetUID() == w.written.GetUID():
		newer, known := watch.Older(w.live.GetResourceVersion(), cached.GetResourceVersion())
		if newer || cached.GetResourceVersion() == w.live.GetResourceVersion() { // a host's Go type drops fields that it does not know
			w.live = cached
		}
		return !known && cached.GetResourceVersion() != w.live.GetResourceVersion()
	}
	behind, _ := watch.Older(view.Position, w.live.GetResourceVersion())
	return !behind || view.Read.After(w.began) // then the version is from another cluster, or a restored one
}

// readLive settles a doubt about the cache with a read of the object itself.
func (w *wait) readLive(ctx context.Context, view watch.View, cached *unstructured.Unstructured) (ending, bool) {
	doubt := "absent at " + view.Position + " " + view.Heard.String()
	if cached != nil {
		doubt = string(cached.GetUID()) + " at " + cached.GetResourceVersion()
	}
	now := w.client.clock.Now()
	if w.gate.checked == doubt || now.Before(w.gate.retryAt) {
		w.timers.wakeAt(now, w.gate.retryAt)
		return ending{}, false
	}
	ctx, cancel := w.untilDeadline(ctx)
	defer cancel()
	live, err := w.get(ctx)
	if apierrors.IsForbidden(err) && !view.Polled { // the role may list and watch, which is as good once it has caught up
		if w.gate.doubted.IsZero() {
			w.gate.doubted = now
		}
		if !w.object.ReadSince(w.gate.doubted) {
			return ending{}, false
		}
		live, err = cached, nil
	}
	if w.gate.err = err; err != nil {
		w.gate.failures++
		w.gate.retryAt = w.client.clock.Now().Add(retry.Delay(w.gate.failures, err))
		w.timers.wakeAt(now, w.gate.retryAt)
		return ending{}, false
	}
	w.gate = gateState{checked: doubt}

	switch {
	case live != nil && w.found && live.GetUID() == w.written.GetUID():
		w.live = object.Copy(live)
	case w.found:
		w.replay(ctx)
		return w.deleted(), true
	case live != nil:
		if err := w.adopt(live); err != nil {
			return ending{reason: ErrInvalid, cause: err}, true
		}
	}
	return ending{}, false
}

// replay recovers the outcome of a Job that finished and was removed by its TTL
// while we were not looking.
func (w *wait) replay(ctx context.Context) {
	if !w.awaiter.Finite || w.op == deletion {
		return
	}
	ctx, cancel := clock.WithTimeout(ctx, w.client.clock, replayTimeout)
	defer cancel()
	if last, ok := w.client.hub.Replay(ctx, w.query(), w.live).(*unstructured.Unstructured); ok {
		w.live = last
	}
}

// deleted is the ending for an object whose UID no longer exists.
func (w *wait) deleted() ending {
	if w.awaiter.Finite && w.op != deletion {
		if end, _ := w.assess(); end.verdict.State == awaiters.Ready || end.verdict.State == awaiters.Failed {
			return end
		}
	}
	if w.op == following {
		w.found, w.gate.checked, w.lost = false, "", time.Time{}
		if w.written.GetDeletionTimestamp() == nil { // else it was on its way out before we came
			w.lost = w.client.clock.Now()
		}
		w.timers.alarm = w.client.clock.Now() // its successor may be in the cache already
		return w.missing()
	}
	return w.gone("it no longer exists")
}

func (w *wait) gone(message string) ending {
	if w.op == deletion {
		return ending{verdict: awaiters.Verdict{State: awaiters.Gone, Message: "gone"}}
	}
	return ending{reason: ErrGone, verdict: awaiters.Verdict{State: awaiters.Gone, Message: message}}
}

func (w *wait) query() watch.Query {
	return watch.Query{Resource: w.resource.GroupVersionResource, Selection: awaiters.Selection{Namespace: w.ref.Namespace, Name: w.ref.Name}}
}
