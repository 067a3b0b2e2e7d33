package release

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/internal/annotations"
)

// maxListedVersion keeps a list of small inventories from taking much memory, since a version is stored compressed.
const maxListedVersion = 4096

// Summary describes a release by its inventory alone.
type Summary struct {
	Name, Namespace string
	// Version is what the last apply recorded, if anything. It is not redacted.
	Version string
	// Holder is the last one that an apply named, if any. It is not redacted either.
	Holder string
	// Size is the number of objects that the last apply listed.
	Size int
	// Created and Updated are the times of the inventory's first and last write.
	Created, Updated time.Time
	// Age is the time since Created, on the API server's clock if that is known.
	Age time.Duration
	// Deleted says that the release was deleted, but for objects that had to stay.
	Deleted bool
	// Err says why the inventory cannot be read. Version, Holder, Size and Deleted are then unknown.
	Err error
}

// List returns the releases of a namespace, or of all if that is empty, by namespace and name.
func List(ctx context.Context, cluster Cluster, namespace string) (found []Summary, _ error) {
	listing := core.Listing{Resource: configMaps, Namespace: namespace, Labels: annotations.Release}
	err := cluster.Reader.List(ctx, listing, func(stored *unstructured.Unstructured) {
		if name := stored.GetLabels()[annotations.Release]; stored.GetName() == inventory.Name(name) {
			summary := summarize(name, stored, cluster.Now())
			if len(summary.Version) > maxListedVersion {
				summary.Version = strings.ToValidUTF8(summary.Version[:maxListedVersion], "") + "…"
			}
			found = append(found, summary)
		}
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(found, func(a, b Summary) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return found, nil
}

// Summary returns nil if the release has no inventory.
func (r *Release) Summary(ctx context.Context) (*Summary, error) {
	stored, err := r.Read(ctx)
	if err != nil || stored.configMap.Live == nil {
		return nil, err
	}
	s := summarize(r.name, stored.configMap.Live, r.cluster.Now())
	return &s, s.Err
}

// SetHolder changes the holder of a release that exists.
func (r *Release) SetHolder(ctx context.Context, holder string) error {
	return r.edit(ctx, func(inv *inventory.Inventory) { inv.Holder = holder })
}

func summarize(name string, stored *unstructured.Unstructured, now time.Time) Summary {
	created := stored.GetCreationTimestamp().Time
	s := Summary{Name: name, Namespace: stored.GetNamespace(), Created: created, Updated: created, Age: max(now.Sub(created), 0)}
	for _, entry := range stored.GetManagedFields() {
		if entry.Manager == core.DefaultManager && entry.Time != nil && entry.Time.After(s.Updated) {
			s.Updated = entry.Time.Time
		}
	}
	inv, err := open(stored)
	if err != nil {
		s.Err = err
		return s
	}
	s.Version, s.Holder, s.Deleted = inv.Version, inv.Holder, inv.Deleted()
	for _, entry := range inv.Entries {
		if !entry.Retired {
			s.Size++
		}
	}
	return s
}
