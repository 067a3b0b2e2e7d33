package lifecycle

import (
	"encoding/json"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// fieldSet is a node of an object's managed fields. Its keys are "f:NAME" for a map's
// members, and "k:KEYS" or "v:VALUE" for a list's items. It is nil where nothing is
// owned, and empty for a value that is owned as a whole.
type fieldSet map[string]fieldSet

func fieldsOf(entry metav1.ManagedFieldsEntry) fieldSet {
	var set fieldSet
	if entry.FieldsV1 != nil {
		_ = json.Unmarshal(entry.FieldsV1.Raw, &set) // the server wrote it
	}
	if len(set) == 0 {
		return nil // no manager owns an object as a whole
	}
	return set
}

// applied reports whether an entry comes from a server-side apply of the object itself.
func applied(entry metav1.ManagedFieldsEntry) bool {
	return entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == ""
}

func (s fieldSet) whole() bool { return s != nil && len(s) == 0 }

// child returns the set below a key. What lies within a whole value is owned with it.
func (s fieldSet) child(key string) fieldSet {
	if s.whole() {
		return s
	}
	return s[key]
}

func (s fieldSet) hasAnnotation(key string) bool {
	return s["f:metadata"]["f:annotations"]["f:"+key] != nil
}

// union returns the fields of both sets. It changes s.
func (s fieldSet) union(other fieldSet) fieldSet {
	if s == nil && other != nil {
		s = fieldSet{}
	}
	for key, child := range other {
		s[key] = s[key].union(child)
	}
	return s
}

// within reports whether a manifest gives every field of the set. It does not look into lists.
func (s fieldSet) within(manifest any) bool {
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

// listItem identifies an item of a list that the server merges item by item.
type listItem struct {
	// key is the item's key in a fieldSet.
	key string
	// keyFields identify an item that is a map, and value one that is not.
	keyFields map[string]any
	value     any
}

// items returns the items that have an owner. A list that is owned as a whole has none.
func (s fieldSet) items() (items []listItem) {
	for key := range s {
		item := listItem{key: key}
		prefix, encoded, _ := strings.Cut(key, ":")
		if prefix == "k" && json.Unmarshal([]byte(encoded), &item.keyFields) == nil ||
			prefix == "v" && json.Unmarshal([]byte(encoded), &item.value) == nil {
			items = append(items, item)
		}
	}
	return items
}

// identity returns, as text, what tells a value from the others in this item's list.
func (i listItem) identity(value any) string {
	if i.keyFields == nil {
		return asJSON(value)
	}
	members, _ := value.(map[string]any)
	keys := map[string]any{}
	for name := range i.keyFields {
		keys[name] = members[name]
		if name == "protocol" && members[name] == nil { // a port's key holds the server's default
			keys[name] = "TCP"
		}
	}
	return asJSON(keys)
}

// ownIdentity is the identity of the item itself.
func (i listItem) ownIdentity() string {
	if i.keyFields == nil {
		return asJSON(i.value)
	}
	return asJSON(i.keyFields)
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value) // every value here came from JSON
	return string(encoded)
}

// Equal reports whether two values are the same JSON, whatever the Go types of their numbers.
func Equal(a, b any) bool { return asJSON(a) == asJSON(b) }
