package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/hooks"
)

// concurrency is the most requests that one call has under way, watches aside.
const concurrency = 16

// run is one call on many objects.
type run struct {
	*Client
	options Options
	// waiting counts the waits under way, and stopWaits ends them.
	waiting   sync.WaitGroup
	stopWaits context.CancelFunc
	failed    atomic.Bool

	mu    sync.Mutex
	items []Item
	err   error // the first failure
}

// newRun also returns the context for waits, which ends at the first failure.
func (c *Client) newRun(ctx context.Context, options Options) (*run, context.Context) {
	waits, stop := context.WithCancel(ctx)
	return &run{Client: c, options: options, stopWaits: stop}, waits
}

// add gives each target an Item. That of a skipped one is done at once.
func (r *run) add(targets []*target) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range targets {
		t.index = len(r.items)
		r.items = append(r.items, Item{Index: t.index, Ref: t.ref, Result: await.Result{Progress: await.Progress{Ref: t.ref}}})
		r.tell(t.index)
		if item := &r.items[t.index]; t.skipped {
			item.Action, item.Done = Skipped, true
			item.Result.Message = r.redact("it is marked " + hooks.NotForDeploy(t.manifest))
			r.tell(t.index)
		}
	}
}

// redact returns a message of the run as it may be shown.
func (r *run) redact(message string) string { return r.waiter.Redactor(r.options.Await...)(message) }

func (r *run) redactAll(messages []string) (shown []string) {
	redact := r.waiter.Redactor(r.options.Await...)
	for _, message := range messages {
		shown = append(shown, redact(message))
	}
	return shown
}

func (r *run) tell(index int) {
	if r.options.OnProgress != nil {
		r.options.OnProgress(r.items[index])
	}
}

func (r *run) update(t *target, change func(*Item)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	item := &r.items[t.index]
	item.Ref = t.ref
	change(item)
	for _, warning := range t.warnings {
		if !slices.Contains(item.Result.Warnings, warning) {
			item.Result.Warnings = append(slices.Clip(item.Result.Warnings), warning)
		}
	}
	r.tell(t.index)
}

// finish settles an item.
func (r *run) finish(t *target, result await.Result, err error) {
	r.update(t, func(item *Item) {
		result.Ref = t.ref
		item.Result, item.Done = result, true
		if item.Unfinished = errors.Is(err, context.Canceled); !item.Unfinished {
			item.Err = err
		}
		if r.err == nil {
			r.err = item.Err
		}
	})
}

// fail settles an item whose request went wrong, and stops the run.
func (r *run) fail(ctx context.Context, t *target, err error) {
	result := stated(awaiters.Failed, "")
	if e := (*Error)(nil); errors.As(err, &e) {
		result.Message = e.Message
	}
	if errors.Is(err, context.Canceled) {
		result.State = ""
	}
	r.finish(t, result, err)
	r.stop(ctx)
}

// stop ends all waits and retries; but at the deadline, each wait is left to say
// what it was missing.
func (r *run) stop(ctx context.Context) {
	r.failed.Store(true)
	if left, bounded := clock.Remaining(ctx); ctx.Err() == nil && (!bounded || left > time.Second) {
		r.stopWaits()
	}
}

// hook is a blocking hook of the waiter, bound to its object.
type hook func(context.Context, ...await.Option) (await.Result, error)

// await runs a wait in the background.
func (r *run) await(ctx, waits context.Context, t *target, wait hook, extra ...await.Option) {
	var options []await.Option
	left, bounded := clock.Remaining(ctx)
	if bounded && left > 0 {
		options = append(options, await.Defaults(await.Timeout(left+time.Second))) // or the default would cut a longer one
	}
	options = slices.Concat(options, r.options.Await, []await.Option{await.OnProgress(func(progress await.Progress) {
		r.showProgress(t, progress)
	})}, extra)
	ownTimeout := annotations.Get(t.manifest, "kubeawait.io/timeout")+annotations.Get(t.manifest, "pulumi.com/timeoutSeconds") != ""
	r.waiting.Go(func() {
		result, err := wait(waits, options...)
		r.finish(t, result, err)
		switch {
		case errors.Is(err, await.ErrTimeout) && !bounded && !ownTimeout:
			r.failed.Store(true) // the others are about to reach the same timeout
		case err != nil:
			r.stop(ctx)
		}
	})
}

func (r *run) showProgress(t *target, progress await.Progress) {
	r.update(t, func(item *Item) { item.Result.Progress = progress })
}

// showRetries has a target's retries reported, and given up once the run has
// failed. A request that must be retried leaves its place to the next, which may be
// the very Deployment that its webhook lacks.
func (r *run) showRetries(ctx context.Context, t *target, stepAside func()) {
	var told string
	t.onRetry = func(err error) bool {
		stepAside()
		if message := t.redact(ctx, "retrying: "+err.Error()); message != told {
			told = message
			r.update(t, func(item *Item) { item.Result.Message = message })
		}
		return !r.failed.Load()
	}
}

// report ends the run. An error of the run as a whole counts only if no item failed.
func (r *run) report(ctx context.Context, err error) (Report, error) {
	r.waiting.Wait()
	r.stopWaits()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err != nil {
		err = r.err
	}
	for i := range r.items {
		item := &r.items[i]
		if !item.Done {
			item.Done, item.Unfinished = true, true
			r.tell(i)
		}
		if item.Unfinished && err == nil {
			err = ended(ctx)
		}
	}
	return Report{Items: r.items}, err
}

func stated(state awaiters.State, message string) await.Result {
	return await.Result{Progress: await.Progress{State: state, Message: message}}
}

// each calls do for all elements, a bounded number at a time, and waits for them.
// A call that steps aside no longer counts towards the bound.
func each[T any](elements []T, do func(i int, element T, stepAside func())) {
	var all sync.WaitGroup
	places := make(chan struct{}, concurrency)
	for i, element := range elements {
		places <- struct{}{}
		all.Go(func() {
			leave := sync.OnceFunc(func() { <-places })
			defer leave()
			do(i, element, leave)
		})
	}
	all.Wait()
}

// eachOrError is like each, but starts no call after one has failed.
func eachOrError[T any](elements []T, do func(T) error) error {
	var failed atomic.Bool
	errs := make([]error, len(elements))
	each(elements, func(i int, element T, _ func()) {
		if !failed.Load() {
			if errs[i] = do(element); errs[i] != nil {
				failed.Store(true)
			}
		}
	})
	return cmp.Or(errs...)
}
