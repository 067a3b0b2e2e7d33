package apply

import (
	"context"

	"github.com/kubeawait/kubeawait/apply/internal/release"
)

// Release describes a release by its inventory: its Name, Namespace, Version, Holder, Size (the objects that the last apply
// listed), the times when it was Created and Updated, and its Age. Deleted says that it was deleted but for objects
// that had to stay. Err says why the inventory cannot be read, and then only the names and times are set.
type Release = release.Summary

// Releases lists the releases of a namespace, by namespace and name. As in client-go, an empty
// namespace means all of them. It reads no object but the inventories. A Version is cut off after 4 KiB.
func (c *Client) Releases(ctx context.Context, namespace string) ([]Release, error) {
	return release.List(ctx, c.cluster(), namespace)
}

// GetRelease reads one release's inventory. It returns nil, and no error, if there is none. An empty namespace means "default".
func (c *Client) GetRelease(ctx context.Context, namespace, name string) (*Release, error) {
	rel, err := release.New(c.cluster(), name, namespace)
	if err != nil {
		return nil, err
	}
	return rel.Summary(ctx)
}

// SetReleaseHolder changes what Options.ReleaseHolder has recorded. It does nothing to a release that has no inventory.
func (c *Client) SetReleaseHolder(ctx context.Context, namespace, name, holder string) error {
	rel, err := release.New(c.cluster(), name, namespace)
	if err != nil {
		return err
	}
	return rel.SetHolder(ctx, holder)
}
