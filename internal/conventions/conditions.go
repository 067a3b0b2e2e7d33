package conventions

import (
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/internal/status"
)

func stalledCondition(r object) Reading {
	// A Stalled with no generation of its own is taken to be as old as Ready.
	if c := r.current("Stalled"); c.True() && (!r.ready.Stale(r.generation) || status.Current(r.Unstructured)) {
		return Stalled.because("%s", c).wanting("Ready=True")
	}
	return Reading{}
}

func reconcilingCondition(r object) Reading {
	c := r.current("Reconciling")
	if !c.True() {
		return Reading{}
	}
	if why := r.current("Ready"); why.False() {
		c = why // Reconciling only says that it will retry
	}
	return NotYet.because("%s", c).wanting("Ready=True")
}

// readyCondition trusts Ready, unless another condition or a phase says that what is ready is not what was asked for.
func readyCondition(r object) Reading {
	switch {
	case r.ready.Type == "":
		return Reading{}
	case r.ready.Stale(r.generation):
		return r.outdated(r.ready).wanting("Ready=True")
	case !r.ready.True():
		return NotYet.because("%s", r.ready).wanting("Ready=True")
	}
	for _, c := range r.conditions {
		switch role := roleOf(c.Type); {
		case role == syncRole && c.Stale(r.generation) && !r.ready.Reported:
			return r.outdated(c).wanting("%s=True", c.Type)
		case c.Stale(r.generation):
		case c.False() && (role == syncRole || strings.EqualFold(c.Type, "Healthy") && !isNotInUse(c)):
			return NotYet.because("Ready=True, but %s", c).wanting("%s=True", c.Type)
		case showsTroubleOrWork(c) && (c.Time.IsZero() || !c.Time.Before(r.ready.Time)): // an older one is outdated, or tolerated
			return NotYet.because("Ready=True, but %s", c).wanting("%s=False", c.Type)
		}
	}
	// A Ready that names its generation is kept up to date, and a phase beside it may be about
	// something else. Any other may be left from the last time that all was well.
	found := Ready.because("Ready=True").wanting("Ready=True")
	for _, p := range r.phases {
		switch {
		case toneOf(p.word) < busyTone:
		case p.ofWhole && !r.ready.Reported:
			return NotYet.because("Ready=True, but %s%s", p, explanation(r)).wanting("Ready=True, and a phase to match")
		default:
			found.Doubt = p.String()
		}
	}
	return found
}

// showsTroubleOrWork reports whether a condition shows trouble or ongoing work. As
// on a Deployment, Progressing may stay True with a reason that says it is done.
func showsTroubleOrWork(c status.Condition) bool {
	role := roleOf(c.Type)
	return c.True() && (role == troubleRole || role == busyRole && toneOf(c.Reason) != goodTone)
}

// unmetCondition reads conditions by the words in their types and reasons.
func unmetCondition(r object) Reading {
	hasGoodPhase, hasOutcome := goodPhase(r).State != "", outcomeCondition(r).State != ""
	for _, c := range r.conditions {
		role := roleOf(c.Type)
		switch {
		case c.Stale(r.generation):
			if role.isWanted() || showsTroubleOrWork(c) {
				return r.outdated(c)
			}
		case !c.True() && !c.False() && role == stepRole && hasGoodPhase: // a step that it never needed
		case role.isWanted() && !c.True() && (role != stepRole || !isNotInUse(c)):
			return NotYet.because("%s", c).wanting("%s=True", c.Type)
		case showsTroubleOrWork(c):
			return NotYet.because("%s", c).wanting("%s=False", c.Type)
		case toneOf(c.Reason) == badTone && (role == busyRole || role == outcomeRole || role == noRole && !hasOutcome):
			return NotYet.because("%s", c)
		}
	}
	return Reading{}
}

func outcomeCondition(r object) Reading {
	if met := r.met(); slices.ContainsFunc(met, func(c status.Condition) bool { return roleOf(c.Type) == outcomeRole }) {
		return Ready.because("%s", met)
	}
	return Reading{}
}

func stepConditions(r object) Reading {
	met := r.met()
	if len(met) == 0 {
		return Reading{}
	}
	found := Ready.because("%s", met)
	found.LastStep = slices.MaxFunc(met, func(a, b status.Condition) int { return a.Time.Compare(b.Time) }).Time
	return found
}

// met returns the conditions that must be True, and are.
func (r object) met() status.List {
	return slices.DeleteFunc(slices.Clone(r.conditions), func(c status.Condition) bool { return !c.True() || !roleOf(c.Type).isWanted() })
}

// isOnTheWay reports whether a condition that tells nothing may yet be followed by one that does, as Launched is by Ready.
func isOnTheWay(c status.Condition) bool {
	if c.False() {
		return soundsLikeResult(c.Type) && !isNotInUse(c)
	}
	return toneOf(c.Type) != doubtfulTone
}

// isResult reports whether a condition may be all that a healthy object gets, as Active or Published may.
func isResult(c status.Condition) bool {
	return c.True() && (soundsLikeResult(c.Type) || toneOf(c.Reason) == goodTone) && !earlyWords.hasAny(splitWords(c.Type))
}

func soundsLikeResult(conditionType string) bool {
	word := strings.ToLower(conditionType)
	return roleOf(conditionType) == noRole && !stoppedWords.has(word) && (toneOf(word) == goodTone || strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "able"))
}

// isNotInUse reports whether a condition is unmet because its feature is not in use.
func isNotInUse(c status.Condition) bool {
	return !c.True() && notInUseWords.hasAny(splitWords(c.Reason))
}

// conditionsOf returns the status's conditions and, for a policy or a route, those for each object that it attaches to.
func conditionsOf(fields map[string]any) status.List {
	all := status.ConditionsIn(fields)
	for _, field := range []string{"ancestors", "parents"} {
		entries, _ := fields[field].([]any)
		for _, entry := range entries {
			all = append(all, status.ConditionsIn(entry)...)
		}
	}
	return all
}
