package await

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await/internal/diagnose"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// finish explains an ending, and turns it into what the caller gets.
func (w *wait) finish(ctx context.Context, end ending) (Result, error) {
	elapsed := w.client.clock.Since(w.began)
	w.leaveNeighbours()
	if w.live != w.written { // a controller may have filled a Secret meanwhile
		w.redactor = w.redactor.And(secret.Of(w.live))
	}
	var causes []awaiters.Cause
	if end.reason != nil {
		causes = w.diagnose(ctx, end)
	}
	v := end.verdict
	if end.cause != nil && v.Message == "" {
		v.Message = end.cause.Error()
	}
	result := Result{Progress: w.progress(v, causes), Rule: v.Rule, Object: w.lastObject()}
	result.Elapsed = elapsed
	result.Confirmed = end.reason == nil && !v.Unconfirmed && v.State != awaiters.Suspended
	last := result.Progress
	last.Causes = diagnose.WithoutOutput(last.Causes)
	if end.reason == nil {
		w.publish(last)
		return result, nil
	}
	result.err = w.failure(end, result.Progress)
	if errors.Is(end.reason, ErrFailed) {
		result.Message, last.Message = result.err.Message, result.err.Message
	}
	w.publish(last)
	return result, result.err
}

func (w *wait) failure(end ending, p Progress) *Error {
	e := &Error{
		Ref: w.ref, Reason: end.reason, Message: cmp.Or(w.redactor.Line(end.headline), p.Message), Wanted: w.redactor.Line(end.verdict.Wanted), Seen: p.Message,
		Causes: p.Causes, Try: w.suggest(end.verdict.Try), Elapsed: p.Elapsed, cause: end.cause, redactor: w.redactor, timeout: w.settings.Timeout,
		missing: w.op == reading && p.State == awaiters.Missing,
	}
	switch {
	case end.cause != nil:
		e.Message = w.redactor.Line(end.cause.Error())
		if end.verdict.Message != "" {
			e.Try = "check the connection and run again: the change itself may well have succeeded"
		}
	case len(p.Causes) > 0 && (errors.Is(e, ErrTimeout) || end.trouble != nil && end.trouble.Cause.Pod != ""):
		e.Message = p.Causes[0].Summary
	case end.trouble != nil:
		e.Message = w.redactor.Line(end.trouble.Cause.Summary)
	}
	if len(p.Causes) > 0 && end.cause == nil {
		e.Try = cmp.Or(p.Causes[0].Try, e.Try)
		if !strings.Contains(e.Message, p.Causes[0].Summary) {
			e.Message += ": " + p.Causes[0].Summary
		}
	}
	if e.Try == "" && (errors.Is(e, ErrFailed) || errors.Is(e, ErrTimeout)) && w.op != judging {
		e.Try = w.suggest(w.kubectl("describe"))
	}
	return e
}

func (w *wait) lastObject() *unstructured.Unstructured {
	if w.live == nil || w.live.GetUID() == "" && w.op == following {
		return nil
	}
	object := w.live.DeepCopy()
	unstructured.RemoveNestedField(object.Object, "metadata", "managedFields")
	return object
}

// refuse reports input that no wait can start on.
func (w *wait) refuse(err error) (Result, error) {
	e := invalidFor(w.ref, err, w.redactor)
	return Result{Progress: Progress{Ref: w.ref, State: awaiters.Unobserved, Message: e.Message}, Object: w.lastObject(), err: e}, e
}
