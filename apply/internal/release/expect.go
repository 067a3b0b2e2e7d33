package release

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/internal/annotations"
)

// Expectation is what a release expects of one object. The zero value is for an object that is checked without one.
type Expectation struct {
	// FromInventory says that no manifest was given for the object, so its entry stands in for one.
	FromInventory bool
	// Writers is [inventory.Entry.Writers] for a manifest that the inventory lists.
	Writers  func(live *unstructured.Unstructured) []string
	Warnings []string
	// WhyReleaseOutdated is why the release as a whole is outdated, if it is.
	WhyReleaseOutdated string

	release *Release
	entry   inventory.Entry // set with FromInventory
	// whyUnwanted is why the object should no longer be in the release, if it should not.
	whyUnwanted string
}

// Expect returns the given inputs and then those of the inventory that count beside them, with an Expectation for each.
// If the given ones are only references, they need not be the whole release.
func (r *Release) Expect(ctx context.Context, given []core.Input, version string, references bool) ([]core.Input, []Expectation, error) {
	base := Expectation{release: r}
	inv, err := r.load(ctx)
	switch {
	case err != nil:
		return nil, nil, err
	case inv == nil || inv.Deleted():
		base.WhyReleaseOutdated, inv = r.whyAbsent(inv), nil
	case version != "" && version != inv.Version:
		base.WhyReleaseOutdated = fmt.Sprintf("the release is at version %q, not %q", inv.Version, version)
	}
	if inv == nil && len(given) == 0 {
		return nil, nil, &core.Error{Reason: core.ErrOutdated, Message: base.WhyReleaseOutdated}
	}
	if inv == nil || len(given) > 0 && references {
		inv = &inventory.Inventory{}
	}
	given = slices.Clone(given)
	expected, indexOf := make([]Expectation, len(given)), map[core.Key]int{}
	for _, i := range core.Active(given) {
		if _, taken := indexOf[core.KeyOf(given[i].Ref)]; !taken || !given[i].Hook.IsHook() {
			indexOf[core.KeyOf(given[i].Ref)] = i
		}
		expected[i] = base
	}
	hasManifests := len(indexOf) > 0
	var others []inventory.Entry
	for _, entry := range inv.Entries {
		if i, ok := indexOf[core.KeyOf(entry.Ref)]; ok {
			expected[i].Writers = entry.Writers
			given[i] = recall(given[i], entry)
		} else if !hasManifests || !entry.Retired || inv.Pruning != "" {
			others = append(others, entry)
		}
	}
	listed, err := r.find(ctx, others)
	if err == nil {
		unwanted, _ := core.Partition(core.Active(listed), func(i int) bool { return hasManifests || others[i].Retired })
		listed, err = r.cluster.Reader.ReadAll(ctx, listed, unwanted, false)
	}
	if err != nil {
		return nil, nil, err
	}
	for i, in := range listed {
		e := base
		e.FromInventory, e.entry = true, others[i]
		switch {
		case !e.entry.Retired && !hasManifests:
		case !r.marks(in): // it is gone, or belongs to another release
			continue
		case e.entry.Retired && inv.Pruning != "":
			e.whyUnwanted = "the last apply ended before it had pruned"
		case e.entry.Retired:
			e.Warnings = []string{"the last apply did not list it"}
		case in.Live.GetGenerateName() != "": // its manifest has no name, and so cannot be given
			continue
		default:
			e.whyUnwanted = "the release holds it, and the manifests do not"
		}
		given, expected = append(given, fromEntry(in, e.entry)), append(expected, e)
	}
	return given, expected, nil
}

// fromEntry gives an input that has no manifest what the inventory knows of its object.
func fromEntry(in core.Input, entry inventory.Entry) core.Input {
	if !entry.Retired {
		in.Expires, in.Outcome, in.Hook.Mark = entry.Expires, entry.Outcome, entry.Hook
	}
	return in
}

// recall is fromEntry for a manifest. How a Job of another manifest ended says nothing about it.
func recall(in core.Input, entry inventory.Entry) core.Input {
	if hash, _ := in.Hash(); !entry.Retired && (hash == entry.Hash || in.Hook.IsHook()) { // WhyOutdated reports an error of Hash
		in.Expires, in.Outcome = entry.Expires, entry.Outcome
	}
	return in
}

// whyAbsent explains an inventory that is nil, or deleted.
func (r *Release) whyAbsent(inv *inventory.Inventory) string {
	if inv == nil {
		return fmt.Sprintf("the release %s has no inventory in namespace %s", r.name, r.ConfigMap.Ref.Namespace)
	}
	return fmt.Sprintf("the release %s has been deleted, but for objects that had to stay", r.name)
}

const whyHookUnfinished = "it is a hook that the last apply did not run to its end"

func unfinishedHook(in core.Input) bool {
	return in.Hook.IsHook() && (in.Outcome == core.Pending || in.Outcome == core.Failed)
}

// WhyOutdated says why the live object is not what was applied, going by its annotations, if it is not.
func (e Expectation) WhyOutdated(in core.Input) (why string, err error) {
	entry := e.entry
	if !e.FromInventory && in.Live != nil {
		entry.Hash, err = in.Hash()
	}
	hash, owner := annotations.Get(in.Live, annotations.Hash), annotations.Get(in.Live, annotations.Release)
	isHash := len(hash) == 32 && strings.Trim(hash, "0123456789abcdef") == ""
	switch {
	case err != nil:
	case unfinishedHook(in):
		why = whyHookUnfinished
	case in.Live == nil && !in.Expires:
		why = "it does not exist"
	case e.WhyReleaseOutdated != "":
		why = e.WhyReleaseOutdated
	case e.whyUnwanted != "":
		why = e.whyUnwanted
	case in.Live == nil, in.Hook.IsHook(): // its TTL has removed it, or it need not have run with this manifest
	case entry.Retired: // no manifest asks for it, so no apply could bring it up to date
	case hash != "" && !isHash:
		why = fmt.Sprintf("its %s annotation says %q", annotations.Hash, hash)
	case hash == "" && (e.release != nil || owner != ""):
		why = "it has no " + annotations.Hash + " annotation"
	case e.release == nil:
	case owner != e.release.id:
		why = "it does not belong to the release " + e.release.name
	case hash != entry.Hash:
		why = "it was applied from another manifest"
	case entry.Secret && entry.ResourceVersion == "":
		why = "the last apply did not record its write"
	case entry.Secret && entry.ResourceVersion != in.Live.GetResourceVersion():
		why = "it has changed since it was applied"
	}
	return why, err
}
