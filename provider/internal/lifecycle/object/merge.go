package object

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/managed"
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

// merge works out what an update writes, so that it changes no ignored field.
//
// A host makes a field "ignored" by copying it from its state into the plan. That value
// need not be the cluster's: the state may be stale, and a refresh does not record an
// autoscaler's count. So writing the plan as it is would overwrite an ignored field.
type merge struct {
	// Old is the manifest in the host's state, and New the planned one.
	Old, New *unstructured.Unstructured
	// Live is the object in the cluster, with its managed fields, or nil.
	Live *unstructured.Unstructured
	// Managers are the resource's field managers: the present one, and any before it.
	Managers []string
	// Ignored reports whether the user is known to ignore a field of New. Nil means that nothing is ignored.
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
func (m merge) Manifest() *unstructured.Unstructured {
	if m.Live == nil || m.Ignored == nil {
		return m.New
	}
	root := field{old: asStored(m.Old), new: asStored(m.New), live: m.Live.Object, owned: managed.All(m.Live)}
	// If we applied another API version, our fields may have other paths in this one, so none can be left out.
	root.ours, root.atomic = managed.AppliedBy(m.Live, m.Managers...)
	return &unstructured.Unstructured{Object: m.members(root, nil)}
}

// field is one place in the three versions of an object.
type field struct {
	path           Path
	old, new, live any
	// ours are the parts that we own, and owned those that anyone does.
	ours, owned managed.Set
	// atomic says that the field is part of a value that the server replaces as a
	// whole, so to leave it out is to remove it.
	atomic bool
}

func (f field) below(step any, key string) field {
	return field{
		path: append(slices.Clip(f.path), step),
		old:  Path{step}.In(f.old), new: Path{step}.In(f.new), live: Path{step}.In(f.live),
		ours: f.ours.Child(key), owned: f.owned.Child(key),
		atomic: f.atomic || f.owned.Whole(),
	}
}

// value returns what to write for a field, and false to leave it out.
func (m merge) value(f field, keyFields map[string]any) (any, bool) {
	if f.ours == nil && !f.atomic && m.staysWithOthers(f) {
		return nil, false
	}
	switch planned := f.new.(type) {
	case map[string]any:
		_, isMap := f.live.(map[string]any)
		// The server drops a map with its last key.
		emptied := f.live == nil && keyFields == nil && !f.atomic && !m.MayIgnoreAny
		if isMap || emptied {
			members := m.members(f, keyFields)
			if len(members) > 0 || len(planned) > 0 {
				return members, len(members) > 0 || f.ours != nil || f.atomic
			}
		}
	case []any:
		live, _ := f.live.([]any)
		list := f.owned.List()
		if len(list.Keys) > 0 && len(planned) > 0 {
			merged := m.mergedItems(f, list)
			return merged, len(merged) > 0 || f.ours != nil || f.atomic
		}
		if len(live) == len(planned) {
			return m.orderedItems(f), true
		}
	}
	if equal(f.old, f.new) && m.ignored(f.path) {
		if f.live == nil && f.ours != nil {
			return f.new, true // the server does not store an empty value
		}
		return f.live, f.live != nil
	}
	return f.new, true
}

// staysWithOthers reports whether to leave out a field of which we own no part.
func (m merge) staysWithOthers(f field) bool {
	switch {
	case !equal(f.old, f.new):
		return false
	case m.ignored(f.path):
		return true
	case m.Retry && !f.owned.Whole():
		return false // it may be we who removed it, or a part of it
	}
	// An equal value is written, which is how an imported field becomes ours too.
	return m.MayIgnoreAny && !equal(f.new, f.live)
}

func (m merge) members(f field, keyFields map[string]any) map[string]any {
	planned, _ := f.new.(map[string]any)
	members := make(map[string]any, len(planned))
	for name, given := range planned {
		member := f.below(name, "f:"+name)
		_, isKey := keyFields[name]
		switch {
		case isKey || given == nil || namesTheObject(member.path):
			members[name] = given
		case len(f.path) == 0 && name == "metadata":
			members[name] = m.members(member, nil)
		default:
			value, write := m.value(member, nil)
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
		kept := m.ignoredPart(f.below(name, key))
		if kept != nil {
			members[name] = kept
		}
	}
	return members
}

// ignoredPart returns what must stay of a field of ours that the plan lacks, or nil.
// Pulumi cannot copy an ignored value into a map that the program has dropped.
func (m merge) ignoredPart(f field) any {
	_, isMap := f.live.(map[string]any)
	if !isMap || f.ours.Whole() {
		if m.ignored(f.path) {
			return f.live
		}
		return nil
	}
	members := m.members(f, nil)
	if len(members) == 0 {
		return nil
	}
	return members
}

// mergedItems is for a list whose items have owners of their own, such as containers.
// They are matched as the server matches them, since others may have added some.
func (m merge) mergedItems(f field, list managed.List) []any {
	byIdentity := func(value any) map[string]any {
		items, _ := value.([]any)
		found := make(map[string]any, len(items))
		for _, item := range items {
			found[list.Identity(item)] = item
		}
		return found
	}
	old, live := byIdentity(f.old), byIdentity(f.live)
	planned, _ := f.new.([]any)
	items := []any{}
	for i, given := range planned {
		identity := list.Identity(given)
		item := f.below(i, list.Keys[identity])
		item.old, item.live = old[identity], live[identity]
		// An item that is there and has no owner on record has a key that we cannot read.
		item.atomic = item.atomic || item.live != nil && item.owned == nil
		value, write := m.value(item, list.KeyFields)
		if write {
			items = append(items, value)
		}
	}
	return items
}

// orderedItems is for a list that the server replaces as a whole, such as args.
func (m merge) orderedItems(f field) []any {
	planned, _ := f.new.([]any)
	items := slices.Clone(planned)
	for i := range planned {
		item := f.below(i, "")
		item.atomic = true
		value, write := m.value(item, nil)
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
func (m merge) ignored(path Path) bool {
	if len(path) > 0 && len(path) <= 2 && path[0] == "data" && secret.Is(m.New) {
		inPlainText := append(Path{"stringData"}, path[1:]...)
		if inPlainText.In(m.New.Object) != nil {
			return len(path) == 2 && m.Ignored(inPlainText)
		}
		if path.In(m.New.Object) == nil && m.Ignored(inPlainText) {
			return true
		}
	}
	return m.Ignored(path)
}

// asStored returns a manifest with a Secret's values all in data, as the cluster has them.
func asStored(manifest *unstructured.Unstructured) map[string]any {
	stored := maps.Clone(manifest.Object)
	if secret.Is(manifest) {
		_ = secret.FoldStringData(stored) // a malformed one stays as it is, for the write to refuse
	}
	return stored
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value) // every value here came from JSON
	return string(encoded)
}

// equal reports whether two values are the same JSON, whatever the Go types of their numbers.
func equal(a, b any) bool { return asJSON(a) == asJSON(b) }
