package await

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// GroupOptions adjusts [Client.Group].
type GroupOptions struct {
	// KeepGoing lets every wait run to its own end. By default the first failure stops the rest.
	KeepGoing bool
	// Await holds options for every wait. Those of a single wait come after them. An [OnProgress]
	// among them is called from several goroutines at once.
	Await []Option
}

// Group awaits a set of objects at once, such as those of a chart. Each wait starts in the
// background when it is added, so add an object as soon as it is written. Always call [Group.Wait].
// A Group is safe for concurrent use.
type Group struct {
	client  *Client
	ctx     context.Context
	options GroupOptions

	mu       sync.Mutex
	idle     sync.Cond                  // signalled when the last running wait ends
	running  map[int]context.CancelFunc // by position in results
	results  []Result
	stopped  bool
	failure  error // the first error that is no cancellation
	canceled error // the first that is one
}

// Group returns an empty set of waits. If ctx has a deadline, it replaces the default timeout for every wait, although
// an object's own timeout may be shorter. Otherwise each wait's timeout runs from when it is added.
func (c *Client) Group(ctx context.Context, options GroupOptions) *Group {
	g := &Group{client: c, ctx: ctx, options: options, running: map[int]context.CancelFunc{}}
	g.idle.L = &g.mu
	return g
}

// Creation adds a call of [Client.Creation].
func (g *Group) Creation(created runtime.Object, options ...Option) {
	g.add(g.client.Creation, created, options)
}

// Update adds a call of [Client.Update].
func (g *Group) Update(updated runtime.Object, options ...Option) {
	g.add(g.client.Update, updated, options)
}

// Delete adds a call of [Client.Delete].
func (g *Group) Delete(object runtime.Object, options ...Option) {
	g.add(g.client.Delete, object, options)
}

func (g *Group) add(hook func(context.Context, runtime.Object, ...Option) (Result, error), object runtime.Object, own []Option) {
	g.Go(func(ctx context.Context, shared ...Option) (Result, error) {
		return hook(ctx, object, slices.Concat(shared, own)...)
	})
}

// Go adds a wait that is a function of your own: a call of [Client.For], or one whose result you want to
// handle as soon as it ends. wait must pass its context and options on to the Client.
func (g *Group) Go(wait func(ctx context.Context, options ...Option) (Result, error)) {
	var options []Option
	if left, ok := clock.Remaining(g.ctx); ok && left > 0 {
		options = append(options, Defaults(Timeout(left+time.Second))) // or the default timeout would cut a longer deadline
	}
	options = slices.Concat(options, g.options.Await)
	ctx, cancel := context.WithCancel(g.ctx)

	g.mu.Lock()
	defer g.mu.Unlock()
	position := len(g.results)
	g.results = append(g.results, Result{})
	g.running[position] = cancel
	if g.stopped {
		cancel()
	}
	go func() {
		defer cancel()
		result, err := wait(ctx, options...)
		if err != nil && !g.options.KeepGoing && !g.isSharedTimeout(err) {
			g.Stop()
		}
		g.record(position, result, err)
	}()
}

// isSharedTimeout reports whether a wait ran into the timeout that all have. The others are about to
// reach it too, and can then say what they were missing.
func (g *Group) isSharedTimeout(err error) bool {
	var e *Error
	if _, hasDeadline := g.ctx.Deadline(); hasDeadline || !errors.As(err, &e) || !errors.Is(e, ErrTimeout) {
		return false
	}
	c := newCall(g.client.defaults, g.options.Await)
	shared, _ := settings.Parse(settings.Layers{Call: c.settings, Defaults: c.defaults}) // the wait has checked them
	return e.timeout == shared.Timeout
}

func (g *Group) record(position int, result Result, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.results[position] = result
	switch canceled := errors.Is(err, context.Canceled); {
	case canceled && g.canceled == nil:
		g.canceled = err
	case !canceled && g.failure == nil:
		g.failure = err
	}
	delete(g.running, position)
	if len(g.running) == 0 {
		g.idle.Broadcast()
	}
}

// Stop ends the waits, and any that are added later, with [context.Canceled]. Call it when a write
// fails. In the last second before the deadline it does nothing, so that each wait can say what it was missing.
func (g *Group) Stop() {
	if left, ok := clock.Remaining(g.ctx); ok && left <= time.Second {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.stopped {
		return
	}
	g.stopped = true
	for _, cancel := range g.running {
		cancel()
	}
}

// Wait blocks until every wait has ended, and returns their results in the order in which they were
// added. The error is the first failure or, if there was none, the first cancellation. Of several
// timeouts it is the worst, by [WorstFirst]. [Result.Err] has each object's own. More waits may be added afterwards.
func (g *Group) Wait() ([]Result, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for len(g.running) > 0 {
		g.idle.Wait()
	}
	if errors.Is(g.failure, ErrTimeout) {
		for _, result := range g.results {
			if err := result.Err(); WorstFirst(err, g.failure) < 0 && !errors.Is(err, context.Canceled) {
				g.failure = err
			}
		}
	}
	if g.failure != nil {
		return slices.Clone(g.results), g.failure
	}
	return slices.Clone(g.results), g.canceled
}
