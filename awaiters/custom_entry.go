package awaiters

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/catalogue"
	"github.com/kubeawait/kubeawait/internal/status"
)

// longestDetail keeps a long expression, or all that it reads, out of a failure's text.
const longestDetail = 120

// withEntries puts a kind's entries of a catalogue ahead of an awaiter that has all its hooks.
func withEntries(a Awaiter, entries catalogue.Catalogue) Awaiter {
	if len(entries) == 0 {
		return a
	}
	ahead := func(next Hook, op operation) Hook {
		return func(s Snapshot) Verdict {
			e, when := entries.Choose(s.Live, s.TimeUp)
			if when.TooCostly {
				return Verdict{State: Progressing, Message: when.Seen, Warnings: []string{when.Warning}}
			}
			if e == nil {
				return next(s)
			}
			for _, v := range []Verdict{suspendedSpec(s, op), pausedByEntry(s, e)} {
				if v.State != "" && !e.NeverReports {
					v.Rule = suspendedRule
					return v
				}
			}
			v := byEntry(s, e, op, next)
			v.Rule = e.Origin + "/" + s.Live.GetKind()
			return v
		}
	}
	a.Creation, a.Update, a.Read = ahead(a.Creation, creating), ahead(a.Update, updating), ahead(a.Read, reading)
	a.Related = slices.Clip(a.Related)
	for _, e := range entries {
		a.Finite = a.Finite || e.RunsOnce
		if e.Also != nil {
			a.Related = append(a.Related, otherRelation(entries, e))
		}
	}
	return a
}

// byEntry judges by an entry. next is the rule that the object would have without it.
func byEntry(s Snapshot, e *catalogue.Entry, op operation, next Hook) Verdict {
	if e.NeverReports {
		return Verdict{State: Ready, Message: "stored", current: true}
	}
	if e.MayNotReport {
		s.Reports = ReportingUnknown
	} else if slices.Concat(e.ReadyWhen, e.FailWhen, e.StuckWhen).ReadStatus() {
		s.Reports = max(s.Reports, ReportsStatus)
	}
	s.NoStatusSubresource = s.NoStatusSubresource || e.IgnoreGeneration // for which generations count for nothing either

	behind := next(s)
	v, decided := byTests(s, e, op)
	if decided {
		if behind.Final && v.State == Progressing && len(v.Troubles) == 0 && e.Also == nil && !e.ReadyWhen.ReadMetadata() {
			v.State, v.Message = Failed, "it has ended, and so cannot become ready: "+behind.Message
		}
		v.Troubles = append(v.Troubles, slices.DeleteFunc(slices.Clone(behind.Troubles), isReportedFailure)...)
		v.Holds, v.Subjects = append(v.Holds, timersOnly(behind.Holds)...), behind.Subjects
	} else {
		behind.Warnings = append(behind.Warnings, v.Warnings...)
		if behind.State == Progressing {
			behind.Message = cmp.Or(e.Message.First(s.Live, s.checkOptions(s.generation())), behind.Message)
		}
		v, _ = checkCurrentWhen(s, e, withOther(s, behind, e))
	}
	v.current = v.current || e.IgnoreGeneration
	return v
}

// byTests does not decide if the object has not failed, and the entry leaves readiness to the rule behind it.
func byTests(s Snapshot, e *catalogue.Entry, op operation) (v Verdict, decided bool) {
	v = byRule(s, e.Rule, s.Live, s.generation())
	silent, failing, updated := !status.Reported(s.Live), len(v.Troubles) > 0, op == updating && specChanged(s)
	_, old := statusPredatesSpec(s)
	switch {
	case e.MayNotReport && old: // its operator may never look at it again
		last := v
		v = CheckStatusAge(s, withOther(s, stored(s), e))
		if last.State == Progressing {
			v = v.Warning("before this change it reported %s", last.Message)
		}
	case e.MayNotReport && silent && !failing:
		written := s.Live.GetCreationTimestamp().Time
		if updated {
			written = time.Time{}
		}
		v = withOther(s, stored(s).unconfirmed().holding(until(s, written, reactionTime, "first-status", "it has no status yet")), e)
	case v.State == "":
		return v, false
	case !failing && !e.ReadyWhen.ReadStatus():
		v = withOther(s, v, e)
	case !failing && silent:
		v = awaitingFirstStatus()
	default:
		v = byStatus(s, e, op, v)
	}
	if v.State == Ready && updated {
		v = v.holding(Hold{Key: "ready-after", For: e.ReadyAfter, Message: "making sure that no rollout follows"})
	}
	return v, true
}

