package writer

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/status"
)

// importManager owns the values that an imported Secret's manifest leaves out.
const importManager = core.DefaultManager + "-import"

// RefuseExisting is an error if the object exists, and the caller owns no field of it.
func RefuseExisting(in core.Input, options Options) error {
	owner := currentOwner(in, options)
	if in.Live == nil || managed.OwnsAnything(in.Live, owner) {
		return nil
	}
	return &core.Error{Ref: in.Ref, Reason: core.ErrExists, Message: fmt.Sprintf("the field manager %q owns nothing in it", owner)}
}

// Adopt prepares an imported object for its first write.
func (w Writer) Adopt(ctx context.Context, in core.Input, options Options) error {
	if in.IsSecret() {
		if err := w.keepOtherValues(ctx, in, currentOwner(in, options)); err != nil {
			return err
		}
	}
	// With these annotations, a release or a Pulumi stack could still delete it. The write removes only those of its own field manager.
	keys := []string{annotations.Release, annotations.Hash, annotations.DeletionToken, annotations.Borrowed}
	if annotations.Get(in.Manifest, annotations.PulumiClaim) == "" {
		keys = append(keys, annotations.PulumiClaim, annotations.PulumiHolders)
	}
	removed := map[string]any{}
	for _, key := range keys {
		if annotations.Get(in.Live, key) != "" {
			removed[key] = nil
		}
	}
	if len(removed) == 0 {
		return nil
	}
	change := await.RefOf(in.Live).Object()
	status.Map(change.Object, "metadata")["annotations"] = removed
	return w.request(ctx, in, transientForWrite, func(ctx context.Context) error { return w.mergePatch(ctx, in, change, importManager) })
}

// keepOtherValues gives a second owner to the values of a Secret that the write would remove.
// Its former owner may have had the same field manager, and a host's plan does not show them.
func (w Writer) keepOtherValues(ctx context.Context, in core.Input, manager string) error {
	values := map[string]any{}
	for key, value := range status.Map(in.Live.Object, "data") {
		_, given := status.Map(in.Manifest.Object, "data")[key]
		if !given && slices.Contains(managed.Appliers(in.Live, "data", key), manager) {
			values[key] = value
		}
	}
	if len(values) == 0 {
		return nil
	}
	kept := await.RefOf(in.Live).Object()
	kept.Object["data"] = values
	_, err := w.patch(ctx, in, kept, metav1.PatchOptions{FieldManager: importManager})
	return err
}
