package awaiters

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/conventions"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

const mayBeOutdated = "it reports no observedGeneration, so its status may describe the previous spec"

// checkFreshness keeps a status that may be about an earlier spec from confirming or failing a custom resource.
func checkFreshness(s Snapshot, v Verdict, op operation) Verdict {
	if observed, reported, _ := status.ObservedGeneration(s.Live); reported && observed < s.generation() {
		return notCurrent(s, v, status.NotObserved(s.generation(), observed))
	}
	v = CheckStatusAge(s, v)
	resumed := len(status.SuspendFlags(s.Written)) > 0 && !s.NoStatusSubresource && !status.Current(s.Live)
	updated := op == updating && statusMayPredateUpdate(s)
	if updated && v.State == Ready && !v.Unconfirmed && !differ(s.Written, s.Live, "status") {
		v = v.unconfirmed().Warning(mayBeOutdated)
	}
	if !resumed && !updated {
		return v
	}
	v = pauseForController(s, v)
	for i := range v.Troubles {
		v.Troubles[i].After = max(v.Troubles[i].After, reactionTime)
	}
	return v
}

// notCurrent replaces the verdict on a status that says that it is about an earlier spec. Many operators
// say otherwise only on success, so what is wrong is still told.
func notCurrent(s Snapshot, v Verdict, why string) Verdict {
	if v.State == Progressing && !s.NoStatusSubresource && status.HasCurrentCondition(s.Live) {
		return v
	}
	if (v.State == Progressing || v.State == Failed) && len(status.Of(s.Live)) > 1 && v.Rule != conventions.NoSignal {
		why += "; it last reported " + v.Message
	}
	return Verdict{State: Unobserved, Message: why, Rule: v.Rule, Try: status.CheckController}
}

// CheckStatusAge is for a verdict that rests on a custom resource's status. If that names no generation and is older than the last
// change of the spec, the controller gets 15 s from that change to write another. One with nothing to change
// may never do so, and a Ready then stands, as unconfirmed. A Failed is delayed as long.
func CheckStatusAge(s Snapshot, v Verdict) Verdict {
	changed, old := statusPredatesSpec(s)
	if !old {
		if namesNoGeneration(s) && v.State == Ready && !v.Unconfirmed && managed.TimesOf(s.Live).SpecUndated && !differ(s.Written, s.Live, "status") {
			return v.unconfirmed().Warning(mayBeOutdated)
		}
		return v
	}
	grace := until(s, changed, noStatusGrace, fmt.Sprint("old-status/", status.Generation(s.Live)),
		"its status is older than its spec; giving its controller time to react")
	v.Final = false
	if i := slices.IndexFunc(v.Troubles, isReportedFailure); i >= 0 { // however slow the operator is, this is not its answer
		v.Troubles = slices.Delete(slices.Clone(v.Troubles), i, i+1)
		v.Message, v.Try = "its status is older than its spec, and says "+v.Message, status.CheckController
	}
	switch {
	case v.State == Ready && !v.Unconfirmed && s.Lasted(grace):
		v = v.unconfirmed().Warning(mayBeOutdated)
	case v.State == Ready:
		v = v.unconfirmed()
	case v.State == Failed && !s.Lasted(grace):
		v.State = Progressing
	}
	return v.holding(grace)
}

func isReportedFailure(t Trouble) bool { return t.Key == failureKey }

// namesNoGeneration reports whether a custom resource has had more than one spec, and its status does not say which it is about.
// The controllers of built-in kinds often leave a status as it is, and their own rules know when.
func namesNoGeneration(s Snapshot) bool {
	return status.Generation(s.Live) > 1 && !resources.BuiltIn(s.Live.GroupVersionKind().Group) &&
		status.Reported(s.Live) && (s.NoStatusSubresource || !status.Current(s.Live))
}

// statusPredatesSpec also returns when the spec was changed, or the zero time if that was by the awaited write.
func statusPredatesSpec(s Snapshot) (changed time.Time, old bool) {
	if !namesNoGeneration(s) {
		return changed, false
	}
	times := writeTimes(s)
	if s.Previous != nil && specDiffers(s.Previous, s.Written) && !differ(s.Written, s.Live, "status") {
		return changed, times.Spec.IsZero() || !times.Status.After(times.Spec) // they are in whole seconds, and may be missing
	}
	return times.Spec, !times.Status.IsZero() && times.Spec.After(times.Status)
}

// writeTimes says when the spec and the status were last written. A manager's time is that of
// its last change to any field, so that of a write which left the spec alone does not count.
func writeTimes(s Snapshot) managed.Times {
	times := managed.TimesOf(s.Live)
	if s.Previous != nil && !specDiffers(s.Previous, s.Live) {
		times.Spec = managed.TimesOf(s.Previous).Spec
	}
	return times
}

// specDiffers compares all but the metadata and the status, unless the generations settle it.
func specDiffers(a, b *unstructured.Unstructured) bool {
	if status.Generation(a) == status.Generation(b) {
		return false
	}
	for _, object := range []*unstructured.Unstructured{a, b} {
		for key := range object.Object {
			if key != "metadata" && key != "status" && !reflect.DeepEqual(a.Object[key], b.Object[key]) {
				return true
			}
		}
	}
	return false
}
