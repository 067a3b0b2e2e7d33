package awaiters

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/status"
)

// defaultSuperseded returns a kind's check for a later write by someone else, or nil if it has none.
func defaultSuperseded(kind schema.GroupKind, a Awaiter) func(Snapshot) bool {
	switch {
	case kind == schema.GroupKind{Kind: "Pod"}:
		return imagesReplaced
	case a.Workload && !a.Finite: // not a Job: only its scheduling fields can change, and a queue such as Kueue sets those
		return templateReplaced
	}
	return nil
}

// templateReplaced reports whether someone else has changed the written pod template. A change to its
// annotations alone, as by `kubectl rollout restart`, does not count unless it restores the previous object.
func templateReplaced(s Snapshot) bool {
	if s.Live.GetGeneration() <= s.Written.GetGeneration() {
		return false
	}
	written, live := comparableTemplate(s.Written), comparableTemplate(s.Live)
	if reflect.DeepEqual(written, live) {
		return false
	}
	rolledBack := s.Previous != nil && reflect.DeepEqual(comparableTemplate(s.Previous), live)
	return rolledBack || !reflect.DeepEqual(withoutAnnotations(written), withoutAnnotations(live))
}

func imagesReplaced(s Snapshot) bool {
	images := func(pod *unstructured.Unstructured) (all []string) {
		containers, _ := status.Field(pod.Object, "spec", "containers").([]any)
		for _, container := range containers {
			image, _ := status.Field(container, "image").(string)
			all = append(all, image)
		}
		return all
	}
	return !slices.Equal(images(s.Written), images(s.Live))
}

// comparableTemplate returns spec.template in a form that does not depend on whether the
// object went through a Go type.
func comparableTemplate(u *unstructured.Unstructured) map[string]any {
	return status.Map(withoutEmpty(status.Field(u.Object, "spec", "template")))
}

func withoutEmpty(value any) any {
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for key, item := range value {
			if pruned := withoutEmpty(item); pruned != nil {
				kept[key] = pruned
			}
		}
		if len(kept) == 0 {
			return nil
		}
		return kept
	case []any:
		if len(value) == 0 {
			return nil
		}
		kept := make([]any, len(value))
		for i, item := range value {
			kept[i] = withoutEmpty(item)
		}
		return kept
	}
	return value
}

func withoutAnnotations(template map[string]any) [2]any {
	meta := maps.Clone(status.Map(template, "metadata"))
	delete(meta, "annotations")
	return [2]any{withoutEmpty(meta), template["spec"]}
}
