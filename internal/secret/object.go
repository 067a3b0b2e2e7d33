package secret

import (
	"encoding/base64"
	"maps"
	"strings"
	"unicode"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

var (
	// manifestAnnotations are those in which kubectl and kapp keep a whole manifest.
	manifestAnnotations = sets.New(corev1.LastAppliedConfigAnnotation, "kapp.k14s.io/original")
	// nonMapMetadata has the fields of metadata that are not maps.
	nonMapMetadata = sets.New("name", "generateName", "namespace", "uid", "resourceVersion", "generation", "selfLink",
		"creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "ownerReferences", "finalizers", "managedFields")
)

// Is reports whether an object, or a reference to one, is a Secret.
func Is(object interface {
	GroupVersionKind() schema.GroupVersionKind
}) bool {
	return object.GroupVersionKind().GroupKind() == schema.GroupKind{Kind: "Secret"}
}

// Places returns the paths of the fields of a Secret that hold its values. Beside data and
// stringData, that is whatever a Secret should not have: a misspelt or misindented field.
func Places(secret map[string]any) (paths [][]string) {
	for field, value := range secret {
		word, isText := value.(string)
		_, isBool := value.(bool)
		switch {
		case value == nil, field == "apiVersion", field == "kind", field == "immutable" && isBool:
		case field == "type" && isText && !strings.ContainsFunc(word, unicode.IsSpace): // YAML joins an indented line to it
		case field == "metadata":
			paths = append(paths, placesInMetadata(status.Map(secret, field))...)
		default:
			paths = append(paths, []string{field})
		}
	}
	return paths
}

func placesInMetadata(metadata map[string]any) (paths [][]string) {
	for field := range metadata {
		if field != "labels" && field != "annotations" {
			if !nonMapMetadata.Has(field) || status.Map(metadata, field) != nil {
				paths = append(paths, []string{"metadata", field})
			}
			continue
		}
		for key, value := range status.Map(metadata, field) {
			if _, isText := value.(string); !isText && value != nil || manifestAnnotations.Has(key) || MayHoldValue(key) {
				paths = append(paths, []string{"metadata", field, key})
			}
		}
	}
	return paths
}

// HasJoinedLine reports whether a part of a Secret's identity, such as its name, ends in a line
// that was indented below it. YAML joins the two, and that line may be a value.
func HasJoinedLine(object *unstructured.Unstructured, part string) bool {
	kind, _, _ := strings.Cut(object.GetKind(), " ")
	return kind == "Secret" && strings.ContainsFunc(strings.TrimSpace(part), unicode.IsSpace)
}

// Without returns a copy of an object. If that is a Secret, the copy lacks its values.
func Without(object *unstructured.Unstructured) *unstructured.Unstructured {
	stripped := object.DeepCopy()
	if Is(object) {
		for _, path := range Places(object.Object) {
			if path[0] != "type" { // what a cluster has stored there must be written back
				unstructured.RemoveNestedField(stripped.Object, path...)
			}
		}
	}
	return stripped
}

// Public returns the part of a live object that a provider may show: its identity and its
// status. Any other field may hold a value that someone has marked secret. The result shares
// memory with the object.
func Public(live map[string]any) map[string]any {
	public := only(live, "apiVersion", "kind", "status")
	public["metadata"] = only(status.Map(live, "metadata"), "name", "namespace", "uid", "generation", "labels")
	return public
}

func only(fields map[string]any, keys ...string) map[string]any {
	kept := map[string]any{}
	for _, key := range keys {
		if value, ok := fields[key]; ok {
			kept[key] = value
		}
	}
	return kept
}

// Data returns a live Secret's values, decoded.
func Data(live *unstructured.Unstructured) map[string]string {
	values := map[string]string{}
	for key, value := range status.Map(live.Object, "data") {
		encoded, _ := value.(string)
		decoded, _ := base64.StdEncoding.DecodeString(encoded) // it has passed the API server
		values[key] = string(decoded)
	}
	return values
}

// TextData is [Data] without binary values, which a host's strings cannot hold.
func TextData(live *unstructured.Unstructured) map[string]string {
	values := Data(live)
	maps.DeleteFunc(values, func(_, value string) bool { return !utf8.ValidString(value) })
	return values
}

// containerNames returns those of a pod, or of a workload's template.
func containerNames(object map[string]any) (names []string) {
	for _, container := range resources.Containers(object) {
		name, _ := status.Field(container, "name").(string)
		names = append(names, name)
	}
	return names
}

// Holding returns a Secret with no name that holds the values, so that they are hidden by the rules for a Secret's.
func Holding(values []string) *unstructured.Unstructured {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = value
	}
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Secret", "stringData": map[string]any{"values": list}}}
}
