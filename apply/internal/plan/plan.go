// Package plan decides in which order objects are written and deleted. It does no I/O,
// and its cost is linear in the number of objects.
package plan

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// The stages in which objects are written.
const (
	foundations = iota
	// A binding is checked against its role, and a token against its ServiceAccount.
	identities
	configuration
	workloads
	// Webhooks and APIServices call on workloads, whose writes they must not block.
	interceptors
	customResources
)

func stage(in core.Input) int {
	if !resources.BuiltIn(in.Kind().Group) {
		return customResources
	}
	switch in.Ref.Kind {
	case "Namespace", "CustomResourceDefinition":
		return foundations
	case "ServiceAccount", "Role", "ClusterRole", "ResourceQuota", "LimitRange",
		"StorageClass", "PriorityClass", "RuntimeClass", "IngressClass":
		return identities
	case "ConfigMap", "Secret", "RoleBinding", "ClusterRoleBinding", "NetworkPolicy",
		"Service", "PersistentVolume", "PersistentVolumeClaim":
		return configuration
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "APIService":
		return interceptors
	}
	return workloads
}

// MayNeed reports whether the server may refuse to write one object until the other exists.
func MayNeed(in, other core.Input) bool { return stage(other) < min(stage(in), configuration) }

// Apply returns the steps that write the chosen inputs. Each stage begins when the writes
// of the one before have returned; none waits for an object to be ready.
func Apply(inputs []core.Input, chosen []int) []core.Step {
	return chain(nil, stages(inputs, chosen))
}

// Delete returns the steps that delete the chosen inputs, in the reverse order of writing.
// If an object's live CRD or APIService is in going, to be deleted now or later, the object is
// gone before the rest is touched: it may need the operator or server that came with it.
func Delete(inputs []core.Input, chosen, going []int) []core.Step {
	defined := map[schema.GroupKind]bool{} // with no kind for an APIService
	for _, i := range going {
		if inputs[i].Live != nil {
			kind, ok := definedKind(inputs[i], status.Map(inputs[i].Live.Object, "spec"))
			defined[kind] = defined[kind] || ok
		}
	}
	first, rest := core.Partition(chosen, func(i int) bool {
		kind := inputs[i].Kind()
		return defined[kind] || defined[schema.GroupKind{Group: kind.Group}]
	})
	var steps []core.Step
	for _, phase := range [][]int{first, rest} {
		groups := stages(inputs, phase)
		slices.Reverse(groups)
		steps = chain(steps, groups)
	}
	return steps
}

func stages(inputs []core.Input, chosen []int) [][]int {
	stageOf := func(i int) int { return stage(inputs[i]) }
	groups := core.GroupBy(chosen, stageOf)
	slices.SortFunc(groups, func(a, b []int) int { return cmp.Compare(stageOf(a[0]), stageOf(b[0])) })
	return groups
}

// chain appends a step for each group. The first follows the waits of all steps so far, and each other the one before it.
func chain(steps []core.Step, groups [][]int) []core.Step {
	for i, group := range groups {
		step := core.Step{Objects: group}
		if i > 0 {
			step.After = []int{len(steps) - 1}
		} else {
			for earlier := range steps {
				step.AfterWaits = append(step.AfterWaits, earlier)
			}
		}
		steps = append(steps, step)
	}
	return steps
}
