package provider

import (
	"fmt"
	"maps"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// unknown stands in JSON for a value that the host does not know yet.
const unknown = "(known after apply) 6f1c0a52"

// attributes are the members of a configuration, plan, state, block or map. The
// framework's struct models do not fit, since the settings are listed at run time.
type attributes map[string]tftypes.Value

// attributesOf returns a copy of the members, and none for a null or unknown value.
func attributesOf(value tftypes.Value) attributes {
	var members map[string]tftypes.Value
	_ = value.As(&members) // an error leaves it nil
	return maps.Clone(members)
}

// elements returns those of a list, tuple or set, and none for any other value.
func elements(value tftypes.Value) (all []tftypes.Value) {
	_ = value.As(&all) // an error leaves it nil
	return all
}

// has reports whether the attribute is set, even to something unknown.
func (a attributes) has(name string) bool { return !a[name].IsNull() }

// known reports whether the attribute holds no unknown value, at any depth.
func (a attributes) known(name string) bool { return !a.has(name) || a[name].IsFullyKnown() }

// text returns a string, number or bool as text, and "" if it is null or unknown.
func (a attributes) text(name string) string { return textOf(a[name]) }

func (a attributes) list(name string) (all []string) {
	for _, element := range elements(a[name]) {
		all = append(all, textOf(element))
	}
	return all
}

func textOf(value tftypes.Value) string {
	if value.IsNull() || !value.IsKnown() {
		return ""
	}
	return fmt.Sprint(toJSON(value))
}

// set stores a JSON value in an attribute that is dynamic, a string or a bool.
func (a attributes) set(name string, value any) { a[name] = fromJSON(value) }

// toJSON converts a value for package unstructured. A member that is null is left
// out, because that is how HCL writes an optional one.
func toJSON(value tftypes.Value) any {
	if value.IsNull() {
		return nil
	}
	if !value.IsKnown() {
		return unknown
	}
	switch value.Type().(type) {
	case tftypes.List, tftypes.Set, tftypes.Tuple:
		items := []any{}
		for _, element := range elements(value) {
			items = append(items, toJSON(element))
		}
		return items
	case tftypes.Map, tftypes.Object:
		object := map[string]any{}
		for name, member := range attributesOf(value) {
			if !member.IsNull() {
				object[name] = toJSON(member)
			}
		}
		return object
	}
	var (
		text   string
		number big.Float
	)
	switch {
	case value.As(&text) == nil:
		return text
	case value.As(&number) != nil:
		return value.Equal(tftypes.NewValue(tftypes.Bool, true))
	}
	if whole, accuracy := number.Int64(); accuracy == big.Exact {
		return whole
	}
	fraction, _ := number.Float64()
	return fraction
}

// fromJSON converts a value of package unstructured to the types that jsondecode gives.
func fromJSON(value any) tftypes.Value {
	switch value := value.(type) {
	case tftypes.Value:
		return value
	case string:
		return tftypes.NewValue(tftypes.String, value)
	case bool:
		return tftypes.NewValue(tftypes.Bool, value)
	case int64, float64:
		return tftypes.NewValue(tftypes.Number, value)
	case []any:
		items, types := make([]tftypes.Value, len(value)), make([]tftypes.Type, len(value))
		for i, item := range value {
			items[i] = fromJSON(item)
			types[i] = items[i].Type()
		}
		return tftypes.NewValue(tftypes.Tuple{ElementTypes: types}, items)
	case map[string]any:
		members, types := map[string]tftypes.Value{}, map[string]tftypes.Type{}
		for name, member := range value {
			members[name] = fromJSON(member)
			types[name] = members[name].Type()
		}
		return tftypes.NewValue(tftypes.Object{AttributeTypes: types}, members)
	}
	return tftypes.NewValue(tftypes.String, nil) // a null needs some type
}
