package awaiters

import (
	"bytes"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// suspended is the verdict on a workload that has spec.paused or spec.suspend set.
// It ends the wait only if the write itself set that flag.
func suspended(s Snapshot, flag, word string) Verdict {
	switch other := otherSetter(s.Written, flag); {
	case other != "":
		return progressing("%s by %s: waiting until it is resumed", word, other)
	case s.Settings.WaitSuspended:
		return progressing("%s: waiting until it is resumed", word)
	}
	return Verdict{State: Suspended, Message: word}.warning("%s, so this change has not been carried out", word)
}

// otherSetter names who set a flag in spec, or returns "" if the write did. The response to a write
// also shows a flag that someone else left there, so the managed fields decide. The flag is someone
// else's if its manager owns no containers, as after `kubectl rollout pause`; or if that manager
// only edited the workload, as `kubectl edit` does, while another applies all of it.
func otherSetter(written *unstructured.Unstructured, flag string) (other string) {
	if set, _, _ := unstructured.NestedBool(written.Object, "spec", flag); !set {
		return "someone else"
	}
	var editorOwnsContainers, appliedWithoutFlag bool
	for _, entry := range written.GetManagedFields() {
		owned, applied := ownedSpec(entry), entry.Operation == metav1.ManagedFieldsOperationApply
		ownsContainers := bytes.Contains(owned["f:template"], []byte(`"f:containers"`))
		switch {
		case owned["f:"+flag] == nil:
			appliedWithoutFlag = appliedWithoutFlag || applied && ownsContainers && owned["f:selector"] != nil
		case ownsContainers && applied:
			return ""
		default:
			other, editorOwnsContainers = entry.Manager, editorOwnsContainers || ownsContainers
		}
	}
	if editorOwnsContainers && !appliedWithoutFlag {
		return ""
	}
	return other
}

// ownedSpec returns the fields of spec that a manager owns, or nil if it cannot tell.
func ownedSpec(entry metav1.ManagedFieldsEntry) map[string]json.RawMessage {
	var owned struct {
		Spec map[string]json.RawMessage `json:"f:spec"`
	}
	if raw, err := json.Marshal(entry.FieldsV1); err != nil || json.Unmarshal(raw, &owned) != nil {
		return nil
	}
	return owned.Spec
}
