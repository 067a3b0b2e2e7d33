// Package writer makes every request of package apply: it finds kinds, and reads, applies and
// deletes objects. It alone knows which of the server's errors are transient and what the others
// mean. Each error that it returns is a [*core.Error].
package writer

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/dynamic"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/shared"
	"github.com/kubeawait/kubeawait/retry"
)

const (
	longestBackOff = 2 * time.Second // between two tries; the last must still begin within kube.FirstContact
	// longQueue is the wait for a slot after which a retry is decided anew.
	longQueue = 100 * time.Millisecond
	// gracePeriod is how long the cluster is given to serve a new kind, or to set up a new namespace.
	gracePeriod = kube.UnknownKindGrace
)

// New returns a Kinds, a Reader and a Writer that share one connection.
// With interactive, the first request may wait for a person to log in.
func New(parts *shared.Parts, clock clock.Clock, interactive bool) (Kinds, Reader, Writer) {
	reads := connection{cluster: parts.Cluster, clock: clock, interactive: interactive}
	writes := reads
	writes.slots = newSlots()
	return Kinds{reads}, Reader{reads}, Writer{writes, Reader{reads}, parts.Owned}
}

type connection struct {
	cluster     *kube.Cluster
	clock       clock.Clock
	interactive bool
	// slots is set only for a Writer. Its tries must not contain another of its requests, which would need a second slot.
	slots *slots
}

// retryRule says whether to try again. elapsed is the time since the first try began, less that spent waiting for a slot.
type retryRule func(err error, elapsed time.Duration) bool

// request makes a request about one object, subject to the context's [core.RetryHook], and explains its error.
func (c connection) request(ctx context.Context, in core.Input, again retryRule, send func(context.Context) error) error {
	hook, abandoned := core.RetryHookOf(ctx), false
	err := c.retry(ctx, func(err error, elapsed time.Duration) bool {
		if !again(err, elapsed) {
			return false
		}
		abandoned = hook != nil && !hook(in.Redact(ctx, "retrying: "+err.Error()))
		return !abandoned
	}, send)
	return c.explain(ctx, in, err, abandoned)
}

// retry sends a request until it succeeds or again says no. It returns the error as client-go gave it.
func (c connection) retry(ctx context.Context, again retryRule, send func(context.Context) error) error {
	began := c.clock.Now()
	_, hasDeadline := ctx.Deadline()
	var last error
	var elapsed, queued time.Duration
	givenUp := false
	mayRetry := func(err error) bool {
		inTime := hasDeadline || c.clock.Since(began) < core.MaxRetryTime
		givenUp = givenUp || !inTime || !c.cluster.MayRetry(elapsed+longestBackOff) || !again(err, elapsed)
		return !givenUp
	}
	return retry.Do(ctx, c.clock, mayRetry, func(ctx context.Context) error {
		asked := c.clock.Now()
		if err := c.slots.take(ctx, last != nil); err != nil {
			return err
		}
		defer c.slots.free()
		waited := c.clock.Since(asked)
		queued += waited
		if last != nil && waited > longQueue && !mayRetry(last) { // the run may have failed meanwhile
			return last
		}
		last = c.try(ctx, send)
		elapsed = c.clock.Since(began) - queued
		return last
	})
}

// try sends a request once, with a time limit.
func (c connection) try(ctx context.Context, send func(context.Context) error) error {
	limit := kube.FirstContact
	if c.interactive || c.cluster.Reached() {
		limit = core.RequestTimeout
	}
	err := c.cluster.Request(ctx, c.clock, limit, send)
	if err == nil || meta.IsNoMatchError(err) {
		c.cluster.MarkReached()
	}
	return err
}

func (c connection) resource(in core.Input) dynamic.ResourceInterface {
	return c.cluster.Dynamic.Resource(in.Resource.GroupVersionResource).Namespace(in.Ref.Namespace)
}
