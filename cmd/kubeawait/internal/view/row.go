package view

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// Beside an object's own states, a row can show these.
const (
	pending    = "Pending"
	unfinished = "Unfinished"
	timedOut   = "Timed out"
	unknown    = "Unknown"
)

// outdated is shown in the column of the action.
const outdated = "outdated"

// severity orders rows from good to bad.
type severity int

const (
	good severity = iota
	inProgress
	hasProblem
	bad
)

// row is what is shown of an object. It does not keep the object in memory.
type row struct {
	index                 int
	name, kind, namespace string
	section               section
	hook                  string
	action, state         string
	// message is progress and trouble together. troubleKey is the same for the same trouble, however it is worded.
	message, progress, trouble, troubleKey string
	done, total                            int
	severity                               severity
	// started says that something has happened to the object.
	started, waiting, finished bool
	// needsNoMessage is set for a confirmed success, whose message is left out where there is no room for it.
	needsNoMessage bool
	// began is when it started, and changed when it last changed.
	began, changed time.Duration
}

func clean(s string) string { return secret.Redactor{}.Line(s) }

// started reports whether anything has happened to the object.
func started(item apply.Item) bool { return item.Result.State != "" || item.Action != "" }

func rowOf(item apply.Item) row {
	r := row{
		index: item.Index, name: clean(item.Ref.String()), kind: clean(item.Ref.Kind), namespace: clean(item.Ref.Namespace),
		section: sectionOf(item), hook: clean(item.Hook), action: string(item.Action), state: stateOf(item),
		message: item.Result.String(), progress: item.Result.Message, done: item.Result.Done, total: item.Result.Total,
		started: started(item), waiting: item.Result.State != "" && !item.Done, finished: item.Done,
	}
	if len(item.Result.Causes) > 0 {
		worst := item.Result.Causes[0]
		r.trouble, r.troubleKey = worst.Summary, cmp.Or(worst.Reason, strings.Map(withoutDigits, worst.Summary))
		if strings.Contains(r.progress, r.trouble) {
			r.trouble, r.progress = r.progress, ""
		}
	} else if item.Result.State == "" && strings.HasPrefix(r.message, "retrying") {
		r.trouble, r.troubleKey, r.progress = r.message, r.message, ""
	}
	switch {
	case item.Err != nil:
		r.severity = bad
	case item.Done && !item.Unfinished:
		r.severity = good
	case r.trouble != "":
		r.severity = hasProblem
	default:
		r.severity = inProgress
	}
	r.needsNoMessage = r.severity == good && item.Result.Confirmed && item.Hook == "" && !item.Outdated
	if strings.EqualFold(r.message, r.state) {
		r.message = ""
	}
	if item.Result.State == awaiters.Ready && item.Done && !item.Result.Confirmed {
		r.message = strings.TrimSpace(r.message + " (unconfirmed)")
	}
	if item.Outdated {
		r.action, r.message = outdated, strings.TrimSuffix(join("; ", item.Why, r.message), "; "+item.Why)
	}
	return r
}

func withoutDigits(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

func stateOf(item apply.Item) string {
	state := item.Result.State
	absentOrDeleted := state == awaiters.Missing || state == awaiters.Gone || state == awaiters.Terminating
	switch {
	case item.Unfinished:
		return unfinished
	case errors.Is(item.Err, await.ErrTimeout):
		return timedOut
	case errors.Is(item.Err, await.ErrUnobservable) && state != awaiters.Failed:
		return unknown
	case item.Err != nil && !errors.Is(item.Err, await.ErrNotReady) && !absentOrDeleted:
		return string(awaiters.Failed)
	case state == "" && !item.Done:
		return pending
	default:
		return string(state)
	}
}

func (r row) isUnwritten() bool { return !r.started && !r.finished }

func (r row) stateOrAction() string { return cmp.Or(r.state, r.action) }

// text is the row as one plain line.
func (r row) text() string {
	if r.state == pending || r.state == "" {
		return join(": ", r.name, r.action, r.withHook(r.message))
	}
	return join(": ", r.name, r.state, r.withHook(r.message))
}

// withHook returns a message, after the events at which a hook runs.
func (r row) withHook(message string) string {
	if r.hook == "" {
		return message
	}
	return join(" ", "("+r.hook+" hook)", message)
}

// join joins the parts that are not empty.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func worstFirst(a, b row) int { return cmp.Compare(b.severity, a.severity) }

func filter(rows []row, keep func(row) bool) (kept []row) {
	for _, r := range rows {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

func names(rows []row) []string {
	result := make([]string, len(rows))
	for i, r := range rows {
		result[i] = r.name
	}
	return result
}

// count returns the rows' words in the order of their first use, and how many rows have each.
func count(rows []row, wordOf func(row) string) (words []string, counts map[string]int) {
	counts = map[string]int{}
	for _, r := range rows {
		word := wordOf(r)
		if counts[word]++; counts[word] == 1 {
			words = append(words, word)
		}
	}
	return words, counts
}

// tally returns "2 ready, 1 failed".
func tally(rows []row, wordOf func(row) string) string {
	words, counts := count(rows, wordOf)
	for i, word := range words {
		words[i] = fmt.Sprintf("%d %s", counts[word], strings.ToLower(word))
	}
	return strings.Join(words, ", ")
}
