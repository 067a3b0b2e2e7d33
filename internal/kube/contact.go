package kube

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	// FirstContact is how long requests are retried while the cluster has never answered.
	// The address is then more likely wrong than down.
	FirstContact = 5 * time.Second
	// UnknownKindGrace is how long an unknown kind is retried, so that discovery can catch up with a new CRD.
	UnknownKindGrace = 15 * time.Second
)

// Reached reports whether the cluster has ever answered. Discovery notes that by itself.
func (c *Cluster) Reached() bool { return c.reached.Load() }

// MarkReached notes that the cluster has answered.
func (c *Cluster) MarkReached() { c.reached.Store(true) }

// MayRetry reports whether a transient error may be retried, so long after the first try.
func (c *Cluster) MayRetry(elapsed time.Duration) bool {
	return c.Reached() || elapsed < FirstContact || c.login.StalledWithin(FirstContact)
}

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
