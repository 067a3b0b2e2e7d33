package managed

import (
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Times says when the managers of an object's spec, and those of its status, last changed anything. Each is in
// whole seconds, and zero if it is not known. A manager's entry that has both counts for the status.
type Times struct{ Spec, Status time.Time }

// TimesOf reads the managed fields, also what [CopyTimes] has left of them.
func TimesOf(object *unstructured.Unstructured) (times Times) {
	spec, reported := lastStamps(object)
	times.Spec, _ = time.Parse(time.RFC3339, spec)
	times.Status, _ = time.Parse(time.RFC3339, reported)
	return times
}

// lastStamps compares times as text, since they are all in UTC.
func lastStamps(object *unstructured.Unstructured) (spec, reported string) {
	entries, _ := status.Field(object.Object, "metadata", "managedFields").([]any)
	for _, entry := range entries {
		stamp, _ := status.Field(entry, "time").(string)
		fields := status.Map(entry, "fieldsV1")
		if fields["f:status"] != nil {
			reported = max(reported, stamp)
			continue
		}
		for key := range fields {
			if key != "f:metadata" {
				spec = max(spec, stamp)
			}
		}
	}
	return spec, reported
}

// CopyTimes gives a copy of an object, which has no managed fields, as much of them as [TimesOf] needs. It
// gives none to a built-in object whose spec has never changed, where no rule asks.
func CopyTimes(to, from *unstructured.Unstructured) {
	if status.Generation(from) <= 1 && resources.BuiltIn(from.GroupVersionKind().Group) {
		return
	}
	var entries []any
	spec, reported := lastStamps(from)
	for _, last := range [][2]string{{"f:spec", spec}, {"f:status", reported}} {
		if last[1] != "" {
			entries = append(entries, map[string]any{"time": last[1], "fieldsV1": map[string]any{last[0]: map[string]any{}}})
		}
	}
	if entries != nil {
		status.Map(to.Object, "metadata")["managedFields"] = entries
	}
}
