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
	"github.com/kubeawait/kubeawait/retry"
)

const (
	longestBackOff = 2 * time.Second // between two tries; the last must still begin within kube.FirstContact
	// gracePeriod is how long the cluster is given to serve a new kind, or to set up a new namespace.
	gracePeriod = kube.UnknownKindGrace
)

// New returns a Kinds, a Reader and a Writer that share one connection.
// With interactive, the first request may wait for a person to log in.
func New(cluster *kube.Cluster, clock clock.Clock, interactive bool) (Kinds, Reader, Writer) {
	c := connection{cluster, clock, interactive}
	return Kinds{c}, Reader{c}, Writer{c, Reader{c}}
}

type connection struct {
	cluster     *kube.Cluster
	clock       clock.Clock
	interactive bool
}

// retryRule says whether to try again. elapsed is the time since the first try began.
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

// retry sends a request, with a time limit on each try. It returns the error as client-go gave it.
func (c connection) retry(ctx context.Context, again retryRule, send func(context.Context) error) error {
	began := c.clock.Now()
	_, hasDeadline := ctx.Deadline()
	return retry.Do(ctx, c.clock, func(err error) bool {
		elapsed := c.clock.Since(began)
		return c.cluster.MayRetry(elapsed+longestBackOff) && (hasDeadline || elapsed < core.MaxRetryTime) && again(err, elapsed)
	}, func(ctx context.Context) error {
		limit := kube.FirstContact
		if c.interactive || c.cluster.Reached() {
			limit = core.RequestTimeout
		}
		err := kube.Within(ctx, c.clock, limit, send)
		if err == nil || meta.IsNoMatchError(err) {
			c.cluster.MarkReached()
		}
		return err
	})
}

func (c connection) resource(in core.Input) dynamic.ResourceInterface {
	return c.cluster.Dynamic.Resource(in.Resource.GroupVersionResource).Namespace(in.Ref.Namespace)
}
