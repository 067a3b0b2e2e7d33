package plan

import (
	"fmt"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/fields"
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

// Distinct returns each object once, and refuses copies that differ. The kinds must have been resolved, since the namespace
// of a cluster-wide object does not count. A hook may share its name with an ordinary object, or with a hook for other events.
func Distinct(inputs []core.Input) (unique []core.Input, _ error) {
	type identity struct {
		core.Key
		hook string
	}
	seen := map[identity]*unstructured.Unstructured{}
	for _, in := range inputs {
		id := identity{core.KeyOf(in.Ref), in.Hook.Mark}
		switch first := seen[id]; {
		case in.Skipped:
			unique = append(unique, in)
		case first == nil:
			seen[id] = in.Manifest
			unique = append(unique, in)
		default:
			paths := fields.Diff(first.Object, in.Manifest.Object)
			if paths != nil {
				return nil, core.Invalid(in.Ref, "it is given twice, with different %s", core.FirstFew(paths))
			}
		}
	}
	return unique, nil
}

// Outside returns a reference for each object that an active input depends on, and that is not among the inputs.
// Its version is a guess. dependents has an input that names it, at the same index.
func Outside(inputs []core.Input) (outside, dependents []core.Input) {
	known := map[core.Key]bool{}
	for _, in := range inputs {
		known[core.KeyOf(in.Ref)] = true
	}
	for _, i := range core.Active(inputs) {
		for _, key := range inputs[i].Order.DependsOn {
			if !known[key] {
				version := schema.GroupVersion{Group: key.Group, Version: "v1"}
				in := core.Reference(await.Ref{APIVersion: version.String(), Kind: key.Kind, Namespace: key.Namespace, Name: key.Name})
				in.Outside, in.Position, known[key] = true, -1, true
				outside, dependents = append(outside, in), append(dependents, inputs[i])
			}
		}
	}
	return outside, dependents
}

// AwaitsKind returns a test for the inputs that wait for another by their wave, by name or as a later hook. That
// one's controller may be what defines their kind.
func AwaitsKind(inputs []core.Input) func(core.Input) bool {
	firstWave := math.MaxInt
	for _, in := range inputs {
		if !in.Hook.IsHook() {
			firstWave = min(firstWave, in.Order.Wave)
		}
	}
	return func(in core.Input) bool {
		follows := in.Order.DependsOn != nil || in.Hook.RunsAt(hooks.PostInstall, hooks.PostUpgrade) || !in.Hook.IsHook() && in.Order.Wave > firstWave
		return follows && in.MayBeCustom()
	}
}

// MayLackKind returns a test for the inputs whose kind may be defined only during the run: by what they wait for, or by a hook of the events.
func MayLackKind(inputs []core.Input, events ...hooks.Event) func(core.Input) bool {
	awaitsKind := AwaitsKind(inputs)
	definers, _ := core.Partition(Hooks(inputs, core.Active(inputs), events...), func(i int) bool { return mayDefineKinds(inputs[i]) })
	return func(in core.Input) bool {
		return awaitsKind(in) || in.MayBeCustom() && slices.ContainsFunc(definers, func(i int) bool { return inputs[i].Position != in.Position })
	}
}

// mayDefineKinds reports whether a change of the object could bring a CRD, or change one: it runs code, or an operator acts on it.
func mayDefineKinds(in core.Input) bool {
	return in.Outside || in.RunsToAnEnd() || in.Kind().Group == "apps" || in.Kind() == core.CRD || in.Kind() == core.APIService || in.MayBeCustom()
}
