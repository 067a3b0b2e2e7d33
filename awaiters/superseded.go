package awaiters

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// defaultSuperseded returns a kind's check for a later write by someone else, or nil if it has none.
func defaultSuperseded(kind schema.GroupKind, a Awaiter) func(Snapshot) bool {
	switch ours := builtIn()[kind]; {
	case kind == schema.GroupKind{Kind: "Pod"}:
		return imagesReplaced
	case (a.Workload || ours.Workload) && !a.Finite && !ours.Finite: // not a Job: only its scheduling fields can change, and a queue such as Kueue sets those
		return templateReplaced
	}
	return nil
}

// templateReplaced reports whether someone else has changed or removed anything of the written pod template, or has
// brought back what the write removed. One who only adds to it, as a sidecar's injector does, carries the write on.
// Annotations, which `kubectl rollout restart` changes, count only if they go back to how they were before the write.
func templateReplaced(s Snapshot) bool {
	if s.Live.GetGeneration() <= s.Written.GetGeneration() {
		return false
	}
	written, live := flatTemplateOf(s.Written), flatTemplateOf(s.Live)
	previous, known := previousTemplate(s, written)
	for _, path := range slices.Concat(written.paths, live.paths) {
		was, is, before := written.fields[path], live.fields[path], previous.fields[path]
		switch changedByWrite := !was.equals(before); {
		case is.equals(was):
		case strings.HasPrefix(path, annotationsPath):
			if changedByWrite && is.equals(before) {
				return true
			}
		case changedByWrite, !known, was.value != nil && !was.addedByOthers:
			return true
		}
	}
	return !slices.Equal(written.pathsAlsoIn(live), live.pathsAlsoIn(written))
}

// previousTemplate returns the template from before the write. If that is not known, any addition may
// be what the write removed.
func previousTemplate(s Snapshot, written flatTemplate) (previous flatTemplate, known bool) {
	if s.Previous != nil {
		return flatTemplateOf(s.Previous), true
	}
	observed, _, _ := status.ObservedGeneration(s.Written)
	isNewOrUnchanged := status.Generation(s.Written) <= max(observed, 1)
	return written, isNewOrUnchanged
}

func imagesReplaced(s Snapshot) bool {
	images := func(pod *unstructured.Unstructured) (all []string) {
		for _, container := range resources.Containers(pod.Object) {
			image, _ := status.Field(container, "image").(string)
			all = append(all, image)
		}
		return all
	}
	return !slices.Equal(images(s.Written), images(s.Live))
}
