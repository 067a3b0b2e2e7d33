// Package owners decides who is to own each field of an object before a server-side apply. An apply removes a field
// only if its manager owned that field alone, so this decides what the apply removes. It does no I/O.
package owners

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/resources"
)

// Sharing says what becomes of a field that the manifest drops, and that a tool holds too.
type Sharing int

// The field is reported in [Plan.Held], left to the tool, or taken from it.
const (
	Report Sharing = iota
	Leave
	Take
)

// Policy says which fields a write may take.
type Policy struct {
	// Manager is the one to write under, and Former the one that has our fields now. They may be the same.
	Manager, Former string
	// TakeAll takes all fields from tools, but for those that are protected.
	TakeAll bool
	// Repair settles each conflict with a tool in our favour.
	Repair bool
	Shared Sharing
	// KeepReplicas leaves spec.replicas as it is, and gives it up.
	KeepReplicas bool
	// Yielded are the conflicts that their managers must give way in.
	Yielded []core.Conflict
}

// Plan is how an object's managed fields must change before the apply.
type Plan struct {
	// Entries are the managed fields to store, if they have Changed.
	Entries []managed.Entry
	Changed bool
	// Going are the fields that the apply removes only after that change.
	Going managed.Set
	// Held are the dropped fields that would stay, since a tool holds them too.
	Held []core.Conflict
	// Conflicts are those that need force, and that the server would not find.
	Conflicts []core.Conflict
	// StaysHeadless says that the manifest of a headless Service asks for an address.
	StaysHeadless bool
	// Incomplete says that there may be fields to take that the object does not show, as after [Trim].
	Incomplete bool

	// dropped are our own fields that the manifest lacks. others are those that anyone else owns after the change.
	dropped, others managed.Set
}

var replicas = managed.PathOf("spec", "replicas")

// decision is what [Decide] works on.
type decision struct {
	Policy
	object         *unstructured.Unstructured
	live, manifest *index
	// ours are the fields that we applied before, and all those that anyone owns.
	ours, all managed.Set
}

func newDecision(live, manifest *unstructured.Unstructured, policy Policy) decision {
	d := decision{Policy: policy, object: live, live: newIndex(live.Object), manifest: newIndex(manifest.Object)}
	var ours, all []managed.Path
	for _, entry := range managed.Entries(live) {
		paths := entry.Fields.Paths()
		all = append(all, paths...)
		if d.isOurs(entry) {
			ours = append(ours, paths...)
		}
	}
	d.ours, d.all = managed.SetOf(ours...), managed.SetOf(all...)
	return d
}

func (d decision) isOurs(entry managed.Entry) bool {
	return entry.Applied && entry.Subresource == "" && (entry.Manager == d.Manager || entry.Manager == d.Former)
}

// Decide makes the plan for applying a manifest over the live object.
func Decide(live, manifest *unstructured.Unstructured, policy Policy) Plan {
	d, entries := newDecision(live, manifest, policy), managed.Entries(live)
	ours, others := core.Partition(entries, d.isOurs)
	plan := Plan{Incomplete: d.TakeAll && len(ours) == 0 && len(others) <= 1}

	var taken, going []managed.Path
	for i, entry := range others {
		var unseen []core.Conflict
		entry.Fields, unseen = d.foldStringData(entry)
		role := d.roleOf(entry, entries)
		if !d.TakeAll && !d.Repair || role == controller {
			plan.Conflicts = append(plan.Conflicts, unseen...)
		}
		takes := d.takesFrom(entry, role)
		lost, kept := core.Partition(entry.Fields.Paths(), takes)
		for _, path := range kept {
			if role != controller && entry.Subresource == "" && d.Shared == Report && d.drops(path) && d.matters(path) {
				plan.Held = append(plan.Held, core.Conflict{Manager: entry.Manager, Field: path.String()})
			}
		}
		others[i].Fields, taken = managed.SetOf(kept...), append(taken, lost...)
		going = append(going, slices.DeleteFunc(lost, func(path managed.Path) bool { return !d.goesOnceTaken(path, role) })...)
	}

	leftovers := d.leftovers(managed.SetOf(going...), union(others))
	for i, entry := range others {
		others[i].Fields = managed.SetOf(slices.DeleteFunc(entry.Fields.Paths(), func(path managed.Path) bool {
			return slices.ContainsFunc(leftovers, path.Within)
		})...)
	}
	plan.others = union(others)
	// A map in which others keep a field must not become ours: the server would remove it with all that it holds.
	going = slices.DeleteFunc(going, func(path managed.Path) bool { return path.Name() != "" && plan.others.Reaches(path) })
	plan.Going = managed.SetOf(append(going, leftovers...)...)
	plan.dropped = managed.SetOf(slices.DeleteFunc(d.ours.Paths(), func(path managed.Path) bool { return !d.drops(path) })...)
	plan.StaysHeadless = len(entries) > 0 && d.staysHeadless(plan.others)

	renamed := slices.ContainsFunc(ours, func(entry managed.Entry) bool { return entry.Manager != d.Manager })
	plan.Changed = renamed || taken != nil || leftovers != nil || d.KeepReplicas && d.ours.Has(replicas)
	if plan.Changed {
		plan.Entries = d.entries(ours, others, plan.Going)
	}
	return plan
}

