package awaiters

import (
	"cmp"

	"github.com/kubeawait/kubeawait/internal/conventions"
	"github.com/kubeawait/kubeawait/internal/managed"
)

// noSignal is the verdict on a custom resource whose status does not tell whether it is ready, or that has none.
func noSignal(s Snapshot, found conventions.Reading) Verdict {
	seen, silent := found.Message, !managed.StatusWritten(s.Live)
	v := Ready.Because("%s", seen).unconfirmed().Wanting("a status that shows readiness")
	switch {
	case silent && s.Reports >= ReportsStatus:
		return awaitingFirstStatus()
	case lacksPromisedSummary(s):
		return Verdict{State: Progressing, Message: "no Ready condition or phase yet, which this kind gets; " + seen, Wanted: v.Wanted, Try: ownRuleAdvice}
	case found.OnTheWay && s.Reports >= ReportsConditions:
		return Verdict{State: Progressing, Message: seen, Wanted: v.Wanted, Try: ownRuleAdvice}
	case s.NoStatusSubresource && s.Reports < ReportsStatus:
		return stored(s).unconfirmed()
	case silent && s.Reports == ReportsNothing:
		return v.Warning("it has no status, nor have older objects of its kind; to wait for something, set kubeawait.io/wait-for")
	}
	// A slow operator may begin with a part of the status, so its time starts again from there.
	lastSign := s.Live.GetCreationTimestamp().Time
	key := "no-signal"
	if !silent {
		lastSign, key = cmp.Or(managed.TimesOf(s.Live).Status, lastSign), "no-signal-in-status"
	}
	grace := until(s, lastSign, noStatusGrace, key, seen+" yet")
	if s.Lasted(grace) {
		v = v.Warning("%s; to wait for something, set kubeawait.io/wait-for", seen)
	}
	return v.holding(grace)
}

// lacksPromisedSummary is for an object with no Ready condition.
func lacksPromisedSummary(s Snapshot) bool {
	return s.Reports == ReportsReadiness && !conventions.HasPhase(s.Live)
}

// awaitingFirstStatus is for a kind that is known to report.
func awaitingFirstStatus() Verdict {
	v := Progressing.Because("it has no status yet: is its operator running?").Wanting("a status that shows readiness")
	v.Try = "check that the operator of this kind is running and watches this namespace; if the kind never reports, " +
		"set kubeawait.io/skip to create,update, or give it never-reports in a rules file"
	return v
}
