package apply

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
)

// importManager owns the values that an imported Secret's manifest leaves out.
const importManager = DefaultFieldManager + "-import"

// adopt prepares an imported object for its first write.
func (c *Client) adopt(ctx context.Context, t *target, options WriteOptions) error {
	err := c.keepOtherValues(ctx, t, cmp.Or(t.formerManager(options), t.manager(options)))
	if err != nil {
		return err
	}
	return c.removeOwnerMarks(ctx, t)
}

// keepOtherValues gives a second owner to the values of a Secret that the write would remove.
// Its former owner may have had the same field manager, and a host's plan does not show them.
func (c *Client) keepOtherValues(ctx context.Context, t *target, manager string) error {
	if !secret.Is(t.ref) {
		return nil
	}
	values := map[string]any{}
	for key, value := range status.Map(t.live.Object, "data") {
		_, given := status.Map(t.manifest.Object, "data")[key]
		if !given && slices.Contains(managed.Appliers(t.live, "data", key), manager) {
			values[key] = value
		}
	}
	if len(values) == 0 {
		return nil
	}
	kept := await.RefOf(t.live).Object()
	kept.Object["data"] = values
	_, err := c.patch(ctx, t, kept, metav1.PatchOptions{FieldManager: importManager})
	return err
}

// removeOwnerMarks removes the annotations by which a release or a Pulumi stack would still
// delete the object. The write itself removes only those of its own field manager.
func (c *Client) removeOwnerMarks(ctx context.Context, t *target) error {
	marks := []string{annotations.Release, annotations.Hash, annotations.DeletionToken, annotations.Borrowed}
	if annotations.Get(t.manifest, annotations.PulumiClaim) == "" {
		marks = append(marks, annotations.PulumiClaim, annotations.PulumiHolders)
	}
	removed := map[string]any{}
	for _, key := range marks {
		if annotations.Get(t.live, key) != "" {
			removed[key] = nil
		}
	}
	if len(removed) == 0 {
		return nil
	}
	changed := await.RefOf(t.live).Object()
	status.Map(changed.Object, "metadata")["annotations"] = removed
	patch, err := changed.MarshalJSON()
	if err != nil {
		return err
	}
	return c.explain(ctx, t, c.call(ctx, t.retries(passing), func(ctx context.Context) error {
		_, err := c.resource(t).Patch(ctx, t.ref.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: importManager})
		return err
	}))
}
