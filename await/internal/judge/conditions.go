package judge

import (
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/condition"
	"github.com/kubeawait/kubeawait/internal/settings"
	"github.com/kubeawait/kubeawait/internal/status"
)

// byConditions judges by the settings fail-when, wait-for and ready-when. If they do not
// decide, the verdict holds only warnings. builtIn is the awaiter's verdict.
func byConditions(rule Rule, s awaiters.Snapshot, builtIn awaiters.Verdict) (v awaiters.Verdict, decided bool) {
	v, unknown := failure(rule.Settings, s)
	decided = v.State == awaiters.Failed
	if !decided {
		warnings := v.Warnings
		v, decided = readiness(rule.Settings, s, builtIn)
		v.Warnings = append(v.Warnings, warnings...)
		if unknown && (v.State == awaiters.Ready || !decided && builtIn.State == awaiters.Ready) {
			return awaiters.Verdict{State: awaiters.Progressing, Rule: "fail-when", Message: "fail-when is too costly to evaluate", Warnings: v.Warnings}, true
		}
	}
	if decided && readsStatus(rule.Settings, v) {
		v = awaiters.CheckStatusAge(s, v)
	}
	if decided && rule.Updated && len(status.Of(s.Written)) > 0 {
		v = awaiters.AfterUpdate(s, v)
	}
	return v, decided
}

// readsStatus reports whether the conditions behind a verdict read the status.
func readsStatus(values settings.Values, v awaiters.Verdict) bool {
	if v.Rule == "fail-when" {
		return values.FailWhen.ReadsStatus()
	}
	return values.ReadyWhen != nil && values.ReadyWhen.ReadsStatus() || slices.ContainsFunc(values.WaitFor, condition.Condition.ReadsStatus)
}

// failure returns a Failed verdict if fail-when is true, and a warning if that cannot be evaluated.
// unknown says that it was too costly, so that the object may have failed.
func failure(values settings.Values, s awaiters.Snapshot) (v awaiters.Verdict, unknown bool) {
	if values.FailWhen == nil {
		return v, false
	}
	out := values.FailWhen.Check(s.Live, checkOptions(s))
	switch {
	case out.Warning != "":
		v.Warnings = []string{"fail-when: " + out.Warning}
	case out.Met:
		v.State, v.Rule, v.Message = awaiters.Failed, "fail-when", "fail-when "+values.FailWhen.String()+" is true: "+out.Seen
	}
	return v, out.TooCostly
}

// readiness judges by wait-for and ready-when, which must all hold. If the object has ended, one that
// reads only its status never will.
func readiness(values settings.Values, s awaiters.Snapshot, builtIn awaiters.Verdict) (v awaiters.Verdict, given bool) {
	conditions := values.WaitFor
	switch {
	case values.ReadyWhen == nil && len(conditions) == 0:
		return v, false
	case values.ReadyWhen == nil:
		v.Rule = "wait-for"
	case len(conditions) == 0:
		v.Rule = "ready-when"
	default:
		v.Rule = "wait-for and ready-when"
	}
	if values.ReadyWhen != nil {
		conditions = append(slices.Clip(conditions), values.ReadyWhen)
	}

	var wanted, met, unmet, impossible []string
	stale := false
	for _, c := range conditions {
		out := c.Check(s.Live, checkOptions(s))
		wanted, stale = append(wanted, c.String()), stale || out.Stale
		if out.Met {
			met = append(met, out.Seen)
		} else {
			unmet = append(unmet, out.Seen)
			if builtIn.Final && !c.ReadsMetadata() {
				impossible = append(impossible, c.String())
			}
		}
		if out.Warning != "" {
			v.Warnings = append(v.Warnings, out.Warning)
		}
	}
	v.State, v.Wanted, v.Message = awaiters.Ready, strings.Join(wanted, " and "), strings.Join(met, "; ")
	if len(conditions) > 1 {
		v.Done, v.Total = len(met), len(conditions)
	}
	if len(unmet) > 0 {
		v.State, v.Message = awaiters.Progressing, strings.Join(unmet, "; ")
		if present := status.Conditions(s.Live); len(present) > 0 && !strings.Contains(v.Message, present.String()) {
			v.Message += "; it has " + present.String()
		}
	}
	switch {
	case stale:
		v.State = awaiters.Unobserved
	case len(impossible) > 0:
		v.State, v.Message = awaiters.Failed, "it has ended, and "+strings.Join(impossible, " and ")+" cannot become true: "+builtIn.Message
	}
	return v, true
}

func checkOptions(s awaiters.Snapshot) condition.Options {
	return condition.Options{Generation: status.GenerationToObserve(s.Live, s.NoStatusSubresource), TimeUp: s.TimeUp}
}
