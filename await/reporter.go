package await

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await/internal/diagnose"
	"github.com/kubeawait/kubeawait/await/internal/tracker"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/shell"
)

// reporter turns verdicts into what the caller gets: Progress, Result and Error. All text leaves
// the engine through it, redacted.
type reporter struct {
	clock      clock.Clock
	began      time.Time
	onProgress func(Progress)
	connection shell.Connection
	offline    bool // there is no cluster to suggest a command for

	keepManagedFields bool

	ref      Ref
	redactor secret.Redactor
	warnings []string
	last     *Progress // the last that was published, without its time
}

func newReporter(r request, c clock.Clock, connection shell.Connection) *reporter {
	rep := &reporter{clock: c, began: c.Now(), onProgress: r.call.onProgress, connection: connection, redactor: r.redactor()}
	rep.keepManagedFields = r.call.keepManagedFields
	if r.given != nil {
		rep.ref = RefOf(r.given)
	}
	return rep
}

func (c *Client) newReporter(r request) *reporter { return newReporter(r, c.clock, c.connection) }

// locate corrects the namespace, once it is known whether the kind has one.
func (r *reporter) locate(at tracker.Location) { r.ref.Namespace = at.Namespace }

// hide adds the values of an object, if it is a Secret, to those that are redacted.
func (r *reporter) hide(object *unstructured.Unstructured) {
	r.redactor = r.redactor.And(secret.Of(object))
}

// warn adds warnings that stay for the rest of the call.
func (r *reporter) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(r.warnings, warning) {
			r.warnings = append(r.warnings, warning)
		}
	}
}

// report tells the caller where a wait that goes on stands.
func (r *reporter) report(v awaiters.Verdict, s awaiters.Snapshot) {
	if r.onProgress != nil {
		r.publish(r.progress(v, diagnose.WithoutOutput(diagnose.Causes(v.Troubles, nil, s)), r.clock.Now()))
	}
}

func (r *reporter) progress(v awaiters.Verdict, causes []awaiters.Cause, now time.Time) Progress {
	return Progress{
		Ref: r.ref, State: v.State, Message: r.redactor.Line(v.Message), Done: v.Done, Total: v.Total,
		Warnings: r.redactor.Lines(slices.Concat(r.warnings, v.Warnings)), Causes: r.redactCauses(causes), Elapsed: now.Sub(r.began),
	}
}

// publish passes progress on if anything but its time has changed.
func (r *reporter) publish(p Progress) {
	timeless := p
	timeless.Elapsed = 0
	if r.onProgress != nil && !reflect.DeepEqual(r.last, &timeless) {
		r.last = &timeless
		r.onProgress(p)
	}
}

// finish returns the result of a call that reached its outcome at that time, and publishes it as the last progress.
func (r *reporter) finish(out outcome, causes []awaiters.Cause, live *unstructured.Unstructured, at time.Time) (Result, error) {
	v := out.verdict
	if out.cause != nil && v.Message == "" {
		v.Message = out.cause.Error()
	}
	result := Result{Progress: r.progress(v, causes, at), Rule: v.Rule, Object: r.copyForCaller(live)}
	result.Confirmed = out.reason == nil && !v.Unconfirmed && v.State != awaiters.Suspended
	if out.reason != nil {
		result.err = r.failure(out, result.Progress)
	}
	if errors.Is(out.reason, ErrFailed) {
		result.Message = result.err.Message
	}
	last := result.Progress
	last.Causes = diagnose.WithoutOutput(last.Causes)
	r.publish(last)
	return result, result.Err()
}

func (r *reporter) failure(out outcome, p Progress) *Error {
	e := &Error{
		Ref: r.ref, Reason: out.reason, Message: cmp.Or(r.redactor.Line(out.headline), p.Message),
		Wanted: r.redactor.Line(out.verdict.Wanted), Seen: p.Message, Causes: p.Causes, Try: r.suggest(out.verdict.Try), Elapsed: p.Elapsed,
		cause: out.cause, redactor: r.redactor, timeout: out.timeout, missing: errors.Is(out.reason, ErrGone) && p.State == awaiters.Missing,
	}
	switch {
	case out.cause != nil:
		e.Message = r.redactor.Line(out.cause.Error())
		if out.verdict.Message != "" {
			e.Try = "check the connection and run again: the change itself may well have succeeded"
		}
	case len(p.Causes) > 0 && (errors.Is(e, ErrTimeout) || out.trouble != nil && out.trouble.Cause.Pod != ""):
		e.Message = p.Causes[0].Summary
	case out.trouble != nil:
		e.Message = r.redactor.Line(out.trouble.Cause.Summary)
	}
	if len(p.Causes) > 0 && out.cause == nil {
		e.Try = cmp.Or(p.Causes[0].Try, e.Try)
		if !strings.Contains(e.Message, p.Causes[0].Summary) {
			e.Message += ": " + p.Causes[0].Summary
		}
	}
	switch {
	case e.Try != "" || r.offline:
	case errors.Is(e, ErrSuperseded):
		e.Try = r.suggest(kubectl(r.ref, "get", "-o", "yaml", "--show-managed-fields"))
	case errors.Is(e, ErrFailed), errors.Is(e, ErrTimeout):
		e.Try = r.suggest(kubectl(r.ref, "describe"))
	}
	return e
}

// refuse reports input that no call can start on. given may be nil.
func (r *reporter) refuse(err error, given *unstructured.Unstructured) (Result, error) {
	e := invalidFor(r.ref, err, r.redactor)
	return Result{Progress: Progress{Ref: r.ref, State: awaiters.Unobserved, Message: e.Message}, Object: r.copyForCaller(given), err: e}, e
}

func (r *reporter) copyForCaller(object *unstructured.Unstructured) *unstructured.Unstructured {
	object = object.DeepCopy()
	if object != nil && !r.keepManagedFields {
		object.SetManagedFields(nil)
	}
	return object
}
