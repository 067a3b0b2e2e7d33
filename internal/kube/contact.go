package kube

import (
	"context"
	"errors"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube/transport"
)

const (
	// FirstContact is how long requests are retried while the cluster has never answered.
	// The address is then more likely wrong than down.
	FirstContact = 5 * time.Second
	// UnknownKindGrace is how long an unknown kind is retried, so that discovery can catch up with a new CRD.
	UnknownKindGrace = 15 * time.Second
	// restartTime is how long an API server that has begun to listen again may take to load its RBAC roles.
	restartTime = 10 * time.Second
)

// Reached reports whether the cluster has ever answered. Discovery notes that by itself.
func (c *Cluster) Reached() bool { return c.reached.Load() }

// MarkReached notes that the cluster has answered.
func (c *Cluster) MarkReached() { c.reached.Store(true) }

// MayRetry reports whether a transient error may be retried, so long after the first try.
func (c *Cluster) MayRetry(elapsed time.Duration) bool {
	return c.Reached() || elapsed < FirstContact || c.login.StalledWithin(FirstContact)
}

// Request makes a request once, within a time limit. A restarting API server first refuses connections, and then answers
// Forbidden until it has loaded its roles. So a Forbidden that closely follows a refused connection is made a transient error,
// unless it is an admission webhook's.
func (c *Cluster) Request(ctx context.Context, clk clock.Clock, limit time.Duration, request func(context.Context) error) error {
	err := transport.Within(ctx, clk, limit, request)
	switch down := c.lastDown.Load(); {
	case utilnet.IsConnectionRefused(err):
		c.lastDown.Store(ptr.To(clk.Now()))
	case apierrors.IsForbidden(err) && down != nil && clk.Since(*down) < restartTime && !strings.Contains(err.Error(), "admission webhook"):
		return restartError{apierrors.NewServiceUnavailable("the API server may be restarting: " + err.Error())}
	}
	return err
}

type restartError struct{ *apierrors.StatusError }

// MayBeRestarting reports whether an error is one that [Cluster.Request] has made of a Forbidden. Those cease within seconds.
func MayBeRestarting(err error) bool { return errors.As(err, &restartError{}) }

// ResolveAnyVersion finds the resource of an object that may exist already, and so may live on
// in another version of its kind.
func (c *Cluster) ResolveAnyVersion(ctx context.Context, gvk schema.GroupVersionKind) (Resource, error) {
	resource, err := c.Resolver.Resolve(ctx, gvk)
	if meta.IsNoMatchError(err) {
		return c.Resolver.Resolve(ctx, gvk.GroupKind().WithVersion(""))
	}
	return resource, err
}

// CheckKindRemoved asks discovery again, and reports whether no version of the kind is served any more.
// That explains a 404 which is not the API server's own NotFound.
func (c *Cluster) CheckKindRemoved(ctx context.Context, gvk schema.GroupVersionKind) bool {
	c.Resolver.Forget(gvk)
	_, err := c.Resolver.Resolve(ctx, gvk.GroupKind().WithVersion(""))
	return meta.IsNoMatchError(err)
}