// byStatus completes a verdict that rests on the status.
func byStatus(s Snapshot, e *catalogue.Entry, op operation, v Verdict) Verdict {
	if len(v.Troubles) == 0 {
		v = withOther(s, v, e)
	}
	v.Final = e.RunsOnce && (v.State == Ready || slices.ContainsFunc(v.Troubles, func(t Trouble) bool { return t.Fatal && t.After == 0 }))
	v, decided := checkCurrentWhen(s, e, v)
	if !decided {
		v = checkFreshness(s, v, op)
	}
	return v
}

// byRule reports a failure as a trouble. It returns the zero State if there is none, and the rule has no ready-when.
func byRule(s Snapshot, rule catalogue.Rule, object *unstructured.Unstructured, generation int64) (v Verdict) {
	options := s.checkOptions(generation)
	failed, stuck, ready := rule.FailWhen.Any(object, options), rule.StuckWhen.Any(object, options), rule.ReadyWhen.All(object, options)
	v.Warnings = slices.DeleteFunc([]string{failed.Warning, stuck.Warning, ready.Warning}, func(warning string) bool { return warning == "" })
	if len(ready.Test) <= longestDetail {
		v.Wanted = ready.Test
	}
	explain := func(found catalogue.Finding) string {
		return cmp.Or(rule.Message.First(object, options), found.Seen)
	}
	switch {
	case failed.Met:
		v.Message = explain(failed)
		return v.failingAfter(s, 0)
	case stuck.Met:
		v.Message = explain(stuck)
		return v.failingAfter(s, rule.StuckFor)
	case failed.TooCostly || stuck.TooCostly: // it may have failed
		v.State, v.Message = Progressing, cmp.Or(failed.Seen, stuck.Seen)
	case len(rule.ReadyWhen) == 0:
	case ready.Met:
		v.State, v.Message = Ready, ready.Seen
	case ready.Stale:
		v.State, v.Message, v.Try = Unobserved, ready.Seen, status.CheckController
	default:
		v.State, v.Message = Progressing, explain(ready)
	}
	return v
}

// checkCurrentWhen decides whether the status is about this spec, if the entry has its own way to tell and the status has what that reads.
func checkCurrentWhen(s Snapshot, e *catalogue.Entry, v Verdict) (_ Verdict, decided bool) {
	outdated, current := e.OutdatedWhen.Any(s.Live, s.checkOptions(s.generation())), e.CurrentWhen.All(s.Live, s.checkOptions(s.generation()))
	seen := current.Seen
	switch warning := cmp.Or(outdated.Warning, current.Warning); {
	case outdated.Met:
		seen = outdated.Seen
	case outdated.TooCostly: // it may be
		v, seen = v.Warning("%s", outdated.Warning), outdated.Seen
	case current.TooCostly:
		v = v.Warning("%s", current.Warning)
	case warning != "":
		return v.Warning("%s", warning), false
	case len(e.CurrentWhen) == 0 || current.Missing:
		return v, false
	case current.Met:
		v.current = true
		return v, true
	}
	why := "its status is about an earlier spec"
	if len(seen) <= longestDetail {
		why += " (" + seen + ")"
	}
	return notCurrent(s, v, why), true
}
