package lazy

import (
	jsoniter "github.com/json-iterator/go"
)

// decoder turns JSON into the values of an unstructured object. An error stays in text.
type decoder struct {
	text      *jsoniter.Iterator
	fieldSets bool
	// skipped is the name of the members that are left out, if there is one.
	skipped string

	// These are stacks, on which a map or a list is put together before it is known to be new.
	members []member
	items   []any
	scratch []byte
}

type member struct {
	name  string
	value any
}

func newDecoder(text *jsoniter.Iterator, fieldSets bool) *decoder {
	return &decoder{text: text, fieldSets: fieldSets, scratch: []byte{}}
}

func (d *decoder) metadata() map[string]any {
	metadata := map[string]any{}
	d.text.ReadObjectCB(func(_ *jsoniter.Iterator, name string) bool {
		if name == "managedFields" && !d.fieldSets {
			d.skipped = "fieldsV1"
		}
		metadata[name], _ = d.value(nil)
		d.skipped = ""
		return true
	})
	return metadata
}

// value reads the next value. If that is equal to old, it returns old itself.
func (d *decoder) value(old any) (value any, same bool) {
	switch d.text.WhatIsNext() {
	case jsoniter.ObjectValue:
		return d.mapValue(old)
	case jsoniter.ArrayValue:
		return d.listValue(old)
	case jsoniter.StringValue:
		text := d.text.ReadString()
		if was, isText := old.(string); isText && was == text {
			return old, true
		}
		return text, false
	case jsoniter.NumberValue:
		value = d.number()
	case jsoniter.BoolValue:
		value = d.text.ReadBool()
	default:
		d.text.Skip() // null, or an error
	}
	return value, value == old
}

func (d *decoder) number() any {
	number := d.text.ReadNumber()
	if whole, err := number.Int64(); err == nil {
		return whole
	}
	fraction, err := number.Float64()
	if err != nil {
		d.text.ReportError("number", err.Error())
	}
	return fraction
}

func (d *decoder) mapValue(old any) (any, bool) {
	before, same := old.(map[string]any)
	first := len(d.members)
	d.text.ReadObjectCB(func(text *jsoniter.Iterator, name string) bool {
		if name == d.skipped && name != "" {
			text.Skip()
			return true
		}
		was, had := before[name]
		value, equal := d.value(was)
		same, d.members = same && had && equal, append(d.members, member{name, value})
		return text.Error == nil
	})
	read := d.members[first:]
	d.members = d.members[:first]
	if same && before != nil && len(read) == len(before) {
		return old, true
	}
	content := make(map[string]any, len(read))
	for _, m := range read {
		content[m.name] = m.value
	}
	return content, false
}

func (d *decoder) listValue(old any) (any, bool) {
	before, same := old.([]any)
	first := len(d.items)
	d.text.ReadArrayCB(func(text *jsoniter.Iterator) bool {
		var was any
		if i := len(d.items) - first; i < len(before) {
			was = before[i]
		}
		value, equal := d.value(was)
		same, d.items = same && equal, append(d.items, value)
		return text.Error == nil
	})
	read := d.items[first:]
	d.items = d.items[:first]
	if same && before != nil && len(read) == len(before) {
		return old, true
	}
	return append(make([]any, 0, len(read)), read...), false
}
