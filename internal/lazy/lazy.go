// Package lazy reads the API server's JSON no further than it is needed. The result is what
// client-go's dynamic client would give.
//
// It uses the parser that apimachinery already links, since encoding/json cannot skip a value cheaply.
package lazy

import (
	"errors"
	"io"
	"maps"
	"strings"
	"sync"

	jsoniter "github.com/json-iterator/go"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
)

// ErrMalformed stands for each of the parser's own errors, which quote the text, and so might quote a Secret.
var ErrMalformed = errors.New("the answer is cut short, or is not from a Kubernetes API server")

// Object is an object of which only the apiVersion, the kind and the metadata have been decoded.
type Object struct {
	*unstructured.Unstructured
	rest []part

	decoding sync.Once
	whole    *unstructured.Unstructured
}

// part is a top-level field, as JSON that is known to be well formed.
type part struct {
	name string
	text []byte
}

// Decode returns the whole object, and is safe for concurrent use. Only the first call does the work. What is
// equal in its earlier version of the object, which may be nil, is shared with that.
func (o *Object) Decode(earlier *unstructured.Unstructured) *unstructured.Unstructured {
	o.decoding.Do(func() { o.whole, o.rest = o.decode(earlier), nil })
	return o.whole
}

func (o *Object) decode(earlier *unstructured.Unstructured) *unstructured.Unstructured {
	var before map[string]any
	if earlier != nil {
		before = earlier.Object
	}
	content := maps.Clone(o.Object)
	d := newDecoder(jsoniter.ConfigDefault.BorrowIterator(nil), true)
	defer jsoniter.ConfigDefault.ReturnIterator(d.text)
	for _, p := range o.rest {
		d.text.ResetBytes(p.text).Error = nil // a number that ends the text leaves io.EOF there
		content[p.name], _ = d.value(before[p.name])
	}
	return &unstructured.Unstructured{Object: content}
}

// object reads an object, or returns nil for anything else.
func (d *decoder) object() *Object {
	if d.text.WhatIsNext() != jsoniter.ObjectValue {
		d.text.Skip()
		return nil
	}
	o := &Object{Unstructured: &unstructured.Unstructured{Object: map[string]any{}}}
	d.text.ReadObjectCB(func(text *jsoniter.Iterator, name string) bool {
		switch name {
		case "apiVersion", "kind":
			o.Object[name], _ = d.value(nil)
		case "metadata":
			o.Object[name] = d.metadata()
		default:
			d.scratch = text.SkipAndAppendBytes(d.scratch[:0])
			o.rest = append(o.rest, part{name, append([]byte(nil), d.scratch...)})
		}
		return true
	})
	return o
}

// Parse reads one object. fieldSets is as for [NewEvents].
func Parse(body []byte, fieldSets bool) (*Object, error) {
	d := newDecoder(jsoniter.ParseBytes(jsoniter.ConfigDefault, body), fieldSets)
	object := d.object()
	if d.text.Error != nil || object == nil || object.GetKind() == "" {
		return nil, ErrMalformed
	}
	return object, nil
}

// Events is a watch's stream.
type Events struct{ decoder *decoder }

// NewEvents reads the body of a watch. Without fieldSets, the entries of managedFields lack their fieldsV1, which are most of an object.
func NewEvents(body io.Reader, fieldSets bool) Events {
	const bufferSize = 8 << 10
	return Events{newDecoder(jsoniter.Parse(jsoniter.ConfigDefault, body, bufferSize), fieldSets)}
}

// Next blocks until there is another event. It returns [io.EOF] at the end of the stream.
func (e Events) Next() (kind watch.EventType, object *Object, _ error) {
	d := e.decoder
	if d.text.WhatIsNext() == jsoniter.InvalidValue && d.text.Error != nil {
		return "", nil, d.text.Error // the reader's
	}
	d.text.ReadObjectCB(func(text *jsoniter.Iterator, name string) bool {
		switch name {
		case "type":
			kind = watch.EventType(text.ReadString())
		case "object":
			object = d.object()
		default:
			text.Skip()
		}
		return true
	})
	if d.text.Error != nil || kind == "" || object == nil {
		return "", nil, ErrMalformed
	}
	return kind, object, nil
}

// List reads the answer to a list. fieldSets is as for [NewEvents].
func List(body []byte, fieldSets bool) (items []*Object, meta metav1.ListMeta, _ error) {
	var apiVersion, kind string
	hasItems := false
	d := newDecoder(jsoniter.ParseBytes(jsoniter.ConfigDefault, body), fieldSets)
	d.text.ReadObjectCB(func(text *jsoniter.Iterator, name string) bool {
		switch name {
		case "apiVersion":
			apiVersion = text.ReadString()
		case "kind":
			kind = text.ReadString()
		case "metadata":
			list := unstructured.Unstructured{Object: map[string]any{name: d.metadata()}}
			meta.ResourceVersion, meta.Continue = list.GetResourceVersion(), list.GetContinue()
		case "items":
			hasItems = true
			return text.ReadArrayCB(func(*jsoniter.Iterator) bool {
				items = append(items, d.object())
				return items[len(items)-1] != nil
			})
		default:
			text.Skip()
		}
		return true
	})
	isList := strings.HasSuffix(kind, "List") || kind != "" && hasItems // a CRD may give its list any kind
	if d.text.Error != nil || !isList || len(items) > 0 && items[len(items)-1] == nil {
		return nil, meta, ErrMalformed
	}
	for _, item := range items {
		if item.GetKind() == "" { // as in a list of a built-in kind
			item.SetAPIVersion(apiVersion)
			item.SetKind(strings.TrimSuffix(kind, "List"))
		}
	}
	return items, meta, nil
}
