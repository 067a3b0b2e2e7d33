package release

import (
	"context"
	"maps"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/keep"
)

// Guard decides whether a run may delete an object of its own input: a hook, or one that is to be replaced.
type Guard struct {
	release       *Release
	takeOwnership bool
}

// NewGuard takes the run's release, which may be nil.
func NewGuard(cluster Cluster, release *Release, takeOwnership bool) Guard {
	if release == nil {
		release = &Release{cluster: cluster}
	}
	return Guard{release, takeOwnership}
}

// Reason returns why the input's live object must stay, if it must. The manifest's marks count
// beside the object's own, since an object that cannot be updated cannot be given one.
func (g Guard) Reason(ctx context.Context, in core.Input) (keep.Reason, error) {
	marked, all := core.ShallowCopy(in.Live), map[string]string{}
	maps.Copy(all, in.Live.GetAnnotations())
	maps.Copy(all, core.Content(in.Manifest).GetAnnotations())
	marked.SetAnnotations(all)
	object := keep.Describe(marked)

	known := keep.Removal{Release: g.release.id, Replace: &keep.Replacement{TakeOwnership: g.takeOwnership}}
	reason := known.OwnReason(object)
	if reason.Stays() || !object.HoldsVolume() {
		return reason, nil
	}
	known, err := g.release.withWorkloads(ctx, known, []keep.Object{object})
	if err != nil {
		return keep.Reason{}, err
	}
	return known.Reasons([]keep.Object{object})[0], nil
}
