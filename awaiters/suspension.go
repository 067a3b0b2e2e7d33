package awaiters

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/catalogue"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/status"
)

const (
	// byAdmission stands for whatever sets a field without owning it.
	byAdmission = "an admission webhook or a default"
	// queueLabel hands an object to Kueue, which suspends it until it has its turn.
	queueLabel = "kueue.x-k8s.io/queue-name"
)

// suspended is the verdict on a workload that has spec.paused or spec.suspend set.
// It ends the wait only if the write itself set that flag.
func suspended(s Snapshot, flag, word string) Verdict {
	switch other := otherSetter(s, flag); {
	case other != "":
		return Progressing.Because("%s by %s: waiting until it is resumed", word, other)
	case s.Settings.WaitSuspended:
		return Progressing.Because("%s: waiting until it is resumed", word)
	}
	return Verdict{State: Suspended, Message: word}.Warning("%s, so this change has not been carried out", word)
}

// suspendedSpec is the same for a custom resource, which may have several such flags. It returns the zero Verdict if none is set.
func suspendedSpec(s Snapshot, op operation) (v Verdict) {
	for _, path := range status.SuspendFlags(s.Written) {
		// A read has no write to go by, so a suspension that any manager has asked for stands.
		if op == reading && s.Sent == nil && otherOwner(s.Written, path) != byAdmission {
			s.Sent = s.Written
		}
	}
	for _, path := range status.SuspendFlags(s.Live) {
		flag := "spec." + strings.Join(path, ".")
		other := otherSetter(s, path...)
		if other == "" {
			return pausedByWrite(s, flag+" is set")
		}
		v = Progressing.Because("%s set %s: waiting until it is resumed", other, flag)
	}
	return v
}

// pausedByEntry is the same for the ways to pause an object that a catalogue knows.
func pausedByEntry(s Snapshot, e *catalogue.Entry) Verdict {
	paused := e.PausedWhen.Any(s.Live, s.checkOptions(0))
	switch {
	case !paused.Met:
		return Verdict{}
	case !e.PausedWhen.Any(cmp.Or(s.Sent, s.Written), s.checkOptions(0)).Met:
		return Progressing.Because("someone else paused it (%s): waiting until it is resumed", paused.Seen)
	}
	return pausedByWrite(s, "it is paused ("+paused.Seen+")")
}

func pausedByWrite(s Snapshot, how string) Verdict {
	if s.Settings.WaitSuspended {
		return Progressing.Because("%s: waiting until it is resumed", how)
	}
	return Suspended.Because("%s", how).Warning("%s, so this change may not have been carried out", how)
}

// otherSetter names who gave a scalar below spec its value, or returns "" if the write did. The response to a
// write also shows what admission has set and what someone else left there, so only the manifest
// tells for certain. Without it, the managed fields decide.
func otherSetter(s Snapshot, path ...string) string {
	value := status.Field(s.Live.Object["spec"], path...)
	switch {
	case status.Field(s.Written.Object["spec"], path...) != value:
		return "someone else"
	case queueOf(s.Written) != "" && path[len(path)-1] == "suspend": // a manifest that sets this only hands the object to its queue
		return queueOf(s.Written)
	case s.Sent == nil:
		return otherOwner(s.Written, path)
	case status.Field(s.Sent.Object["spec"], path...) == value:
		return ""
	}
	// If the write gave another value and a webhook changed that, the write's manager owns the field.
	return cmp.Or(otherOwner(s.Written, path), byAdmission)
}

func queueOf(object *unstructured.Unstructured) string {
	if name, _ := status.Field(object.Object, "metadata", "labels", queueLabel).(string); name != "" {
		return "queue " + name
	}
	return ""
}

// otherOwner names who owns a field below spec, or returns "" if that seems to be the object's author. It is
// someone else if that manager has written nothing of substance, as after `kubectl rollout pause`; or if it
// only edited a workload, as `kubectl edit` does, while another applies all of it.
func otherOwner(written *unstructured.Unstructured, path []string) (other string) {
	var recorded, editorIsAuthor, appliedWithoutField bool
	for _, entry := range managed.Entries(written) {
		spec := entry.Fields.At("spec")
		isAuthor := ownsSubstance(written, spec, path[0])
		recorded = recorded || len(spec) > 0
		switch {
		case spec.At(path...) == nil:
			appliedWithoutField = appliedWithoutField || entry.Applied && isAuthor && spec.At("selector") != nil
		case isAuthor && entry.Applied:
			return ""
		default:
			other, editorIsAuthor = entry.Manager, editorIsAuthor || isAuthor
		}
	}
	switch {
	case other == "" && recorded:
		return byAdmission
	case editorIsAuthor && !appliedWithoutField:
		return ""
	}
	return other
}

// ownsSubstance reports whether a manager owns a workload's containers or, in another
// kind, more of the spec than one field, if there is more.
func ownsSubstance(object *unstructured.Unstructured, spec managed.Set, field string) bool {
	if status.Field(object.Object, "spec", "template", "spec", "containers") != nil {
		return spec.At("template", "spec", "containers") != nil
	}
	for key := range spec {
		if key != "f:"+field { // this includes ".", for the manager that made the spec
			return true
		}
	}
	return spec.Whole() || spec != nil && len(status.Map(object.Object, "spec")) == 1
}
