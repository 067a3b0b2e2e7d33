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

// CheckStatusAge adjusts a verdict that rests on the status of a custom resource that reports no observedGeneration.
//
// If managedFields show that the status is older than the spec, the controller gets 15 s from the change of the spec to write
// a new one, and a Ready or Failed verdict is delayed that long. A controller with nothing to change may never write again, so
// a Ready then stands, as unconfirmed. It is also unconfirmed if managedFields cannot tell which of the two came first.
func CheckStatusAge(s Snapshot, v Verdict) Verdict {
	changed, old := statusPredatesSpec(s)
	if !old {
		return checkUnknownOrder(s, v)
	}
	grace := timeToReact(s, changed, "its status is older than its spec")
	v.Final = false
	if i := slices.IndexFunc(v.Troubles, isReportedFailure); i >= 0 { // however slow the operator is, this is not its answer
		v.Troubles = slices.Delete(slices.Clone(v.Troubles), i, i+1)
		v.Message, v.Try = "its status is older than its spec, and says "+v.Message, status.CheckController
	}
	return distrustFor(s, v, grace)
}

// checkUnknownOrder is for a status that may be older than the spec: managedFields date both
// to the same second, or have no date for a change of the spec, as after kubectl scale.
func checkUnknownOrder(s Snapshot, v Verdict) Verdict {
	if !namesNoGeneration(s) || statusSeenToFollowSpec(s) {
		return v
	}
	times := writeTimes(s)
	sameSecond := !times.Spec.IsZero() && times.Spec.Equal(times.Status)
	switch {
	case sameSecond && s.OnlyWaits:
		// More often than not the controller was just quick. So this delays no read, which would call a finished update unready.
		grace := timeToReact(s, times.Spec, "its status may be older than its spec")
		v.Troubles = slices.Clone(v.Troubles)
		for i, t := range v.Troubles {
			if isReportedFailure(t) {
				v.Troubles[i].After = max(t.After, grace.For)
			}
		}
		return distrustFor(s, v, grace)
	case (sameSecond || times.SpecUndated) && v.State == Ready && !v.Unconfirmed:
		return v.unconfirmed().Warning(mayBeOutdated)
	}
	return v
}

// statusSeenToFollowSpec reports whether something other than timestamps shows that the status was written after the spec.
func statusSeenToFollowSpec(s Snapshot) bool {
	if s.NoStatusSubresource && status.Generation(s.Live) == 2 && writeTimes(s).Spec.Equal(s.Live.GetCreationTimestamp().Time) {
		return true // its only change is its first status
	}
	followsOtherWrite := s.OnlyWaits && specDiffers(s.Written, s.Live)
	return differ(s.Written, s.Live, "status") && !followsOtherWrite
}

// timeToReact is the hold in which a controller may answer a change of the spec.
func timeToReact(s Snapshot, changed time.Time, why string) Hold {
	return until(s, changed, noStatusGrace, fmt.Sprint("old-status/", status.Generation(s.Live)), why+"; giving its controller time to react")
}

// distrustFor delays a success or a failure for as long as a hold lasts. A success is then unconfirmed.
func distrustFor(s Snapshot, v Verdict, grace Hold) Verdict {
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
