package batch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

// Task is one object of a Batch.
type Task struct {
	batch *Batch
	item  core.Item
	// warnings are kept apart, since each progress of the wait replaces those in the item.
	warnings []string
	waiting  sync.WaitGroup
}

// Wait is a blocking call of the waiter, bound to its object.
type Wait = func(context.Context, ...await.Option) (await.Result, error)

// Outcome is the result of the requests about one object.
type Outcome struct {
	// Ref is set if discovery may have changed it.
	Ref             await.Ref
	Action          core.Action
	Paths, Warnings []string
	WhyOutdated     string
	Diff            string
	// Wait, if set, runs in the background and gives the Result and Err.
	Wait   Wait
	Result await.Result
	Err    error
	// Again says that the object has another turn, so that only an error ends its task.
	Again bool
}

// Failure returns the Outcome of a request that failed.
func Failure(err error) Outcome {
	outcome := Outcome{Err: err}
	var e *core.Error
	if errors.As(err, &e) {
		outcome.Result.Message = e.Message
	}
	if !errors.Is(err, context.Canceled) {
		outcome.Result.State = awaiters.Failed
	}
	return outcome
}

// Record reports an outcome, and starts its wait if it has one. An error stops the Batch.
func (t *Task) Record(outcome Outcome) {
	b := t.batch
	b.mu.Lock()
	t.item.Ref, t.warnings = cmp.Or(outcome.Ref, t.item.Ref), append(t.warnings, outcome.Warnings...)
	b.mu.Unlock()
	if outcome.Action != "" || outcome.WhyOutdated != "" {
		t.update(func(item *core.Item) {
			item.Action, item.Paths, item.Result.Message = outcome.Action, outcome.Paths, ""
			item.Diff = outcome.Diff
			item.Outdated, item.Why = outcome.WhyOutdated != "", outcome.WhyOutdated
		})
	}
	switch wait := outcome.Wait; {
	case wait != nil:
		t.waiting.Add(1)
		b.waits.Go(func(ctx context.Context, options ...await.Option) (await.Result, error) {
			defer t.waiting.Done()
			result, err := wait(ctx, append(slices.Clip(options), await.OnProgress(t.Show))...)
			t.finish(result, err)
			return result, err // an error makes the group stop its other waits
		})
	case outcome.Err != nil:
		b.requestFailed.Store(true)
		t.finish(outcome.Result, outcome.Err)
		b.Stop()
	case !outcome.Again:
		t.finish(outcome.Result, nil)
	}
}

// Skip ends the task of an object that needs no request.
func (t *Task) Skip(action core.Action, message string) {
	t.update(func(item *core.Item) { item.Action, item.Result.Message, item.Done = action, message, true })
}

// MarkHook shows at which events the object runs.
func (t *Task) MarkHook(events string) {
	t.update(func(item *core.Item) { item.Hook = events })
}

// MarkWave shows in which wave the object is written.
func (t *Task) MarkWave(wave *int) {
	t.update(func(item *core.Item) { item.Wave = wave })
}

// Warn adds warnings, which are shown from the next change on.
func (t *Task) Warn(warnings ...string) {
	t.batch.mu.Lock()
	defer t.batch.mu.Unlock()
	t.warnings = append(t.warnings, warnings...)
}

// Show reports the progress of the object's wait.
func (t *Task) Show(progress await.Progress) {
	t.update(func(item *core.Item) { item.Result.Progress = progress })
}

// Item returns the report so far.
func (t *Task) Item() core.Item {
	t.batch.mu.Lock()
	defer t.batch.mu.Unlock()
	return t.item
}

// retryHook reports retries, and gives up once the Batch has failed. A request that is retried
// frees its slot, since the next may create the very Deployment that its admission webhook lacks.
func (t *Task) retryHook(freeSlot func()) core.RetryHook {
	var shown string
	return func(message string) bool {
		freeSlot()
		if message != shown {
			shown = message
			t.update(func(item *core.Item) { item.Result.Message = message })
		}
		return !t.batch.Failed()
	}
}

func (t *Task) finish(result await.Result, err error) {
	t.update(func(item *core.Item) {
		result.Ref = item.Ref
		item.Result, item.Done, item.Unfinished = result, true, errors.Is(err, context.Canceled)
		if !item.Unfinished {
			item.Err, t.batch.failure = err, cmp.Or(t.batch.failure, err)
		}
	})
	if err != nil {
		t.batch.failed.Store(true)
	}
}

func (t *Task) update(change func(*core.Item)) {
	t.batch.mu.Lock()
	defer t.batch.mu.Unlock()
	change(&t.item)
	for _, warning := range t.warnings {
		if !slices.Contains(t.item.Result.Warnings, warning) {
			t.item.Result.Warnings = append(slices.Clip(t.item.Result.Warnings), warning)
		}
	}
	if t.batch.onProgress != nil {
		t.batch.onProgress(t.item)
	}
}
