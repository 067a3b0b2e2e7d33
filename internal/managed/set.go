package managed

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

// Set is a node of an object's managed fields. Its keys are "f:NAME" for a map's members, and "k:KEYS" or
// "v:VALUE" for a list's items. It is nil where nothing is owned, and empty for a value that is owned as a whole.
type Set map[string]Set

// All returns the fields that any manager owns.
func All(object *unstructured.Unstructured) (all Set) {
	entries, _ := status.Field(object.Object, "metadata", "managedFields").([]any)
	for _, entry := range entries {
		entry, _ := entry.(map[string]any)
		all = all.withEntry(entry)
	}
	return all
}

// Entry is what one manager owns by one kind of operation.
type Entry struct {
	Manager string
	// Applied is true for a server-side apply, and false for an update.
	Applied bool
	// APIVersion is the version that the paths of Fields are in.
	APIVersion, Subresource, Time string
	Fields                        Set
}

// Entries returns all of an object's managed fields.
func Entries(object *unstructured.Unstructured) (all []Entry) {
	entries, _ := status.Field(object.Object, "metadata", "managedFields").([]any)
	for _, entry := range entries {
		entry, _ := entry.(map[string]any)
		text := func(key string) string {
			value, _ := entry[key].(string)
			return value
		}
		all = append(all, Entry{
			Manager: text("manager"), Applied: text("operation") == "Apply", Fields: Set(nil).withEntry(entry),
			APIVersion: text("apiVersion"), Subresource: text("subresource"), Time: text("time"),
		})
	}
	return all
}

// Encode returns the value of metadata.managedFields that holds the entries.
func Encode(entries []Entry) []any {
	all := []any{}
	for _, entry := range entries {
		encoded := map[string]any{"operation": "Update", "fieldsType": "FieldsV1", "fieldsV1": entry.Fields.encode()}
		if entry.Applied {
			encoded["operation"] = "Apply"
		}
		texts := map[string]string{"manager": entry.Manager, "apiVersion": entry.APIVersion, "subresource": entry.Subresource, "time": entry.Time}
		for key, text := range texts {
			if text != "" {
				encoded[key] = text
			}
		}
		all = append(all, encoded)
	}
	return all
}

func (s Set) encode() map[string]any {
	encoded := make(map[string]any, len(s))
	for key, child := range s {
		encoded[key] = child.encode()
	}
	return encoded
}

// AppliedBy returns the fields that the managers own by server-side apply. otherVersion says
// that some were applied in another API version than the object's, where their paths may differ.
func AppliedBy(object *unstructured.Unstructured, managers ...string) (owned Set, otherVersion bool) {
	for _, entry := range applied(object) {
		manager, _ := entry["manager"].(string)
		if slices.Contains(managers, manager) {
			owned = owned.withEntry(entry)
			otherVersion = otherVersion || entry["apiVersion"] != object.GetAPIVersion()
		}
	}
	return owned, otherVersion
}

// LikelyApplier returns the one manager that has applied only fields of a manifest, or "". The object may be nil.
func LikelyApplier(object *unstructured.Unstructured, manifest map[string]any) string {
	likely := slices.DeleteFunc(Appliers(object), func(manager string) bool {
		fields, _ := AppliedBy(object, manager)
		return !fields.within(manifest)
	})
	if len(likely) != 1 {
		return ""
	}
	return likely[0]
}

func (s Set) withEntry(entry map[string]any) Set {
	fields := status.Map(entry, "fieldsV1")
	if len(fields) > 0 { // no manager owns an object as a whole
		return s.with(fields)
	}
	return s
}

func (s Set) with(fields map[string]any) Set {
	if s == nil {
		s = Set{}
	}
	for key := range fields {
		s[key] = s[key].with(status.Map(fields, key))
	}
	return s
}

// Whole reports whether the value is owned as a whole.
func (s Set) Whole() bool { return s != nil && len(s) == 0 }

// Child returns the set below a key. What lies within a whole value is owned with it.
func (s Set) Child(key string) Set {
	if s.Whole() {
		return s
	}
	return s[key]
}

// At returns the set at a path of map members.
func (s Set) At(path ...string) Set {
	for _, name := range path {
		s = s.Child("f:" + name)
	}
	return s
}

// within reports whether a manifest gives every field of the set. It does not look into lists.
func (s Set) within(manifest any) bool {
	members, _ := manifest.(map[string]any)
	for key, child := range s {
		name, isMember := strings.CutPrefix(key, "f:")
		value, given := members[name]
		if isMember && (!given || !child.within(value)) {
			return false
		}
	}
	return true
}

// List describes a list that the server merges item by item.
type List struct {
	// KeyFields has the names of the fields that identify an item. It is nil if the items are no maps.
	KeyFields map[string]any
	// Keys has the key in the Set of each item that has an owner, by the item's [List.Identity].
	Keys map[string]string
}

// List returns the owned items of a list. One that is owned as a whole has no Keys.
func (s Set) List() List {
	list := List{Keys: map[string]string{}}
	for key := range s {
		prefix, encoded, _ := strings.Cut(key, ":")
		var item any
		if prefix != "k" && prefix != "v" || json.Unmarshal([]byte(encoded), &item) != nil {
			continue
		}
		if prefix == "k" {
			list.KeyFields, _ = item.(map[string]any)
		}
		list.Keys[asJSON(item)] = key
	}
	return list
}

// Identity returns, as text, what tells an item from the others in the list.
func (l List) Identity(item any) string {
	if l.KeyFields == nil {
		return asJSON(item)
	}
	members, _ := item.(map[string]any)
	keys := map[string]any{}
	for name := range l.KeyFields {
		keys[name] = members[name]
		if name == "protocol" && members[name] == nil { // a port's key holds the server's default
			keys[name] = "TCP"
		}
	}
	return asJSON(keys)
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value) // every value here came from JSON
	return string(encoded)
}
