package await

import (
	"reflect"
	"slices"

	"github.com/kubeawait/kubeawait/await/internal/diagnose"
	"github.com/kubeawait/kubeawait/awaiters"
)

func (w *wait) progress(v awaiters.Verdict, causes []awaiters.Cause) Progress {
	return Progress{
		Ref: w.ref, State: v.State, Message: w.redactor.Line(v.Message), Done: v.Done, Total: v.Total,
		Warnings: w.redactor.Lines(slices.Concat(w.warnings, v.Warnings)), Causes: w.redactCauses(causes),
		Elapsed: w.client.clock.Since(w.began),
	}
}

// report tells the caller where a wait that goes on stands.
func (w *wait) report(v awaiters.Verdict) {
	if w.call.onProgress != nil {
		w.publish(w.progress(v, diagnose.WithoutOutput(diagnose.Causes(v.Troubles, "", w.related.events, w.began))))
	}
}

func (w *wait) publish(p Progress) {
	timeless := p
	timeless.Elapsed = 0
	if w.call.onProgress != nil && (w.reported == nil || !reflect.DeepEqual(*w.reported, timeless)) {
		w.reported = &timeless
		w.call.onProgress(p)
	}
}