// takesFrom returns the test for the fields that an entry loses.
func (d decision) takesFrom(entry managed.Entry, role role) func(managed.Path) bool {
	yielded := map[string]bool{}
	for _, conflict := range d.Yielded {
		yielded[conflict.Field] = yielded[conflict.Field] || conflict.Manager == entry.Manager
	}
	var staysWithKubectl managed.Set
	fromKubectl := entry.Manager == clientSideApply && entry.Subresource == "" && !d.TakeAll
	if fromKubectl {
		staysWithKubectl = d.staysWithKubectl(entry)
	}
	return func(path managed.Path) bool {
		switch {
		case len(yielded) > 0 && yielded[path.String()]:
			return true
		case role == controller || entry.Subresource != "":
			return false
		case d.TakeAll:
			return d.manifest.has(path) || d.ours.Has(path) || !d.protects(path, role)
		case fromKubectl && !staysWithKubectl.Has(path):
			return true
		}
		return d.Shared == Take && d.drops(path) && d.matters(path)
	}
}

// goesOnceTaken tells the fields that are to be removed from those that the apply sets, and those that are only left with no owner.
func (d decision) goesOnceTaken(path managed.Path, role role) bool {
	if d.manifest.has(path) || !d.live.has(path) || d.KeepReplicas && path.Within(replicas) {
		return false
	}
	return d.ours.Has(path) || d.TakeAll && role != controller
}

// drops reports whether we set a field before, and the manifest no longer does.
func (d decision) drops(path managed.Path) bool {
	return d.ours.Has(path) && !d.manifest.has(path) && (!d.KeepReplicas || !path.Within(replicas))
}

// matters reports whether anyone could tell that a dropped field has stayed.
func (d decision) matters(path managed.Path) bool {
	isMap := path.Name() != "" && d.all.HasWithin(path) // its members count, each for itself
	isBookkeeping := strings.HasPrefix(path.Name(), annotations.Release) || path.Name() == annotations.Hash
	// An empty selector selects all, and in a custom resource an empty map may turn a feature on.
	emptyCounts := !resources.BuiltIn(d.object.GroupVersionKind().Group) || strings.HasSuffix(strings.ToLower(path.Name()), "selector")
	value := d.live.at(path)
	return !isMap && !isBookkeeping && !path.IsKey() && value != nil && (emptyCounts || !fields.IsEmpty(value))
}

// entries returns the new managed fields, in which we have one entry at most.
func (d decision) entries(ours, others []managed.Entry, going managed.Set) []managed.Entry {
	others = slices.DeleteFunc(others, func(entry managed.Entry) bool { return entry.Fields == nil })
	paths := slices.DeleteFunc(d.ours.Paths(), func(path managed.Path) bool { return d.KeepReplicas && path.Within(replicas) })
	paths = append(paths, going.Paths()...)
	if len(paths)+len(others) == 0 { // the server ignores an empty list of entries; every manifest has a kind
		paths = []managed.Path{managed.PathOf("kind")}
	}
	if len(paths) == 0 {
		return others
	}
	var entry managed.Entry
	if len(ours) > 0 {
		entry = ours[0]
	}
	entry.Manager, entry.Applied, entry.Fields = d.Manager, true, managed.SetOf(paths...)
	entry.APIVersion = cmp.Or(entry.APIVersion, d.object.GetAPIVersion())
	return append(others, entry)
}

func union(entries []managed.Entry) managed.Set {
	var paths []managed.Path
	for _, entry := range entries {
		paths = append(paths, entry.Fields.Paths()...)
	}
	return managed.SetOf(paths...)
}

// Settle sorts out the conflicts that the server has found. result is what the forced apply would make of the object.
// Those that need no force are with a manager that the policy takes from, or over a value that would stay as it is: the
// server finds a conflict in another spelling of a quantity, a false that it does not store, or a list that lacks its defaults.
func Settle(live, manifest, result *unstructured.Unstructured, policy Policy, conflicts []core.Conflict) (yielded, standing []core.Conflict) {
	d, entries, after := newDecision(live, manifest, policy), managed.Entries(live), newIndex(result.Object)
	yields := map[core.Conflict]bool{}
	for _, entry := range entries {
		givesWay := d.isOurs(entry) || entry.Manager == clientSideApply || (d.TakeAll || d.Repair) && d.roleOf(entry, entries) != controller
		for _, path := range entry.Fields.Paths() {
			same := entry.APIVersion == live.GetAPIVersion() && fields.Equal(d.live.at(path), after.at(path))
			if givesWay || same {
				yields[core.Conflict{Manager: entry.Manager, Field: path.String()}] = true
			}
		}
	}
	return core.Partition(conflicts, func(conflict core.Conflict) bool { return yields[conflict] })
}

// InOwnVersion returns an object's managed fields as if all had been written in its own API version, or nil if they were.
// The server converts the object to each version on record, and fails if one is gone or lacks a field of another.
func InOwnVersion(live *unstructured.Unstructured) (moved []managed.Entry) {
	entries := managed.Entries(live)
	if !slices.ContainsFunc(entries, func(entry managed.Entry) bool { return entry.APIVersion != live.GetAPIVersion() }) {
		return nil
	}
	type identity struct {
		manager, subresource string
		applied              bool
	}
	for _, group := range core.GroupBy(entries, func(entry managed.Entry) identity { return identity{entry.Manager, entry.Subresource, entry.Applied} }) {
		entry := group[len(group)-1]
		entry.APIVersion, entry.Fields = live.GetAPIVersion(), union(group)
		moved = append(moved, entry)
	}
	return moved
}
