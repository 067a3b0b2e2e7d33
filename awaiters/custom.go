package awaiters

import (
	"slices"
	"time"

	"github.com/kubeawait/kubeawait/internal/catalogue"
	"github.com/kubeawait/kubeawait/internal/conventions"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/status"
)

const (
	suspendedRule = "suspended"
	// failedPhaseGrace is how long the phase of an unknown kind must stay Failed. Some operators try again from there.
	failedPhaseGrace = time.Minute
	// failureKey is that of the trouble that the object itself reports.
	failureKey = "reported-failure"
)

// operation says which hook a rule serves.
type operation int

const (
	creating operation = iota
	updating
	reading
)

// customAwaiter is for a custom kind that has no registered rule. known are the kind's entries in the catalogue of operators.
func customAwaiter(known catalogue.Catalogue) Awaiter {
	hook := func(op operation) Hook {
		return func(s Snapshot) Verdict { return withPodsBeneath(s, byConvention(s, op)) }
	}
	a := Awaiter{Creation: hook(creating), Update: hook(updating), Read: hook(reading)}
	mayRunPods := func(e *catalogue.Entry) bool { return !e.NoPods && !e.NeverReports }
	if len(known) == 0 || slices.ContainsFunc(known, mayRunPods) {
		a.Related = relationsBeneath()
	}
	return withEntries(a, known)
}

// byConvention judges a custom resource by the ways in which many operators report.
func byConvention(s Snapshot, op operation) Verdict {
	if v := suspendedSpec(s, op); v.State != "" {
		v.Rule = suspendedRule
		return v
	}
	found := conventions.Read(s.Live, s.generation())
	v := fromReading(s, found)
	v.Rule = found.Rule
	for _, c := range status.Conditions(s.Live) {
		if c.Warning != "" {
			v.Warnings = append(v.Warnings, c.Warning)
		}
	}
	return checkFreshness(s, v, op)
}

func fromReading(s Snapshot, found conventions.Reading) Verdict {
	v := Verdict{State: Progressing, Message: found.Message, Wanted: found.Wanted}
	switch found.State {
	case "":
		return noSignal(s, found)
	case conventions.Outdated:
		v.State = Unobserved
	case conventions.Stalled:
		v.State = Failed
	case conventions.FailedPhase:
		return v.failingAfter(s, failedPhaseGrace)
	case conventions.NotYet:
		if !found.Certain {
			v.Try = ownRuleAdvice
		}
	case conventions.Ready:
		v.State = Ready
		if found.Doubt != "" {
			return v.unconfirmed().Warning("%s, but %s", v.Message, found.Doubt)
		}
		if found.Rule == conventions.Steps && lacksPromisedSummary(s) {
			return noSignal(s, found)
		}
		if found.Rule == conventions.Steps {
			return v.holding(until(s, found.LastStep, reactionTime, "steps "+v.Message, v.Message+"; making sure that no other condition follows"))
		}
	}
	return v
}

const ownRuleAdvice = "if this is not how the kind shows readiness, set kubeawait.io/wait-for or kubeawait.io/ready-when"

// failingAfter makes the verdict's message a trouble, so that the setting fail-fast governs it.
func (v Verdict) failingAfter(s Snapshot, d time.Duration) Verdict {
	v.State = Progressing
	v.Troubles = append(v.Troubles, Trouble{
		Key: failureKey, Cause: Cause{Summary: v.Message}, Fatal: true, After: d, Since: managed.TimesOf(s.Live).Status,
	})
	return v
}
