package plan

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/fields"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Link returns the inputs with their Definer set. It reads the caller's objects, since an input may be only a reference.
func Link(inputs []core.Input, objects []*unstructured.Unstructured) []core.Input {
	specOf := func(in *core.Input) map[string]any { return status.Map(objects[in.Position].Object, "spec") }
	definers := map[schema.GroupVersionKind]*core.Input{}
	for _, in := range slices.Backward(inputs) { // of two copies the first counts, as in Distinct
		spec := specOf(&in)
		kind, ok := definedKind(in, spec)
		if !ok || in.Skipped {
			continue
		}
		if in.Kind() == core.APIService {
			definers[kind.WithVersion(fmt.Sprint(spec["version"]))] = &in
		}
		versions, _ := spec["versions"].([]any)
		for _, version := range versions {
			if status.Field(version, "served") == true {
				definers[kind.WithVersion(fmt.Sprint(status.Field(version, "name")))] = &in
			}
		}
	}
	linked := make([]core.Input, len(inputs))
	for i, in := range inputs {
		gvk := in.Ref.GroupVersionKind()
		in.Definer = definers[gvk]
		if in.Definer == nil {
			in.Definer = definers[gvk.GroupVersion().WithKind("")]
		} else if specOf(in.Definer)["scope"] == "Cluster" {
			in = in.WithoutNamespace()
		}
		linked[i] = in
	}
	return linked
}

// definedKind returns the kind that a CRD provides or, with no kind, the group of an APIService that has a server of its own.
func definedKind(in core.Input, spec map[string]any) (schema.GroupKind, bool) {
	group, _ := spec["group"].(string)
	if in.Kind() == core.APIService {
		return schema.GroupKind{Group: group}, spec["service"] != nil
	}
	kind, _ := status.Field(spec, "names", "kind").(string)
	return schema.GroupKind{Group: group, Kind: kind}, in.Kind() == core.CRD && kind != ""
}

// Distinct returns each object once, and refuses copies that differ. The kinds must have
// been resolved, since the namespace of a cluster-wide object does not count.
func Distinct(inputs []core.Input) (unique []core.Input, _ error) {
	seen := map[core.Key]*unstructured.Unstructured{}
	for _, in := range inputs {
		switch first := seen[core.KeyOf(in.Ref)]; {
		case in.Skipped:
			unique = append(unique, in)
		case first == nil:
			seen[core.KeyOf(in.Ref)] = in.Manifest
			unique = append(unique, in)
		case hooks.NotForDeploy(first)+hooks.NotForDeploy(in.Manifest) != "": // only a deletion keeps hooks, and it needs only the name
		default:
			paths := fields.Diff(first.Object, in.Manifest.Object)
			if paths != nil {
				return nil, core.Invalid(in.Ref, "it is given twice, with different %s", core.FirstFew(paths))
			}
		}
	}
	return unique, nil
}
