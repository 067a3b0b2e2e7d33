package owners

import (
	"encoding/json"
	"strings"

	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/managed"
)

// index finds the fields of a value by their paths in the managed fields. It remembers what it has found.
// A null counts as absent, as it will be once the server has refused it.
type index struct {
	value any
	// position is that of an item in its list.
	position int
	children map[string]*index
	// positions has a list's items by their identity, for each set of key fields.
	positions map[string]map[string]int
}

func newIndex(value any) *index { return &index{value: value} }

func (x *index) has(path managed.Path) bool { return x.find(path) != nil }

// at returns nil for a field that is absent.
func (x *index) at(path managed.Path) any {
	found := x.find(path)
	if found == nil {
		return nil
	}
	return found.value
}

func (x *index) find(path managed.Path) *index {
	for _, key := range path {
		child, known := x.children[key]
		if !known {
			if x.children == nil {
				x.children = map[string]*index{}
			}
			child = x.child(key)
			x.children[key] = child
		}
		if child == nil {
			return nil
		}
		x = child
	}
	return x
}

func (x *index) child(key string) *index {
	switch value := x.value.(type) {
	case map[string]any:
		name, isMember := strings.CutPrefix(key, "f:")
		if isMember && value[name] != nil {
			return &index{value: value[name]}
		}
	case []any:
		if position, found := x.positionOf(value, key); found {
			return &index{value: value[position], position: position}
		}
	}
	return nil
}

// positionOf finds an item. The key holds the server's default for a field that the item leaves out.
func (x *index) positionOf(items []any, key string) (position int, found bool) {
	var wanted any
	if _, encoded, _ := strings.Cut(key, ":"); strings.HasPrefix(key, "f:") || json.Unmarshal([]byte(encoded), &wanted) != nil {
		return 0, false
	}
	list := managed.List{KeyFields: managed.KeyFields(key)}
	names := strings.Join(fields.Keys(list.KeyFields, nil), ",")
	if x.positions == nil {
		x.positions = map[string]map[string]int{}
	}
	if x.positions[names] == nil {
		x.positions[names] = map[string]int{}
		for i, item := range items {
			x.positions[names][list.Identity(item)] = i
		}
	}
	position, found = x.positions[names][list.Identity(wanted)]
	for name := range list.KeyFields {
		if !found && name != "protocol" { // Identity knows that one's default
			partial := managed.KeyFields(key)
			delete(partial, name)
			position, found = x.positions[names][list.Identity(partial)]
		}
	}
	return position, found
}
