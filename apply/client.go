package apply

import (
	"cmp"
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/apply/internal/inventory"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/retry"
)

// DefaultFieldManager owns the fields that are written with no other manager named.
const DefaultFieldManager = inventory.DefaultManager

const (
	firstAnswer    = kube.FirstContact     // for one request to a cluster that has never answered
	longestBackOff = 2 * time.Second       // between two tries; the last must still begin within kube.FirstContact
	anyAnswer      = 70 * time.Second      // the API server gives up on a request after 60 s
	kindPatience   = kube.UnknownKindGrace // for what may be on its way, such as a kind
	longPatience   = 10 * time.Minute      // for passing errors, if the context has no deadline
)

// Client writes to one cluster. It is safe for concurrent use, and needs no closing.
type Client struct {
	waiter  *await.Client
	clock   clock.Clock
	cluster *kube.Cluster
	// logsIn says that the first request may wait for a person to log in.
	logsIn bool
}

// New returns a Client, without I/O. The options are those of its [Client.Waiter].
func New(config *rest.Config, options ...await.ClientOption) (*Client, error) {
	waiter, err := await.New(config, options...)
	if err != nil {
		return nil, err
	}
	return &Client{waiter: waiter, clock: waiter.Clock(), cluster: kube.ClusterOf(waiter), logsIn: config.ExecProvider != nil}, nil
}

// Waiter returns the client that awaits this one's writes.
func (c *Client) Waiter() *await.Client { return c.waiter }

// Get reads the live object. It returns nil, and no error, if the object does not
// exist or its kind is not served. An empty namespace means "default".
func (c *Client) Get(ctx context.Context, ref await.Ref) (*unstructured.Unstructured, error) {
	t, err := newTarget(ref.Object(), "")
	if err != nil {
		return nil, err
	}
	if err := c.locate(ctx, t); err != nil {
		return nil, err
	}
	return c.get(ctx, t)
}

// get returns nil if the object or its kind does not exist.
func (c *Client) get(ctx context.Context, t *target) (live *unstructured.Unstructured, err error) {
	if !t.served() {
		return nil, nil
	}
	err = c.call(ctx, t.retries(transient), func(ctx context.Context) (err error) {
		live, err = c.resource(t).Get(ctx, t.ref.Name, metav1.GetOptions{})
		if kube.IsAbsent(err) || apierrors.IsNotFound(err) && c.withdrawn(ctx, t.resource) {
			live, err = nil, nil
		}
		return err
	})
	return live, c.explain(ctx, t, err)
}

// withdrawn reports whether the cluster has stopped serving the resource's kind.
func (c *Client) withdrawn(ctx context.Context, resource kube.Resource) bool {
	return c.cluster.CheckKindRemoved(ctx, resource.GroupVersion().WithKind(resource.Kind))
}

func (c *Client) resource(t *target) dynamic.ResourceInterface {
	return c.cluster.Dynamic.Resource(t.resource.GroupVersionResource).Namespace(t.ref.Namespace)
}

// resolve finds the target's resource, waiting so long for an unknown kind.
func (c *Client) resolve(ctx context.Context, t *target, patience time.Duration) error {
	return c.explain(ctx, t, c.discover(ctx, t, t.ref.GroupVersionKind(), patience))
}

// locate finds the resource of an object that may exist, in any version. It leaves
// the target unserved if the cluster has no such kind.
func (c *Client) locate(ctx context.Context, t *target) error {
	gvk := t.ref.GroupVersionKind()
	err := c.discover(ctx, t, gvk, 0)
	if meta.IsNoMatchError(err) {
		err = c.discover(ctx, t, gvk.GroupKind().WithVersion(""), 0)
	}
	if meta.IsNoMatchError(err) {
		return nil
	}
	return c.explain(ctx, t, err)
}

func (c *Client) discover(ctx context.Context, t *target, gvk schema.GroupVersionKind, patience time.Duration) error {
	return c.call(ctx, t.retries(untilServed(patience)), func(ctx context.Context) error {
		resource, err := c.cluster.Discovery.Resolve(ctx, gvk)
		switch {
		case err == nil:
			t.setResource(resource)
		case apierrors.IsServiceUnavailable(err) && !c.cluster.Reached():
			// The API server may be well, and only this group's own server down.
			_, _ = c.cluster.Discovery.GroupVersions(ctx) // an answer marks the cluster as reached
		}
		return err
	})
}

// retryRule says whether to try again, so long after the first try began.
type retryRule func(err error, elapsed time.Duration) bool

func transient(err error, _ time.Duration) bool { return retry.Transient(err) }

// untilServed is transient, and also waits so long for an unknown kind.
func untilServed(patience time.Duration) retryRule {
	return func(err error, elapsed time.Duration) bool {
		return retry.Transient(err) || meta.IsNoMatchError(err) && elapsed < patience
	}
}

func never(error, time.Duration) bool { return false }

// call makes every request of this package, and sees to it that none hangs.
func (c *Client) call(ctx context.Context, again retryRule, request func(context.Context) error) error {
	began := c.clock.Now()
	_, bounded := ctx.Deadline()
	return retry.Do(ctx, c.clock, func(err error) bool {
		elapsed := c.clock.Since(began)
		return c.cluster.MayRetry(elapsed+longestBackOff) && (bounded || elapsed < longPatience) && again(err, elapsed)
	}, func(ctx context.Context) error {
		limit := firstAnswer
		if c.logsIn || c.cluster.Reached() {
			limit = anyAnswer
		}
		err := kube.Within(ctx, c.clock, limit, request)
		if err == nil || meta.IsNoMatchError(err) {
			c.cluster.MarkReached()
		}
		return err
	})
}

func orDefault(namespace string) string { return cmp.Or(namespace, metav1.NamespaceDefault) }
