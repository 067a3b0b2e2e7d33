package core

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

// Outcome is how far something that runs to an end has got. It is empty if that is not known.
type Outcome string

// The outcomes, as an inventory stores them.
const (
	Pending   Outcome = "pending"
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
)

// OutcomeOf says how a Job or a Pod has ended, if it has. The object may be nil.
func OutcomeOf(object *unstructured.Unstructured) Outcome {
	if object == nil {
		return ""
	}
	conditions, phase := status.Conditions(object), status.Field(object.Object, "status", "phase")
	has := func(kind batchv1.JobConditionType) bool {
		condition, _ := conditions.Find(string(kind))
		return condition.True()
	}
	switch {
	case has(batchv1.JobComplete), has(batchv1.JobSuccessCriteriaMet), phase == string(corev1.PodSucceeded):
		return Succeeded
	case has(batchv1.JobFailed), has(batchv1.JobFailureTarget), phase == string(corev1.PodFailed):
		return Failed
	}
	return ""
}
