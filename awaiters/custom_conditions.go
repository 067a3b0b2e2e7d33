package awaiters

import (
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/internal/status"
)

func stalledCondition(r customResource) Verdict {
	// A Stalled with no generation of its own is taken to be as old as Ready.
	summary, _ := r.conditions.Find("Ready")
	if c := r.current("Stalled"); c.True() && (!isStale(r.Snapshot, summary) || status.Current(r.Live)) {
		return Failed.Because("%s", c).Wanting("Ready=True")
	}
	return Verdict{}
}

func reconcilingCondition(r customResource) Verdict {
	c := r.current("Reconciling")
	if !c.True() {
		return Verdict{}
	}
	if why := r.current("Ready"); why.False() {
		c = why // Reconciling only says that it will retry
	}
	return Progressing.Because("%s", c).Wanting("Ready=True")
}

// readyCondition trusts Ready, unless another condition or the phase says that what
// is ready is not what was asked for.
func readyCondition(r customResource) Verdict {
	summary, found := r.conditions.Find("Ready")
	if !found {
		return Verdict{}
	}
	v := requireTrue(r.Snapshot, r.conditions, "Ready")
	if v.State != Ready {
		return v
	}
	for _, c := range r.conditions {
		switch role := roleOf(c.Type); {
		case role == syncRole && isStale(r.Snapshot, c) && !summary.Reported:
			return staleCondition(r.Snapshot, c).Wanting("%s=True", c.Type)
		case isStale(r.Snapshot, c):
		case c.False() && (role == syncRole || strings.EqualFold(c.Type, "Healthy") && !isNotInUse(c)):
			return Progressing.Because("Ready=True, but %s", c).Wanting("%s=True", c.Type)
		case showsTroubleOrWork(c) && !predates(c, summary):
			return Progressing.Because("Ready=True, but %s", c).Wanting("%s=False", c.Type)
		}
	}
	// A Ready that names its generation is kept up to date, and the phase beside it
	// may be about something else. Any other may be left from the last time all was well.
	for _, field := range phaseFields {
		if word, _ := r.status[field].(string); !summary.Reported && toneOf(word) >= busyTone {
			v = readPhase(r, "status."+field, word)
			v.Message = "Ready=True, but " + v.Message
			return v
		}
	}
	return v
}

// showsTroubleOrWork reports whether a condition shows trouble or ongoing work. As
// on a Deployment, Progressing may stay True with a reason that says it is done.
func showsTroubleOrWork(c status.Condition) bool {
	role := roleOf(c.Type)
	return c.True() && (role == troubleRole || role == busyRole && toneOf(c.Reason) != goodTone)
}

// predates reports whether c is from before the object became ready, and so is
// outdated or tolerated.
func predates(c, summary status.Condition) bool {
	return summary.True() && !c.Time.IsZero() && c.Time.Before(summary.Time)
}

// phaseCondition returns the condition that is named like a good phase. A controller
// that has one logs each phase as a condition, and may leave the earlier ones True.
func phaseCondition(r customResource) status.Condition {
	for _, field := range phaseFields {
		word, _ := r.status[field].(string)
		if c := r.current(word); c.True() && toneOf(word) == goodTone {
			return c
		}
	}
	return status.Condition{}
}

// otherConditions reads conditions by the words in their types. It passes only an
// outcome, such as Available, and leaves the others to [stepConditions].
func otherConditions(r customResource) Verdict {
	v, met := readConditions(r)
	if v.State == "" && slices.ContainsFunc(met, func(c status.Condition) bool { return roleOf(c.Type) == outcomeRole }) {
		return Ready.Because("%s", met)
	}
	return v
}

// stepConditions passes a set of steps once it has stopped growing: controllers add
// conditions as they go, and the one that counts may be next.
func stepConditions(r customResource) Verdict {
	_, met := readConditions(r)
	if len(met) == 0 {
		return Verdict{}
	}
	latest := slices.MaxFunc(met, func(a, b status.Condition) int { return a.Time.Compare(b.Time) })
	steps := met.String()
	hold := until(r.Snapshot, latest.Time, reactionTime, "steps "+steps, steps+"; making sure that no other condition follows")
	return Ready.Because("%s", steps).holding(hold)
}

// readConditions returns the first reason to wait, or else the conditions that are met.
func readConditions(r customResource) (wait Verdict, met status.List) {
	conditions := ownOrNestedConditions(r)
	summary := phaseCondition(r)
	hasOutcome := slices.ContainsFunc(conditions, func(c status.Condition) bool { return c.True() && roleOf(c.Type) == outcomeRole })
	for _, c := range conditions {
		role := roleOf(c.Type)
		wanted := role == outcomeRole || role == syncRole || role == stepRole
		switch {
		case isStale(r.Snapshot, c):
			if wanted || c.True() && (role == busyRole || role == troubleRole) {
				return staleCondition(r.Snapshot, c), nil
			}
		case !c.True() && !c.False() && hasEnded(r): // a step that it never needed
		case role != outcomeRole && role != syncRole && isNotInUse(c):
		case wanted && c.True():
			met = append(met, c)
		case wanted:
			return Progressing.Because("%s", c).Wanting("%s=True", c.Type), nil
		case showsTroubleOrWork(c) && !predates(c, summary):
			return Progressing.Because("%s", c).Wanting("%s=False", c.Type), nil
		case role == busyRole:
			// When the work stops, many controllers leave its busy reason in place.
			if !c.True() && toneOf(c.Reason) == badTone {
				return Progressing.Because("%s", c), nil
			}
		case role != troubleRole && !hasOutcome && reasonSaysWait(c):
			return Progressing.Because("%s", c), nil
		}
	}
	return Verdict{}, met
}

// missedMilestone is a last resort, since a healthy object may never need the milestone.
func missedMilestone(r customResource) Verdict {
	for _, c := range r.conditions {
		if roleOf(c.Type) == milestoneRole && c.False() && !isNotInUse(c) && !isStale(r.Snapshot, c) {
			return Progressing.Because("%s", c).Wanting("%s=True", c.Type)
		}
	}
	return Verdict{}
}

// isNotInUse reports whether a condition is unmet because its feature is not in use.
func isNotInUse(c status.Condition) bool {
	return !c.True() && notInUseWords.hasAny(splitWords(c.Reason))
}

// hasEnded reports whether the phase says that the object's work is over.
func hasEnded(r customResource) bool {
	return slices.ContainsFunc(phaseFields, func(field string) bool {
		word, _ := r.status[field].(string)
		return wordsOf("complete completed succeeded").has(strings.ToLower(word))
	})
}

// reasonSaysWait reads the reason of a condition whose type tells nothing.
func reasonSaysWait(c status.Condition) bool {
	tone := toneOf(c.Reason)
	return tone == badTone || tone == busyTone && !c.True()
}

// ownOrNestedConditions returns the status's conditions or else those one level down, where
// routes and policies keep a set for each object that they attach to.
func ownOrNestedConditions(r customResource) (all status.List) {
	if len(r.conditions) > 0 {
		return r.conditions
	}
	for _, field := range currentFields(r.status) {
		entries, isList := r.status[field].([]any)
		if !isList {
			entries = []any{r.status[field]}
		}
		for _, entry := range entries {
			for _, c := range status.ConditionsIn(entry) {
				// Elsewhere they may be copied from another object, with its generation.
				c.Reported = c.Reported && (field == "parents" || field == "ancestors")
				all = append(all, c)
			}
		}
	}
	return all
}
