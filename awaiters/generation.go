package awaiters

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/resources"
)

// alwaysReportsGeneration lists the kinds whose controllers always set status.observedGeneration.
func alwaysReportsGeneration(kind schema.GroupKind) bool {
	switch kind.String() {
	case "ReplicationController", "PodDisruptionBudget.policy":
		return true
	}
	return kind.Group == "apps" && kind.Kind != "ControllerRevision"
}

// skipsGenerationCheck returns a test for the verdicts that need no current status, or nil if the kind has none.
func skipsGenerationCheck(kind schema.GroupKind) func(Verdict) bool {
	switch {
	case !resources.BuiltIn(kind.Group): // a suspended operator never observes the spec that suspends it
		return func(v Verdict) bool {
			return v.State == Suspended || v.Rule == suspendedRule || v.State == Unobserved || v.current
		}
	case kind.Group == "autoscaling": // it goes by its target, unless the user gave a condition
		return func(v Verdict) bool { return v.Rule == "" }
	case kind.String() == "PodDisruptionBudget.policy":
		return func(v Verdict) bool { return v.Rule == syncFailedRule }
	}
	return nil
}
