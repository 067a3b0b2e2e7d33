package awaiters

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

// suspended is the verdict on a workload that has spec.paused or spec.suspend set.
// It ends the wait only if the write itself set that flag.
func suspended(s Snapshot, flag, word string) Verdict {
	switch other := otherSetter(s.Written, flag); {
	case other != "":
		return Progressing.Because("%s by %s: waiting until it is resumed", word, other)
	case s.Settings.WaitSuspended:
		return Progressing.Because("%s: waiting until it is resumed", word)
	}
	return Verdict{State: Suspended, Message: word}.Warning("%s, so this change has not been carried out", word)
}

// otherSetter names who set a flag in spec, or returns "" if the write did. The response to a write
// also shows a flag that someone else left there, so the managed fields decide. The flag is someone
// else's if its manager owns no containers, as after `kubectl rollout pause`; or if that manager
// only edited the workload, as `kubectl edit` does, while another applies all of it.
func otherSetter(written *unstructured.Unstructured, flag string) (other string) {
	if status.Field(written.Object, "spec", flag) != true {
		return "someone else"
	}
	var editorOwnsContainers, appliedWithoutFlag bool
	entries, _ := status.Field(written.Object, "metadata", "managedFields").([]any)
	for _, entry := range entries {
		owned, applied := status.Map(entry, "fieldsV1", "f:spec"), status.Field(entry, "operation") == "Apply"
		ownsContainers := status.Field(owned, "f:template", "f:spec", "f:containers") != nil
		switch {
		case owned["f:"+flag] == nil:
			appliedWithoutFlag = appliedWithoutFlag || applied && ownsContainers && owned["f:selector"] != nil
		case ownsContainers && applied:
			return ""
		default:
			other, _ = status.Field(entry, "manager").(string)
			editorOwnsContainers = editorOwnsContainers || ownsContainers
		}
	}
	if editorOwnsContainers && !appliedWithoutFlag {
		return ""
	}
	return other
}
