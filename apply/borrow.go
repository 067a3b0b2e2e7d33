package apply

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/inventory"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/managed"
)

// markIfBorrowed marks an object that someone else made, so that no release deletes it.
// The mark is in the write itself, since afterwards nothing else would show it.
func (a *applying) markIfBorrowed(ctx context.Context, t *target) error {
	live := t.live
	if a.release == nil {
		if annotations.Get(live, annotations.Borrowed) != "" {
			t.annotate(annotations.Borrowed, "true")
		}
		return nil
	}
	if a.options.TakeOwnership {
		return nil
	}
	if t.unread {
		var err error
		if live, err = a.probe(ctx, t); err != nil {
			return err
		}
	}
	switch {
	case live == nil:
	case annotations.Get(live, annotations.Borrowed) != "" || t.entry.Borrowed:
		t.annotate(annotations.Borrowed, "true")
	case !a.release.appliedByUs(live, *t.entry):
		t.annotate(annotations.Borrowed, "true")
		t.warnings = append(t.warnings, "it existed before, so the release will never delete it; to make it the release's, apply once with --take-ownership")
	}
	return nil
}

// appliedByUs reports whether an earlier apply, with or without a release, has written
// the object. Our Pulumi provider has the same field manager, but its objects are a stack's.
func (r *release) appliedByUs(live *unstructured.Unstructured, entry inventory.Entry) bool {
	evidence := entry
	if annotations.Get(live, annotations.Release) != r.owner {
		evidence = inventory.Entry{} // another release's manager is in its own inventory
	}
	if len(evidence.Writers(live)) > 0 {
		return true
	}
	appliers := managed.Appliers(live)
	return annotations.Get(live, annotations.PulumiClaim) == "" && (slices.Contains(appliers, entry.Manager) || slices.Contains(appliers, DefaultFieldManager))
}

// probe finds an object that the role may write but not read, by the dry run of an apply
// that sets no field. It returns nil if there is none.
func (c *Client) probe(ctx context.Context, t *target) (*unstructured.Unstructured, error) {
	answer, err := c.patch(ctx, t, t.ref.Object(), metav1.PatchOptions{FieldManager: DefaultFieldManager + "-probe", DryRun: []string{metav1.DryRunAll}})
	switch {
	case errors.Is(err, ErrRefused): // as the creation of an empty object may well be
		return nil, nil
	case err != nil || answer.GetResourceVersion() == "":
		return nil, err
	}
	return answer, nil
}
