package release

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// Annotate returns the input with the release's annotations. An object that someone else created is annotated as
// borrowed, so that no release deletes it. That must be in the first write, which hides who created the object.
func (r *Run) Annotate(ctx context.Context, in core.Input) (_ core.Input, warnings []string, err error) {
	entry, live := r.Entry(in), in.Live
	in = in.WithAnnotation(annotations.Release, r.release.id).
		WithAnnotation(annotations.Hash, entry.Hash).
		WithAnnotation(annotations.DeletionToken, entry.Token)
	owner := annotations.Get(live, annotations.Release)
	if owner != "" && owner != r.release.id {
		warnings = append(warnings, secret.Line(ctx, "taken over from the release "+owner))
	}
	if in.Unreadable && !r.options.TakeOwnership {
		live, err = r.release.cluster.Writer.Probe(ctx, in)
	}
	switch {
	case live == nil || r.options.TakeOwnership:
	case entry.Borrowed || annotations.Get(live, annotations.Borrowed) != "":
		in = in.WithAnnotation(annotations.Borrowed, "true")
	case !r.appliedByUs(live, entry):
		in = in.WithAnnotation(annotations.Borrowed, "true")
		warnings = append(warnings, "it existed before, so the release will never delete it; "+
			"to make it the release's, apply once with --take-ownership")
	}
	return in, warnings, err
}

// AppliedByUs reports whether an input's live object is from an earlier apply, and so is not borrowed.
func (r *Run) AppliedByUs(in core.Input) bool { return r.appliedByUs(in.Live, r.Entry(in)) }

// appliedByUs reports whether an earlier apply, with or without a release, has written
// the object. Our Pulumi provider has the same field manager, but its objects are a stack's.
func (r *Run) appliedByUs(live *unstructured.Unstructured, entry inventory.Entry) bool {
	evidence := entry
	if annotations.Get(live, annotations.Release) != r.release.id {
		evidence = inventory.Entry{} // another release's manager is in its own inventory
	}
	appliers := managed.Appliers(live)
	sameManager := slices.Contains(appliers, entry.Manager) || slices.Contains(appliers, core.DefaultManager)
	return len(evidence.Writers(live)) > 0 || sameManager && annotations.Get(live, annotations.PulumiClaim) == ""
}

// PreserveAnnotations is [Run.Annotate] for an apply that names no release. The object stays in the one
// that it is in, or nothing would ever prune it.
func PreserveAnnotations(in core.Input) (core.Input, error) {
	for _, key := range []string{annotations.Release, annotations.DeletionToken} {
		in = in.WithAnnotation(key, annotations.Get(in.Live, key))
	}
	if annotations.Get(in.Live, annotations.Borrowed) != "" {
		in = in.WithAnnotation(annotations.Borrowed, "true")
	}
	if annotations.Get(in.Live, annotations.Release)+annotations.Get(in.Live, annotations.Hash) == "" {
		return in, nil
	}
	return in.WithHash() // a value that a user has set, such as "paused", must not outlast the write
}
