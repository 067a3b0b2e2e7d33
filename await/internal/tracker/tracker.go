package tracker

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await/internal/object"
	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/retry"
)

// Tracker follows one object. One goroutine at a time may use it.
type Tracker struct {
	source  *Source
	options Options
	began   time.Time
	at      Location
	stream  *watch.Subscription

	// live only ever moves forward from written.
	written, live *unstructured.Unstructured
	// found is false while an object that is followed by name does not exist.
	found     bool
	liveRead  liveRead
	successor successor
}

// Track returns a Tracker for a write's response, which it keeps. It makes no request.
func (s *Source) Track(written *unstructured.Unstructured, options Options) *Tracker {
	return &Tracker{source: s, options: options, began: s.Clock.Now(), written: written, live: written, found: !options.ByName}
}

// Objects returns the write, or what stands in for it, and the newest version seen. Never modify them.
func (t *Tracker) Objects() (written, live *unstructured.Unstructured) { return t.written, t.live }

// Connect locates the object and, where there is no usable write, reads it. It retries until ctx ends,
// and calls onUnknownKind before each retry that is for the kind.
func (t *Tracker) Connect(ctx context.Context, onUnknownKind func()) (at Location, seen Observation) {
	again := func(err error) bool {
		t.noteAnswer(err)
		if meta.IsNoMatchError(err) && t.mayRetry(err) {
			onUnknownKind()
		}
		return t.mayRetry(err)
	}
	err := retry.Do(ctx, t.source.Clock, again, func(ctx context.Context) (err error) {
		t.at, err = t.source.Locate(ctx, t.written, t.options)
		if err != nil || t.options.ByName || object.IsResponse(t.written) {
			return err
		}
		seen = t.source.Read(ctx, t.written, t.at)
		return seen.Err
	})
	if seen.Adopted != nil {
		t.adopt(seen.Adopted)
	}
	seen.Err = err
	return t.at, seen
}

// Watch starts the object's watch, after Connect. Each change is signalled on changed. The caller closes it.
func (t *Tracker) Watch(changed wake.Signal) *watch.Subscription {
	t.stream = t.source.Hub.Subscribe(t.query(), changed)
	return t.stream
}

func (t *Tracker) query() watch.Query {
	byName := awaiters.Selection{Namespace: t.at.Namespace, Name: t.at.Name}
	return watch.Query{Resource: t.at.GroupVersionResource, ManagedFields: t.options.ManagedFields, Selection: byName}
}

func (t *Tracker) adopt(live *unstructured.Unstructured) {
	t.written = object.Copy(live, t.options.ManagedFields)
	t.live, t.found = t.written, true
}

// noteAnswer counts an overloaded server or proxy as a cluster that has been reached: a wait follows
// a write, so the address is right.
func (t *Tracker) noteAnswer(err error) {
	var status apierrors.APIStatus
	if errors.As(err, &status) && !apierrors.IsUnauthorized(err) && !apierrors.IsNotFound(err) {
		t.source.Cluster.MarkReached()
	}
}

func (t *Tracker) mayRetry(err error) bool {
	elapsed := t.source.Clock.Since(t.began)
	if meta.IsNoMatchError(err) {
		return elapsed < t.options.UnknownKindGrace
	}
	return retry.Transient(err) && t.source.Cluster.MayRetry(elapsed)
}
