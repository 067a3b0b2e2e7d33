package conventions

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/internal/status"
)

// maxDepth is how many maps down a status is searched for phases.
const maxDepth = 4

var (
	// phaseFields are the names under which a status sums itself up in a word.
	phaseFields = wordsOf("phase state status health stage result progress")
	// pastOrGoal are words in the names of fields that are not about the present.
	pastOrGoal = wordsOf("last previous history desired target")
	// jobFields are those of a spec that make sense only for work that ends.
	jobFields = wordsOf("completions ttlSecondsAfterFinished")
)

// phase is a field called state, clusterState, compliant or the like.
type phase struct {
	path, word string
	// ofWhole is set unless it lies within a part of the status.
	ofWhole bool
}

func namesPhase(field string) bool {
	words := splitWords(field)
	return len(words) > 0 && phaseFields.has(words[len(words)-1]) || outcomeWords.has(field)
}

// phasesIn searches a map of a status, at a depth from 1.
func phasesIn(fields map[string]any, path string, depth int, ofWhole bool) (found []phase) {
	if depth > maxDepth {
		return nil
	}
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if field == "conditions" || pastOrGoal.hasAny(splitWords(field)) && !strings.HasPrefix(field, "lastOperation") {
			continue
		}
		path := path + "." + field
		switch value := fields[field].(type) {
		case string:
			if namesPhase(field) {
				found = append(found, phase{path, value, ofWhole})
			}
		case map[string]any:
			found = append(found, phasesIn(value, path, depth+1, depth == 1 && phaseFields.has(field))...)
		case []any:
			for i, item := range value {
				found = append(found, phasesIn(status.Map(item), fmt.Sprintf("%s[%d]", path, i), depth+1, false)...)
			}
		}
	}
	return found
}

// mainPhase returns the first of status.phase, state and status that holds a word.
func (r object) mainPhase() phase {
	for _, field := range phaseFields[:3] {
		if word, _ := r.status[field].(string); word != "" {
			return phase{"status." + field, word, true}
		}
	}
	return phase{}
}

func (p phase) String() string { return p.path + " is " + status.Show(p.word) }

// failedPhase gives way to a Ready condition that is True or out of date.
func failedPhase(r object) Reading {
	if p := r.mainPhase(); strings.EqualFold(p.word, "Failed") && !r.ready.True() && !r.ready.Stale(r.generation) {
		return FailedPhase.because("%s%s", p, explanation(r))
	}
	return Reading{}
}

// unreadyPhase finds a phase that is busy or bad. A doubtful one counts too, unless it is a part's and the whole is good.
func unreadyPhase(r object) Reading {
	wholeIsGood := goodPhase(r).State != "" || outcomeCondition(r).State != ""
	for _, p := range r.phases {
		if tone := toneOf(p.word); tone >= busyTone || tone == doubtfulTone && (p.ofWhole || !wholeIsGood) {
			return NotYet.because("%s%s", p, explanation(r)).wanting("a word such as Ready, Running or Succeeded")
		}
		if p.ofWhole && strings.EqualFold(p.word, "Running") && runsToAnEnd(r) {
			return NotYet.because("%s, and its work should end", p).wanting("a word such as Succeeded or Completed")
		}
	}
	return Reading{}
}

// runsToAnEnd reports whether the kind's name, or a field that it shares with a Job, shows that its work ends.
// One that has a schedule only starts such work, and is healthy while it is running.
func runsToAnEnd(r object) bool {
	words, spec := splitWords(r.GetKind()), status.Map(r.Object, "spec")
	if len(words) == 0 || scheduleWords.hasAny(words) || spec["schedule"] != nil {
		return false
	}
	return taskWords.has(words[len(words)-1]) || slices.ContainsFunc(jobFields, func(field string) bool { return spec[field] != nil })
}

func goodPhase(r object) Reading {
	for _, p := range append([]phase{r.mainPhase()}, r.phases...) {
		if p.ofWhole && toneOf(p.word) == goodTone {
			return Ready.because("%s", p)
		}
	}
	return Reading{}
}

// explanation returns ": " and the message that comes with a phase, if there is one.
func explanation(r object) string {
	for _, field := range slices.Concat(wordsOf("message"), errorFields, wordsOf("reason")) {
		if message, _ := r.status[field].(string); message != "" {
			return ": " + message
		}
	}
	for _, c := range r.conditions {
		if c.Message != "" && !c.Stale(r.generation) && (c.False() && roleOf(c.Type).isWanted() || showsTroubleOrWork(c)) {
			return ": " + c.Message
		}
	}
	return ""
}
