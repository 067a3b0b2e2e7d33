package release

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/keep"
	"github.com/kubeawait/kubeawait/internal/kube"
)

// Guard decides whether a run may delete an object of its own input: a hook, or one that is to be replaced.
type Guard struct{ release *Release }

// NewGuard takes the run's release, which may be nil.
func NewGuard(cluster Cluster, release *Release) Guard {
	if release == nil {
		release = &Release{cluster: cluster}
	}
	return Guard{release}
}

// Reason returns why the input's live object must stay, if it must. The manifest's marks count
// beside the object's own, since an object that cannot be updated cannot be given one.
func (g Guard) Reason(ctx context.Context, in core.Input, takeOwnership bool) (keep.Reason, error) {
	marked, all := core.ShallowCopy(in.Live), map[string]string{}
	maps.Copy(all, in.Live.GetAnnotations())
	maps.Copy(all, core.Content(in.Manifest).GetAnnotations())
	marked.SetAnnotations(all)
	object := keep.Describe(marked)

	known := keep.Removal{Release: g.release.id, Replace: &keep.Replacement{TakeOwnership: takeOwnership}}
	if reason := known.OwnReason(object); reason.Stays() {
		return reason, nil
	}
	dependents, err := g.release.cluster.dependents(ctx, in)
	known.Replace.Dependents = dependents
	if err != nil || !object.HoldsVolume() {
		return known.OwnReason(object), err
	}
	known, err = g.release.withWorkloads(ctx, known, []keep.Object{object})
	if err != nil {
		return keep.Reason{}, err
	}
	return known.Reasons([]keep.Object{object})[0], nil
}

// dependents describes what the garbage collector would delete with a custom resource, as far as it can be listed.
func (c Cluster) dependents(ctx context.Context, in core.Input) ([]keep.Object, error) {
	var listings []core.Listing
	beneath := map[types.UID]bool{}
	for _, o := range c.Writer.Dependents(ctx, in) {
		listing := core.Listing{Resource: kube.Resource{GroupVersionResource: o.Resource, Kind: o.Kind}, Namespace: o.Namespace, MetadataOnly: true}
		if !slices.Contains(listings, listing) && listing.Resource != pods {
			listings = append(listings, listing)
		}
		beneath[o.UID] = true
	}
	found, errs := c.describeAll(ctx, listings...)
	return slices.DeleteFunc(found, func(o keep.Object) bool { return !beneath[o.UID] }), cmp.Or(errs...)
}
