package await

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// An [*Error] matches exactly one of these, or [context.Canceled], in [errors.Is].
var (
	// ErrFailed means that the change has failed, and that waiting longer would not help.
	ErrFailed = errors.New("failed")
	// ErrTimeout means that the deadline passed. The Error also matches
	// [context.DeadlineExceeded].
	ErrTimeout = errors.New("timed out")
	// ErrSuperseded means that someone else replaced the change with another.
	ErrSuperseded = errors.New("was superseded")
	// ErrGone means that the object was deleted, or is being deleted.
	ErrGone = errors.New("was deleted")
	// ErrUnobservable means that the cluster could not be reached, or that RBAC does not allow reading
	// the object. The change itself may have succeeded.
	ErrUnobservable = errors.New("could not be observed")
	// ErrNotReady means that a Read found the object not ready yet.
	ErrNotReady = errors.New("is not ready")
	// ErrInvalid means that the object or a setting is not well formed.
	ErrInvalid = errors.New("is invalid")
)

// Error says why an object is not ready. Its text is redacted and safe to print.
type Error struct {
	Ref Ref
	// Reason is one of this package's Err variables, or [context.Canceled].
	Reason error
	// Message is the main cause, in one line.
	Message string
	// Wanted is what would have counted as ready, and Seen what there was instead.
	Wanted, Seen string
	// Causes lists what was wrong, such as a crashing container with its log, worst first.
	Causes []awaiters.Cause
	// Try is a command or an action that would help.
	Try string
	// Elapsed is the time from the start of the wait to its verdict.
	Elapsed time.Duration

	cause    error         // of ErrUnobservable and ErrInvalid
	missing  bool          // an ErrGone for what may never have existed
	timeout  time.Duration // the setting that was in force
	redactor secret.Redactor
}

// Error returns a one-line summary. It holds no log text, so it is safe to store.
func (e *Error) Error() string {
	what := fmt.Sprint(e.Reason)
	if errors.Is(e.Reason, context.Canceled) {
		what = "was not awaited to the end: cancelled"
	}
	if e.missing {
		what = "is missing"
	}
	if elapsed := e.Elapsed.Round(time.Second); elapsed > 0 {
		what += " after " + elapsed.String()
	}
	if e.Message != "" {
		what += ": " + e.Message
	}
	return cmp.Or(strings.TrimSpace(e.redactor.Line(e.Ref.String())), "the input") + " " + what
}

// Unwrap returns the Reason, and the API error behind an [ErrUnobservable].
func (e *Error) Unwrap() []error {
	all := []error{e.Reason}
	if errors.Is(e.Reason, ErrTimeout) {
		all = append(all, context.DeadlineExceeded)
	}
	if e.cause != nil && !errors.Is(e.cause, context.Canceled) && !errors.Is(e.cause, context.DeadlineExceeded) {
		all = append(all, e.cause)
	}
	return all
}

// Explain returns all that is known, over several lines: the summary, what was wanted
// and seen, the causes with their logs, and what to try. Show it; do not store it,
// since a log may hold anything.
func (e *Error) Explain() string {
	lines := []string{e.Error()}
	switch seen := e.Seen != "" && !strings.Contains(e.Message, e.Seen); {
	case e.Wanted != "" && seen:
		lines = append(lines, "  wanted "+e.Wanted+"; saw "+e.Seen)
	case e.Wanted != "":
		lines = append(lines, "  wanted "+e.Wanted)
	case seen:
		lines = append(lines, "  saw "+e.Seen)
	}
	for _, cause := range e.Causes {
		if cause.Event == e.Ref.Kind+" "+e.Ref.Name {
			cause.Event = "" // the first line has named that object
		}
		lines = append(lines, explainCause(cause, strings.Contains(e.Message, cause.Summary))...)
	}
	if e.Try != "" {
		lines = append(lines, "  try: "+e.Try)
	}
	return strings.Join(lines, "\n")
}

// explainCause describes one cause, without its summary if the first line has that.
func explainCause(c awaiters.Cause, inFirstLine bool) []string {
	var parts []string
	switch {
	case c.Pod != "" && c.Count > 1:
		parts = append(parts, fmt.Sprintf("in pod %s (and %d more)", c.Pod, c.Count-1))
	case c.Pod != "":
		parts = append(parts, "in pod "+c.Pod)
	case c.Event != "":
		parts = append(parts, "from an event on "+c.Event)
	}
	detailed := c.Detail != "" && !strings.Contains(c.Summary, c.Detail)
	if !inFirstLine && (!detailed || !strings.HasPrefix(c.Detail, c.Summary)) {
		parts = append(parts, c.Summary)
	}
	if detailed {
		parts = append(parts, c.Detail)
	}
	if len(parts) == 0 {
		return nil
	}
	lines := []string{"  " + strings.Join(parts, ": ")}
	quote := func(title string, quoted []string) {
		switch {
		case len(quoted) == 0:
		case detailed || len(lines) > 1:
			lines = append(lines, "  its "+title+":")
		default:
			lines[0] += ", " + title + ":"
		}
		for _, line := range quoted {
			lines = append(lines, "    "+line)
		}
	}
	quote("termination message", c.TerminationMessage)
	quote("last log lines", c.Log)
	return lines
}

func invalid(ref Ref, err error) *Error { return invalidFor(ref, err, secret.Redactor{}) }

func invalidFor(ref Ref, err error, redactor secret.Redactor) *Error {
	return &Error{Ref: ref, Reason: ErrInvalid, Message: redactor.Line(err.Error()), cause: err, redactor: redactor}
}

// isAboutTheObject reports whether the error is a verdict on the object, and not a failure to read it.
func (e *Error) isAboutTheObject() bool {
	return errors.Is(e.Reason, ErrNotReady) || errors.Is(e.Reason, ErrFailed) || errors.Is(e.Reason, ErrGone)
}
