package manifest

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/wellformed"
)

const kustomizeInput = "input for kustomize: render it first, as with kubectl kustomize"

// isList tells a list from a custom resource, such as an AllowList, by its lack of a name.
func isList(fields map[string]any) bool {
	object := unstructured.Unstructured{Object: fields}
	_, hasItems := fields["items"]
	unnamed := object.GetName() == "" && object.GetGenerateName() == ""
	return object.GetKind() == "List" || hasItems && unnamed && strings.HasSuffix(object.GetKind(), "List")
}

// itemsOf returns a list's items. Those of a typed list, such as a PodList, get the kind
// that the API server leaves out.
func itemsOf(fields map[string]any) (items []any, ok bool) {
	list := unstructured.Unstructured{Object: fields}
	value, present := fields["items"]
	items, ok = value.([]any)
	kind := strings.TrimSuffix(list.GetKind(), "List")
	for _, item := range items {
		if item, ok := item.(map[string]any); ok && kind != "" && item["kind"] == nil && item["apiVersion"] == nil {
			item["kind"], item["apiVersion"] = kind, list.GetAPIVersion()
		}
	}
	return items, ok || present && value == nil
}

// newObject refuses an object that cannot be identified. Other problems are kept for
// [Writable], since the object's saved status can still be judged.
func newObject(fields map[string]any, node *yaml.Node, file string) (Object, error) {
	object := Object{Unstructured: &unstructured.Unstructured{Object: fields}, File: file, Line: node.Line}
	for _, path := range [][]string{{"kind"}, {"apiVersion"}, {"metadata", "name"}, {"metadata", "generateName"}, {"metadata", "namespace"}} {
		if text, _, _ := unstructured.NestedString(fields, path...); strings.Contains(text, "{{") {
			return object, errorAt(find(node, path...).Line, unrendered)
		}
	}
	if object.GetKind() != "" && strings.HasPrefix(object.GetAPIVersion(), "kustomize.config.k8s.io/") {
		return object, errorAt(node.Line, "a %s is %s", object.GetKind(), kustomizeInput)
	}
	problems := wellformed.Problems(fields, "")
	if i := slices.IndexFunc(problems, preventsIdentifying); i >= 0 {
		return object, locate(problems[i], node, file)
	}
	if len(problems) > 0 {
		object.unwritable = locate(problems[0], node, file)
	}
	return object, nil
}

// locate gives a problem the line of its field. That takes a search, so do not call it for each of many.
func locate(problem *wellformed.Error, object *yaml.Node, file string) *Error {
	err := &Error{File: file, Line: find(object, problem.Path...).Line, Err: problem}
	switch problem.Reason {
	case wellformed.Missing:
		err.Line = object.Line
	case wellformed.NotString:
		err.Err = fmt.Errorf("%s must be a string: put it in quotes", strings.Join(problem.Path, "."))
	}
	return err
}

func preventsIdentifying(problem *wellformed.Error) bool {
	switch problem.Reason {
	case wellformed.Missing, wellformed.JoinedLine, wellformed.NotString, wellformed.NotMapping:
		return !slices.Contains(problem.Path, "labels") && !slices.Contains(problem.Path, "annotations")
	}
	return false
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
