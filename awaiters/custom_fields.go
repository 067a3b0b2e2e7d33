package awaiters

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/internal/status"
)

// phaseFields are the names under which a status sums itself up in a word.
var phaseFields = wordsOf("phase state status health")

var (
	pastOrGoalWords = wordsOf("last previous history desired target spec")
	currentPrefixes = []string{"lastOperation", "lastReconcil", "lastObserved"}
)

// currentFields returns a map's keys in order, without those about the past
// or a goal: lastBackup, desiredState. The last operation or observation is current.
func currentFields(fields map[string]any) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(field string) bool {
		isCurrent := slices.ContainsFunc(currentPrefixes, func(prefix string) bool { return strings.HasPrefix(field, prefix) })
		return pastOrGoalWords.hasAny(splitWords(field)) && !isCurrent
	})
}

// namesPhase reports whether a field is called state, clusterState, healthy or the like.
func namesPhase(field string) bool {
	words := splitWords(field)
	return len(words) > 0 && phaseFields.has(words[len(words)-1]) || outcomeWords.has(field)
}

// phaseWord reads the phaseFields. Only if they say nothing does it read fields such
// as clusterState or applicationState.state, which may be about one part only, and so
// cannot override another part.
func phaseWord(r customResource) Verdict {
	if v := readPhases(r, phaseFields); v.State != "" {
		return v
	}
	v := readPhases(r, slices.DeleteFunc(currentFields(r.status), func(field string) bool { return !namesPhase(field) }))
	if v.State == Ready && unreadyPart(r).State != "" {
		return Verdict{}
	}
	return v
}

func readPhases(r customResource, fields []string) (v Verdict) {
	for _, field := range fields {
		paths := [][]string{{field}}
		for _, inner := range phaseFields {
			paths = append(paths, []string{field, inner})
		}
		for _, path := range paths {
			found := readPhase(r, "status."+strings.Join(path, "."), status.Field(r.status, path...))
			if found.State == Progressing {
				return found
			}
			if v.State == "" {
				v = found
			}
		}
	}
	return v
}

func readPhase(r customResource, path string, value any) Verdict {
	word, _ := value.(string)
	switch toneOf(word) {
	case noTone:
		return Verdict{}
	case goodTone:
		return Ready.Because("%s is %s", path, status.Show(word))
	}
	return Progressing.Because("%s is %s%s", path, status.Show(word), explanation(r)).Wanting("a word such as Ready, Running or Succeeded")
}

// explanation returns ": " and the message that comes with a phase, if there is one.
func explanation(r customResource) string {
	for _, field := range []string{"message", "errorMessage", "failureMessage", "reason"} {
		if message, _ := r.status[field].(string); message != "" {
			return ": " + message
		}
	}
	return ""
}

// flagTone reads a boolean field by its name: ready, isReady, synced, failed. As with
// conditions, a step that is true is not yet success.
func flagTone(field string, value any) tone {
	truth, ok := status.Bool(value)
	words := splitWords(field)
	if len(words) > 1 && words[0] == "is" {
		words = words[1:]
	}
	if !ok || len(words) != 1 && field != "readyToUse" {
		return noTone
	}
	switch role := roleOf(words[0]); {
	case role == troubleRole && truth:
		return badTone
	case role != outcomeRole && role != syncRole && role != stepRole:
		return noTone
	case !truth:
		return doubtfulTone
	case role != stepRole:
		return goodTone
	}
	return noTone
}

func readyFlag(r customResource) (v Verdict) {
	for _, field := range currentFields(r.status) {
		truth, _ := status.Bool(r.status[field])
		switch tone := flagTone(field, r.status[field]); {
		case tone > goodTone:
			return Progressing.Because("status.%s is %t%s", field, truth, explanation(r)).Wanting("status.%s %t", field, !truth)
		case tone == goodTone:
			v = Ready.Because("status.%s is true", field)
		}
	}
	return v
}

// errorText returns the message of an error, which is a string or a map that holds one.
func errorText(value any) string {
	message, isText := value.(string)
	if !isText {
		message, _ = status.Field(value, "message").(string)
	}
	_, isFlag := status.Bool(message)
	if _, isCount := status.Number(message); isFlag || isCount {
		return ""
	}
	return strings.TrimSpace(message)
}

// namesError reports whether a field is called error, failureReason or the like.
func namesError(field string) bool {
	words := splitWords(field)
	return len(words) > 0 && (words[0] == "error" || words[0] == "failure") &&
		(len(words) == 1 || wordsOf("message msg reason description details").has(words[1]))
}

func errorField(r customResource) Verdict {
	for _, field := range currentFields(r.status) {
		if message := errorText(r.status[field]); message != "" && namesError(field) {
			return Progressing.Because("status.%s: %s", field, message).Wanting("no error in its status")
		}
	}
	return Verdict{}
}
