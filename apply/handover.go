package apply

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/managed"
)

// formerManager returns the manager under which the same writer last applied t.live, if that
// is not the present one. The caller may name it, or the inventory; a Pulumi resource's claim shows it.
func (t *target) formerManager(options WriteOptions) string {
	present, candidates := t.manager(options), []string{options.FormerFieldManager}
	if t.entry != nil {
		candidates = append(candidates, t.entry.Writers(t.live)...)
	}
	// Whoever applies an edited copy of the object owns the claim too, but never alone.
	claimants := managed.Appliers(t.live, "metadata", "annotations", annotations.PulumiClaim)
	if len(claimants) == 1 && annotations.Get(t.manifest, annotations.PulumiClaim) == annotations.Get(t.live, annotations.PulumiClaim) {
		candidates = append(candidates, claimants[0])
	}
	appliers := managed.Appliers(t.live)
	for _, candidate := range candidates {
		if candidate != present && slices.Contains(appliers, candidate) {
			return candidate
		}
	}
	return ""
}

// editManagedFields changes who owns the live object's fields, and nothing else. It
// begins again if the object changes meanwhile.
func (c *Client) editManagedFields(ctx context.Context, t *target, edit func(*unstructured.Unstructured) error) error {
	return c.explain(ctx, t, c.call(ctx, t.retries(passing), func(ctx context.Context) error {
		live, err := c.resource(t).Get(ctx, t.ref.Name, metav1.GetOptions{})
		if kube.IsAbsent(err) {
			return nil
		} else if err != nil {
			return err
		}
		if err := edit(live); err != nil {
			return err
		}
		changed := await.RefOf(live).Object()
		changed.SetResourceVersion(live.GetResourceVersion())
		changed.SetManagedFields(live.GetManagedFields())
		patch, err := changed.MarshalJSON()
		if err != nil {
			return err
		}
		_, err = c.resource(t).Patch(ctx, t.ref.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: DefaultFieldManager})
		return err
	}))
}
