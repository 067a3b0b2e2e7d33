package apply

import (
	"context"

	"github.com/kubeawait/kubeawait/apply/internal/release"
)

// Release describes a release by its inventory alone. Its fields are:
//
//   - Name and Namespace;
//   - Version and Holder, as the last apply recorded them. They are not redacted;
//   - Size, the number of objects that the last apply listed;
//   - Created and Updated, the times of the inventory's first and last write, and Age, the time since Created;
//   - Deleted, which says that the release was deleted, but for objects that had to be kept;
//   - Err, which says why the inventory cannot be read. Only the names and times are then set.
type Release = release.Summary

// ListReleases lists the releases of a namespace, by namespace and name. As in client-go, an empty
// namespace means all of them. It reads no object but the inventories. A Version is cut off after 4 KiB.
func (c *Client) ListReleases(ctx context.Context, namespace string) ([]Release, error) {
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

// SetReleaseHolder changes the [HostState.Holder] that the inventory records, and writes no other object.
// It does nothing to a release that has no inventory.
func (c *Client) SetReleaseHolder(ctx context.Context, namespace, name, holder string) error {
	rel, err := release.New(c.cluster(), name, namespace)
	if err != nil {
		return err
	}
	return rel.SetHolder(ctx, holder)
}
