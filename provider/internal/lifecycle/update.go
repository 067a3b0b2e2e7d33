package lifecycle

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/secret"
)

// Path leads to a field of a manifest, by keys (strings) and list indexes (ints).
type Path []any

// In returns the value at the path, or nil.
func (p Path) In(value any) any {
	for _, step := range p {
		switch step := step.(type) {
		case string:
			members, _ := value.(map[string]any)
			value = members[step]
		case int:
			items, _ := value.([]any)
			if step >= len(items) {
				return nil
			}
			value = items[step]
		}
	}
	return value
}

// Update is a planned write to an object that exists.
//
// A host makes a field "ignored" by copying it from its state into the plan. That value
// need not be the cluster's: the state may be stale, and a refresh does not record an
// autoscaler's count. So writing the plan as it is would overwrite an ignored field.
type Update struct {
	// Old is the manifest in the host's state, and New the planned one.
	Old, New *unstructured.Unstructured
	// Live is the object in the cluster, with its managed fields, or nil.
	Live *unstructured.Unstructured
	// Managers are the resource's field managers: the present one, and any before it.
	Managers []string
	// Ignored reports whether the user is known to ignore a field of New.
	Ignored func(Path) bool
	// MayIgnoreAny is for a host that does not say what is ignored. What others have
	// done to any field that the plan does not change then stays too.
	MayIgnoreAny bool
	// Retry says that the last write may have removed fields that Old still has.
	Retry bool
}

// Manifest returns what to write: every change from Old to New, and nothing that would
// change an ignored field. Such a field is left out if others own it, so that the write
// cannot race with theirs. Otherwise leaving it out would delete it, and it gets its live value.
func (u Update) Manifest() *unstructured.Unstructured {
	if u.Live == nil {
		return u.New
	}
	root := field{old: asStored(u.Old), new: asStored(u.New), live: u.Live.Object}
	for _, entry := range u.Live.GetManagedFields() {
		set := fieldsOf(entry)
		root.anyones = root.anyones.union(set)
		if applied(entry) && slices.Contains(u.Managers, entry.Manager) {
			root.ours = root.ours.union(set)
			if entry.APIVersion != u.Live.GetAPIVersion() {
				root.indivisible = true // our fields may have other paths in this version
			}
		}
	}
	return &unstructured.Unstructured{Object: u.members(root, nil)}
}

// field is one place in the three versions of an object.
type field struct {
	path           Path
	old, new, live any
	ours, anyones  fieldSet
	// indivisible says that the field is part of a value that the server replaces as a
	// whole, so to leave it out is to remove it.
	indivisible bool
}

func (f field) below(step any, key string) field {
	return field{
		path: append(slices.Clip(f.path), step),
		old:  Path{step}.In(f.old), new: Path{step}.In(f.new), live: Path{step}.In(f.live),
		ours: f.ours.child(key), anyones: f.anyones.child(key),
		indivisible: f.indivisible || f.anyones.whole(),
	}
}

// value returns what to write for a field, and false to leave it out.
func (u Update) value(f field, keyFields map[string]any) (any, bool) {
	if f.ours == nil && !f.indivisible && u.staysWithOthers(f) {
		return nil, false
	}
	switch planned := f.new.(type) {
	case map[string]any:
		_, isMap := f.live.(map[string]any)
		emptied := f.live == nil && keyFields == nil && !f.indivisible && !u.MayIgnoreAny // the server drops a map with its last key
		if isMap || emptied {
			members := u.members(f, keyFields)
			if len(members) > 0 || len(planned) > 0 {
				return members, len(members) > 0 || f.ours != nil || f.indivisible
			}
		}
	case []any:
		live, _ := f.live.([]any)
		if items := f.anyones.items(); len(items) > 0 && len(planned) > 0 {
			merged := u.mergedItems(f, items)
			return merged, len(merged) > 0 || f.ours != nil || f.indivisible
		}
		if len(live) == len(planned) {
			return u.orderedItems(f), true
		}
	}
	if Equal(f.old, f.new) && u.ignored(f.path) {
		if f.live == nil && f.ours != nil {
			return f.new, true // the server does not store an empty value
		}
		return f.live, f.live != nil
	}
	return f.new, true
}

