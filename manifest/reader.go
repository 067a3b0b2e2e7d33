package manifest

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// reader gathers the objects of one call, within one set of limits.
type reader struct {
	objects   []Object
	bytesLeft int64
	onEmpty   func(file string)
}

// read adds the objects of one input. A file that was found in a folder is skipped
// if all of it is another tool's.
func (r *reader) read(input io.Reader, name string, inFolder bool) error {
	var raw strings.Builder
	size, err := io.Copy(&raw, io.LimitReader(input, r.bytesLeft+1))
	if err != nil {
		return err
	}
	r.bytesLeft -= size
	if r.bytesLeft < 0 {
		return errTooLarge
	}
	text, err := normalize(raw.String())
	if err != nil {
		return err
	}
	before := len(r.objects)
	var foreign error // the first document that looks like another tool's
	for d := range documents(text) {
		roots, err := d.parse()
		if err != nil {
			return err
		}
		for root := range roots {
			if err := r.checkLimits(root, 0, nil); err != nil {
				return err
			}
			value, err := valueOf(root)
			switch {
			case err != nil:
				return err
			case !inFolder || !isForeign(value):
				if err := r.add(value, root, name); err != nil {
					return err
				}
			case foreign == nil:
				foreign = errorAt(root.Line, "the object has no kind")
			}
		}
	}
	switch {
	case len(r.objects) > before:
		return foreign
	case foreign != nil && strings.HasPrefix(strings.ToLower(filepath.Base(name)), "kustomization."):
		return errorAt(0, "this folder is %s", kustomizeInput) // without it, the other files mean something else
	case r.onEmpty != nil:
		r.onEmpty(name)
	}
	return nil
}

// isForeign reports whether a document is a mapping with none of the fields of an object. A
// manifest that merely lacks some must not be skipped, or its object could be pruned.
func isForeign(value any) bool {
	fields, _ := value.(map[string]any)
	return len(fields) > 0 && !slices.ContainsFunc([]string{"apiVersion", "kind", "metadata", "spec", "items"}, func(key string) bool {
		_, ok := fields[key]
		return ok
	})
}

// add takes an object or a list of them. The node only supplies line numbers.
func (r *reader) add(value any, node *yaml.Node, file string) error {
	items, isSequence := value.([]any)
	fields, isMapping := value.(map[string]any)
	switch {
	case value == nil || isMapping && len(fields) == 0:
		return nil
	case isSequence:
		for i, item := range items {
			itemNode := node
			if node.Kind == yaml.SequenceNode && i < len(node.Content) {
				itemNode = node.Content[i]
			}
			if err := r.add(item, itemNode, file); err != nil {
				return err
			}
		}
		return nil
	case !isMapping:
		return errorAt(node.Line, "not a Kubernetes object: expected a mapping with apiVersion, kind and metadata")
	case isList(fields):
		items, ok := itemsOf(fields)
		if !ok {
			return errorAt(find(node, "items").Line, "a List needs a list of items")
		}
		return r.add(items, find(node, "items"), file)
	case len(r.objects) == MaxObjects:
		return errorAt(node.Line, "more objects than the limit of %d", MaxObjects)
	}
	object, err := newObject(fields, node, file)
	r.objects = append(r.objects, object)
	return err
}
