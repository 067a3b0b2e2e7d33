package apply

import (
	"context"

	"github.com/kubeawait/kubeawait/apply/internal/release"
)

// Release describes a release by its inventory: its Name, Namespace, Version, Size (the objects that the last apply
// listed), the times when it was Created and Updated, and its Age. Deleted says that it was deleted but for objects
// that had to stay. Err says why the inventory cannot be read, and then only the names and times are set.
type Release = release.Summary

// Releases lists the releases of a namespace, by namespace and name. As in client-go, an empty
// namespace means all of them. It reads no object but the inventories.
func (c *Client) Releases(ctx context.Context, namespace string) ([]Release, error) {
	return release.List(ctx, c.cluster(), namespace)
}