// staysWithOthers reports whether to leave out a field of which we own no part.
func (u Update) staysWithOthers(f field) bool {
	switch {
	case !Equal(f.old, f.new):
		return false
	case u.ignored(f.path):
		return true
	case u.Retry && !f.anyones.whole():
		return false // it may be we who removed it, or a part of it
	}
	// An equal value is written, which is how an imported field becomes ours too.
	return u.MayIgnoreAny && !Equal(f.new, f.live)
}

func (u Update) members(f field, keyFields map[string]any) map[string]any {
	planned, _ := f.new.(map[string]any)
	members := make(map[string]any, len(planned))
	for name, given := range planned {
		member := f.below(name, "f:"+name)
		_, isKey := keyFields[name]
		switch {
		case isKey || given == nil || namesTheObject(member.path):
			members[name] = given
		case len(f.path) == 0 && name == "metadata":
			members[name] = u.members(member, nil)
		default:
			value, write := u.value(member, nil)
			if write {
				members[name] = value
			}
		}
	}
	for key := range f.ours {
		name, isMember := strings.CutPrefix(key, "f:")
		if !isMember || planned[name] != nil {
			continue
		}
		kept := u.ignoredPart(f.below(name, key))
		if kept != nil {
			members[name] = kept
		}
	}
	return members
}

// ignoredPart returns what must stay of a field of ours that the plan lacks, or nil.
// Pulumi cannot copy an ignored value into a map that the program has dropped.
func (u Update) ignoredPart(f field) any {
	_, isMap := f.live.(map[string]any)
	if !isMap || f.ours.whole() {
		if u.ignored(f.path) {
			return f.live
		}
		return nil
	}
	members := u.members(f, nil)
	if len(members) == 0 {
		return nil
	}
	return members
}

// mergedItems is for a list whose items have owners of their own, such as containers.
// They are matched as the server matches them, since others may have added some.
func (u Update) mergedItems(f field, owned []listItem) []any {
	sample := owned[0]
	byIdentity := func(list any) map[string]any {
		items, _ := list.([]any)
		found := make(map[string]any, len(items))
		for _, item := range items {
			found[sample.identity(item)] = item
		}
		return found
	}
	keys := map[string]string{}
	for _, item := range owned {
		keys[item.ownIdentity()] = item.key
	}
	old, live := byIdentity(f.old), byIdentity(f.live)
	planned, _ := f.new.([]any)
	items := []any{}
	for i, given := range planned {
		identity := sample.identity(given)
		item := f.below(i, keys[identity])
		item.old, item.live = old[identity], live[identity]
		// An item that is there and has no owner on record has a key that we cannot read.
		item.indivisible = item.indivisible || item.live != nil && item.anyones == nil
		value, write := u.value(item, sample.keyFields)
		if write {
			items = append(items, value)
		}
	}
	return items
}

// orderedItems is for a list that the server replaces as a whole, such as args.
func (u Update) orderedItems(f field) []any {
	planned, _ := f.new.([]any)
	items := slices.Clone(planned)
	for i := range planned {
		item := f.below(i, "")
		item.indivisible = true
		value, write := u.value(item, nil)
		if write {
			items[i] = value
		}
	}
	return items
}

func namesTheObject(path Path) bool {
	if len(path) == 1 {
		return path[0] == "apiVersion" || path[0] == "kind"
	}
	return len(path) == 2 && path[0] == "metadata" && (path[1] == "name" || path[1] == "namespace" || path[1] == "generateName")
}

// ignored asks about a Secret's value under the name that the user gave it.
func (u Update) ignored(path Path) bool {
	if len(path) > 0 && len(path) <= 2 && path[0] == "data" && secret.Is(u.New) {
		inPlainText := append(Path{"stringData"}, path[1:]...)
		if inPlainText.In(u.New.Object) != nil {
			return len(path) == 2 && u.Ignored(inPlainText)
		}
		if path.In(u.New.Object) == nil && u.Ignored(inPlainText) {
			return true
		}
	}
	return u.Ignored(path)
}

// asStored returns a manifest with a Secret's values all in data, as the cluster has them.
func asStored(manifest *unstructured.Unstructured) map[string]any {
	stored := maps.Clone(manifest.Object)
	if secret.Is(manifest) {
		_ = secret.FoldStringData(stored) // a malformed one stays as it is, for the write to refuse
	}
	return stored
}
