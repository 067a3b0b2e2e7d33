package tracker

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/await/internal/object"
	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/retry"
)

// liveRead is the state of the reads that check the watch's cache against the object itself.
type liveRead struct {
	checked  string // the state of the cache that the last read has checked
	failures int    // in a row
	err      error
	retryAt  time.Time
	listed   time.Time // when a list was asked for, since the role allows no get
}

// ReadErr returns the error of the last live read, if that failed and is still needed.
func (t *Tracker) ReadErr() error { return t.liveRead.err }

// Observe moves the live object forward to what the watch has, but only to the written object, and never
// to a version older than the write: a shared cache that lags holds the old, perfectly healthy object.
// Where the cache leaves a doubt it reads the object, at most until ctx ends.
func (t *Tracker) Observe(ctx context.Context) Observation {
	view := t.stream.View()
	seen := t.observe(ctx, view)
	if !t.found && seen.Err == nil {
		verdict, next := t.awaitAppearance(view)
		seen.Absent, seen.Wake = &verdict, wake.First(seen.Wake, next)
	}
	seen.View = view
	return seen
}

func (t *Tracker) observe(ctx context.Context, view watch.View) Observation {
	if view.Synced {
		t.source.Cluster.MarkReached()
	}
	if view.Deleted != nil && t.found && view.Deleted.GetUID() == t.written.GetUID() {
		t.take(view.Deleted)
		return t.noteDeletion()
	}
	var cached metav1.Object
	if len(view.Objects) > 0 {
		cached = view.Objects[0]
	}
	if view.Err != nil {
		if seen, ended := t.checkFailure(ctx, view); ended {
			return seen
		}
	}
	if t.advance(view, cached) {
		t.liveRead.err = nil
		return Observation{}
	}
	return t.readLive(ctx, view, cached)
}

// checkFailure finds out whether a failed read of the watch ends the wait.
func (t *Tracker) checkFailure(ctx context.Context, view watch.View) (seen Observation, ended bool) {
	if !t.options.ByName && t.source.checkKindRemoved(ctx, t.written.GroupVersionKind(), view.Err) {
		return absent(awaiters.Gone, "its kind is no longer served"), true
	}
	t.noteAnswer(view.Err)
	mayRecover := view.Synced || apierrors.IsNotFound(view.Err) || t.mayRetry(view.Err)
	return Observation{Err: view.Err}, view.Refused || !mayRecover
}

// advance takes the cached object if it is a newer version of ours. It returns false if the cache leaves a doubt.
func (t *Tracker) advance(view watch.View, cached metav1.Object) (certain bool) {
	switch {
	case !view.Synced:
		return true
	case !t.found:
		return cached == nil // a cached one may be older than a write that we know nothing of
	case cached != nil && cached.GetUID() == t.written.GetUID():
		newer, comparable := watch.Older(t.live.GetResourceVersion(), cached.GetResourceVersion())
		same := cached.GetResourceVersion() == t.live.GetResourceVersion()
		if newer || same { // even the same version may have fields that a host's Go type dropped
			t.take(cached)
		}
		return comparable || same
	}
	// Our object is not in the cache. That is no surprise if the cache is behind the write, unless it was
	// listed after the write: then the write's version is from another cluster, or from before a restore.
	behind, _ := watch.Older(view.Position, t.live.GetResourceVersion())
	return behind && !view.Read.After(t.began)
}

// take makes a version from the watch the live object. Only now is it decoded.
func (t *Tracker) take(version metav1.Object) { t.live = watch.Whole(version, t.live) }

// readLive reads the object itself, once for each state of the cache.
func (t *Tracker) readLive(ctx context.Context, view watch.View, cached metav1.Object) Observation {
	read, now := &t.liveRead, t.source.Clock.Now()
	cache := "absent at " + view.Position + " " + view.Heard.String()
	if cached != nil {
		cache = string(cached.GetUID()) + " at " + cached.GetResourceVersion()
	}
	if read.checked == cache || now.Before(read.retryAt) {
		return Observation{Wake: wake.At(now, read.retryAt)}
	}
	live, err := t.source.get(ctx, t.at)
	if apierrors.IsForbidden(err) && !view.Polled { // the role may list, and a fresh list is as good
		read.listed = wake.First(read.listed, now)
		if !view.ReadSince(read.listed) {
			t.stream.RequestRead(read.listed)
			return Observation{}
		}
		live, err = nil, nil
		if cached != nil {
			live = watch.Whole(cached, t.live)
		}
	}
	if err != nil {
		read.failures++
		read.err, read.retryAt = err, t.source.Clock.Now().Add(retry.Delay(read.failures, err))
		return Observation{Wake: read.retryAt}
	}
	t.liveRead = liveRead{checked: cache}

	switch {
	case live != nil && !t.found:
		t.adopt(live)
		return Observation{Adopted: live}
	case live != nil && live.GetUID() == t.written.GetUID():
		t.live = object.Copy(live, t.options.ManagedFields)
	case t.found:
		t.replay(ctx)
		if t.options.NeedsLastState && ctx.Err() != nil { // how it ended is unknown, and not lost
			t.liveRead.err = context.Cause(ctx)
			return Observation{}
		}
		return t.noteDeletion()
	}
	return Observation{}
}
