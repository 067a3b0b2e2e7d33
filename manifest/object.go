package manifest

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/secret"
)

const noKind = "the object has no kind"

// root adds the objects of one document.
func (r *reader) root(node *yaml.Node) error {
	if _, err := (&gauge{reader: r}).measure(node, 0); err != nil {
		return err
	}
	value, err := r.value(node)
	if err != nil {
		return err
	}
	if fields, ok := value.(map[string]any); ok && r.found && isForeign(fields) {
		if r.foreign == nil {
			r.foreign = r.errorAt(node.Line, noKind)
		}
		return nil
	}
	return r.add(value, node)
}

// isForeign reports whether a document has none of the fields of an object. A manifest
// that merely lacks some must not be passed over, or its object could be pruned.
func isForeign(fields map[string]any) bool {
	return len(fields) > 0 && !slices.ContainsFunc([]string{"apiVersion", "kind", "metadata", "spec", "items"}, func(key string) bool {
		_, ok := fields[key]
		return ok
	})
}

// add takes an object or a list of them. The node only supplies line numbers.
func (r *reader) add(value any, node *yaml.Node) error {
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		for i, item := range value {
			place := node
			if node.Kind == yaml.SequenceNode && i < len(node.Content) {
				place = node.Content[i]
			}
			if err := r.add(item, place); err != nil {
				return err
			}
		}
		return nil
	case map[string]any:
		if len(value) == 0 {
			return nil
		}
		object := &unstructured.Unstructured{Object: value}
		if isList(object) {
			return r.addList(object, node)
		}
		return r.addObject(object, node)
	default:
		return r.errorAt(node.Line, "not a Kubernetes object: expected a mapping with apiVersion, kind and metadata")
	}
}

// isList tells a list from a custom resource, such as an AllowList, by its lack of a name.
func isList(object *unstructured.Unstructured) bool {
	_, hasItems := object.Object["items"]
	kind := object.GetKind()
	return kind == "List" || hasItems && strings.HasSuffix(kind, "List") && object.GetName()+object.GetGenerateName() == ""
}

func (r *reader) addList(list *unstructured.Unstructured, node *yaml.Node) error {
	value, present := list.Object["items"]
	items, ok := value.([]any)
	if !present || !ok && value != nil {
		return r.errorAt(find(node, "items").Line, "a List needs a list of items")
	}
	// The API server leaves the kind out of the items of a PodList.
	if kind := strings.TrimSuffix(list.GetKind(), "List"); kind != "" {
		for _, item := range items {
			if fields, ok := item.(map[string]any); ok && fields["kind"] == nil && fields["apiVersion"] == nil {
				fields["kind"], fields["apiVersion"] = kind, list.GetAPIVersion()
			}
		}
	}
	return r.add(items, find(node, "items"))
}

func (r *reader) addObject(object *unstructured.Unstructured, node *yaml.Node) error {
	if len(r.objects) == MaxObjects {
		return r.errorAt(node.Line, "more objects than the limit of %d", MaxObjects)
	}
	for _, path := range [][]string{{"kind"}, {"apiVersion"}, {"metadata", "name"}, {"metadata", "generateName"}, {"metadata", "namespace"}} {
		value, _, err := unstructured.NestedFieldNoCopy(object.Object, path...)
		switch text, isText := value.(string); {
		case err != nil:
			return r.errorAt(find(node, "metadata").Line, "metadata must be a mapping")
		case value != nil && !isText:
			return r.notText(node, path...)
		case strings.Contains(text, "{{"):
			return r.unrendered(find(node, path...).Line)
		case secret.HasJoinedLine(object, text):
			return r.errorAt(find(node, path...).Line, "the Secret's %s holds a space: is the next line indented too far?", strings.Join(path, "."))
		}
	}
	switch kind := object.GetKind(); {
	case kind == "":
		return r.errorAt(node.Line, noKind)
	case object.GetAPIVersion() == "":
		return r.errorAt(node.Line, "the %s has no apiVersion", kind)
	case strings.HasPrefix(object.GetAPIVersion(), "kustomize.config.k8s.io/"):
		return r.errorAt(node.Line, "a %s is input for kustomize: render it first, as with kubectl kustomize", kind)
	case object.GetName() == "" && object.GetGenerateName() == "":
		return r.errorAt(node.Line, "the %s has no metadata.name", kind)
	}
	r.objects = append(r.objects, Object{Unstructured: object, File: r.file, Line: r.offset + node.Line, flaw: r.flaw(object, node)})
	return nil
}

// flaw finds a label or annotation that is not a string. One such value makes an
// unstructured object report that it has none at all, so its settings would be lost.
func (r *reader) flaw(object *unstructured.Unstructured, node *yaml.Node) *Error {
	for _, field := range []string{"labels", "annotations"} {
		value, _, _ := unstructured.NestedFieldNoCopy(object.Object, "metadata", field)
		entries, ok := value.(map[string]any)
		if !ok && value != nil {
			return r.errorAt(find(node, "metadata", field).Line, "metadata.%s must be a mapping", field)
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if _, isText := entries[key].(string); !isText && entries[key] != nil {
				return r.notText(node, "metadata", field, key)
			}
		}
	}
	return nil
}

func (r *reader) notText(node *yaml.Node, path ...string) *Error {
	return r.errorAt(find(node, path...).Line, "%s must be a string: put it in quotes", strings.Join(path, "."))
}

// find returns the node at a path of keys, or the nearest one above it.
func find(node *yaml.Node, path ...string) *yaml.Node {
	if len(path) == 0 || node.Kind != yaml.MappingNode {
		return node
	}
	for i := 0; i < len(node.Content); i += 2 {
		if node.Content[i].Value == path[0] {
			return find(node.Content[i+1], path[1:]...)
		}
	}
	return node
}
