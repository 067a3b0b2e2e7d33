package plan

import (
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/resources"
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

func stages(inputs []core.Input, chosen []int) [][]int {
	return ranked(chosen, func(i int) int { return stage(inputs[i]) })
}

// chain appends a step for each group. The first follows what first does, and each other the one before it.
func chain(steps []core.Step, groups [][]int, first core.Step) []core.Step {
	for i, group := range groups {
		step := first
		if i > 0 {
			step = core.Step{After: []int{len(steps) - 1}}
		}
		step.Objects = group
		steps = append(steps, step)
	}
	return steps
}
