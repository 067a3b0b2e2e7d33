// Package judge turns one snapshot into a verdict. It is pure: no I/O, no clock, no memory.
package judge

import (
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/settings"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Rule is all that decides whether an object is ready.
type Rule struct {
	Awaiter awaiters.Awaiter
	// Hook is the awaiter's hook for the operation.
	Hook     awaiters.Hook
	Settings settings.Values
	// Updated says that the write was an update, so that the status may be from before it.
	Updated bool
}

// Obstacle is why an object is not judged by its rule.
type Obstacle int

// These are the obstacles.
const (
	None       Obstacle = iota
	Deleting            // the object has a deletion timestamp
	Superseded          // someone else has replaced the write
)

// Readiness applies the gate's last two clauses, and then the rule. The gate stands ahead of
// success and failure alike, the user's own conditions included.
func Readiness(rule Rule, s awaiters.Snapshot) (awaiters.Verdict, Obstacle) {
	awaiter := rule.Awaiter
	if s.Live.GetDeletionTimestamp() != nil {
		if awaiter.Finite { // work that has finished counts all the same
			if v, ended := Outcome(apply(rule, s)); ended {
				return v, None
			}
		}
		v := awaiter.Delete(s)
		v.State, v.Wanted = awaiters.Terminating, ""
		return v, Deleting
	}
	if awaiter.Superseded != nil && !s.Settings.FollowWrites && awaiter.Superseded(s) {
		return awaiters.Failed.Because("someone else changed what it runs after this write"), Superseded
	}

	observed, reported, warning := status.ObservedGeneration(s.Live)
	generation := s.Live.GetGeneration()
	// Without a status subresource, each write of the status raises the generation.
	stale := observed < generation && (reported || awaiter.AlwaysReportsGeneration) && !s.NoStatusSubresource
	if stale && (awaiter.SkipsGenerationCheck == nil || !countsAnyway(rule, s)) {
		return awaiters.Verdict{State: awaiters.Unobserved, Message: status.NotObserved(generation, observed), Try: status.CheckController}, None
	}
	v := apply(rule, s)
	if warning != "" {
		v.Warnings = append(v.Warnings, warning)
	}
	return v, None
}

// Outcome is for the last verdict on work that is being deleted, and reports whether that had ended.
// There is then no time left in which to judge its trouble.
func Outcome(v awaiters.Verdict) (_ awaiters.Verdict, ended bool) {
	if v.Final && v.State == awaiters.Progressing {
		v.State = awaiters.Failed
	}
	return v, v.State == awaiters.Ready || v.State == awaiters.Failed
}

// countsAnyway reports whether the verdict stands although status.observedGeneration is behind. Some
// operators set that only on success, and say in a condition why there is none yet.
func countsAnyway(rule Rule, s awaiters.Snapshot) bool {
	v, byHook := apply(rule, s), rule.Hook(s)
	byHook.State, byHook.Rule = v.State, v.Rule // what a catalogue knows of the kind's generations holds for the user's conditions too
	return rule.Awaiter.SkipsGenerationCheck(byHook) || v.State == awaiters.Progressing && !rule.Awaiter.AlwaysReportsGeneration && status.HasCurrentCondition(s.Live)
}

// apply asks the user's conditions and, if they do not decide, the awaiter.
func apply(rule Rule, s awaiters.Snapshot) awaiters.Verdict {
	v := rule.Hook(s)
	own, decided := byConditions(rule, s, v)
	if decided { // the awaiter can still explain a delay, but none of its trouble is fatal
		own.Subjects = v.Subjects
		for _, trouble := range v.Troubles {
			own.Troubles = append(own.Troubles, awaiters.Trouble{Key: trouble.Key, Cause: trouble.Cause})
		}
		v = own
	} else {
		v.Warnings = append(v.Warnings, own.Warnings...)
	}
	switch {
	case v.State == awaiters.Ready && v.Unconfirmed && rule.Settings.OnlyConfirmed:
		v.State, v.Unconfirmed, v.Final, v.Wanted = awaiters.Progressing, false, false, "a confirmed signal, since the setting unconfirmed is wait"
	case v.State == awaiters.Suspended && rule.Settings.Rule.WaitSuspended,
		v.State == "", v.State == awaiters.Gone: // only the engine knows that an object is gone
		v.State = awaiters.Progressing
	}
	return v
}
