// Package batch runs the steps of a plan and the waits that follow them, and reports on each object.
package batch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
)

// Batch is one call on many objects.
type Batch struct {
	waits      *await.Group
	onProgress func(core.Item)
	// failed is set by any failure, and requestFailed only by that of a request.
	failed, requestFailed atomic.Bool

	tasks []*Task

	mu      sync.Mutex // also guards each task, so that calls of onProgress never overlap
	failure error      // the first
}

// New returns an empty Batch. onProgress may be nil.
func New(waits *await.Group, onProgress func(core.Item)) *Batch {
	return &Batch{waits: waits, onProgress: onProgress}
}

// Add returns the Task for another object. Calls must not overlap.
func (b *Batch) Add(ref await.Ref) *Task {
	t := &Task{batch: b, item: core.Item{Index: len(b.tasks), Ref: ref}}
	b.tasks = append(b.tasks, t)
	t.update(func(item *core.Item) { item.Result.Ref = ref })
	return t
}

// StopAt says which failures keep [Batch.Run] from starting on more objects.
type StopAt int

// The choices of when to stop.
const (
	AnyFailure StopAt = iota
	FailedRequest
	Never
)

// Run calls do for each object of the steps, once those that its step depends on are over, and
// records the outcome in the task of the same index. It returns without waiting for the waits.
// Whatever stopAt says, no step begins that follows a wait, once the Batch has failed.
func (b *Batch) Run(ctx context.Context, tasks []*Task, steps []core.Step, stopAt StopAt, do func(context.Context, int) Outcome) {
	stopped := func() bool {
		return ctx.Err() != nil || stopAt == AnyFailure && b.Failed() || stopAt == FailedRequest && b.requestFailed.Load()
	}
	slots, requests := make(core.Slots, core.Concurrency), make([]sync.WaitGroup, len(steps))
	for s, step := range steps {
		requests[s].Add(1)
		for _, i := range step.Objects {
			tasks[i].waiting.Add(1)
		}
	}
	// blocked marks the steps that follow a failed wait, directly or not.
	blocked := make([]bool, len(steps))
	for s, step := range steps {
		go func() {
			defer requests[s].Done()
			for _, earlier := range step.After {
				requests[earlier].Wait()
				blocked[s] = blocked[s] || blocked[earlier]
			}
			for _, i := range step.AfterWaits {
				tasks[i].waiting.Wait()
				blocked[s] = blocked[s] || b.Failed()
			}
			slots.Each(len(step.Objects), func(n int, freeSlot func()) {
				i := step.Objects[n]
				defer tasks[i].waiting.Done()
				if !blocked[s] && !stopped() {
					tasks[i].Record(do(core.WithRetryHook(ctx, tasks[i].retryHook(freeSlot)), i))
				}
			})
		}()
	}
	for s := range requests {
		requests[s].Wait()
	}
}

// Stop ends all waits and retries.
func (b *Batch) Stop() {
	b.failed.Store(true)
	b.waits.Stop()
}

// Failed reports whether a request or a wait has failed, or Stop was called.
func (b *Batch) Failed() bool { return b.failed.Load() }

// Wait blocks until the waits that have been started are over.
func (b *Batch) Wait() { _, _ = b.waits.Wait() } // each has reported its own result

// Finish waits, and returns the items. The error of the call as a whole counts only if no item failed.
func (b *Batch) Finish(ctx context.Context, err error) (items []core.Item, _ error) {
	b.Wait()
	if errors.Is(b.failure, await.ErrTimeout) { // which one ran out of time first is mere chance
		b.failure = slices.MinFunc(b.tasks, func(x, y *Task) int { return await.WorstFirst(x.item.Err, y.item.Err) }).item.Err
	}
	err = cmp.Or(b.failure, err)
	for _, t := range b.tasks {
		if !t.item.Done {
			t.update(func(item *core.Item) { item.Done, item.Unfinished = true, true })
		}
		if t.item.Unfinished && err == nil {
			err = core.ContextError(ctx)
		}
		items = append(items, t.item)
	}
	return items, err
}
