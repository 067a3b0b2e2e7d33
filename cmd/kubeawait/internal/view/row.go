package view

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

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
	name, action, state, message string
	hook                         string
	done, total                  int
	severity                     severity
	waiting, finished            bool
	changed                      time.Duration
}

func clean(s string) string { return secret.Redactor{}.Line(s) }

// started reports whether anything has happened to the object.
func started(item apply.Item) bool { return item.Result.State != "" || item.Action != "" }

func rowOf(item apply.Item) row {
	r := row{
		name: clean(item.Ref.String()), action: string(item.Action), state: stateOf(item), message: item.Result.String(),
		done: item.Result.Done, total: item.Result.Total, waiting: item.Result.State != "" && !item.Done, finished: item.Done, hook: clean(item.Hook),
	}
	switch {
	case item.Err != nil:
		r.severity = bad
	case item.Done && !item.Unfinished:
		r.severity = good
	case len(item.Result.Causes) > 0:
		r.severity = hasProblem
	default:
		r.severity = inProgress
	}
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

// tally returns "2 ready, 1 failed" for words in the order of their first use.
func tally(words []string) string {
	counts := map[string]int{}
	var parts []string
	for _, word := range words {
		counts[word]++
		if counts[word] == 1 {
			parts = append(parts, word)
		}
	}
	for i, word := range parts {
		parts[i] = fmt.Sprintf("%d %s", counts[word], strings.ToLower(word))
	}
	return strings.Join(parts, ", ")
}
