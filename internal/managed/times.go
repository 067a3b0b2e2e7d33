package managed

import (
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

// Times says when the managers of an object's spec, and those of its status, last changed anything. Each is in
// whole seconds, and zero if it is not known.
type Times struct {
	Spec, Status time.Time
	// SpecUndated is set if a manager of the spec has no time, as after kubectl scale.
	SpecUndated bool
}

// TimesOf reads the managed fields, also what [CopyTimes] has left of them.
func TimesOf(object *unstructured.Unstructured) (times Times) {
	entries, _ := status.Field(object.Object, "metadata", "managedFields").([]any)
	for _, entry := range entries {
		stamp, _ := status.Field(entry, "time").(string)
		at, _ := time.Parse(time.RFC3339, stamp)
		switch ofSpec, ofStatus := sectionsOf(entry); {
		case ofStatus && at.After(times.Status):
			times.Status = at
		case ofSpec && at.After(times.Spec):
			times.Spec = at
		case ofSpec && at.IsZero():
			times.SpecUndated = true
		}
	}
	return times
}

// StatusWritten reports whether the object has a status that is more than its CRD's defaults, which no manager owns.
func StatusWritten(object *unstructured.Unstructured) bool {
	times := TimesOf(object)
	return status.Reported(object) && (times.Spec.IsZero() || !times.Status.IsZero())
}

// sectionsOf says whether an entry counts for the spec or for the status. Without a status subresource it may hold both. It is
// then an operator's, which has filled in defaults, unless it is a manifest that was applied or has an empty status.
func sectionsOf(entry any) (ofSpec, ofStatus bool) {
	fields := status.Map(entry, "fieldsV1")
	for key := range fields {
		ofSpec = ofSpec || key != "f:metadata" && key != "f:status"
	}
	for key := range status.Map(fields, "f:status") {
		ofStatus = ofStatus || key != "."
	}
	if ofSpec && (!ofStatus || status.Field(entry, "operation") == "Apply") {
		return true, false
	}
	return false, fields["f:status"] != nil
}

// CopyTimes gives a copy of an object, which has no managed fields, as much of them as [TimesOf] needs.
func CopyTimes(to, from *unstructured.Unstructured) {
	var entries []any
	add := func(needed bool, section string, at time.Time) {
		if needed {
			entries = append(entries, map[string]any{"time": at.Format(time.RFC3339), "fieldsV1": map[string]any{section: map[string]any{}}})
		}
	}
	times := TimesOf(from)
	add(!times.Spec.IsZero(), "f:spec", times.Spec)
	add(times.SpecUndated, "f:spec", time.Time{})
	add(!times.Status.IsZero(), "f:status", times.Status)
	if entries != nil {
		status.Map(to.Object, "metadata")["managedFields"] = entries
	}
}
