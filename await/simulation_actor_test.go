package await_test

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/internal/play"
)

// story schedules what the cluster does about a write, and notes the truth.
type story struct {
	name string
	tell func(*actor)
	// needs says which plots it suits. Nil is all.
	needs func(plot) bool
}

const (
	slowStart     = "slow start"
	needsDatabase = "needs the database"
	// slowBy is longer than any time after which silence passes, or a crash loop fails.
	slowBy = 30 * s
)

func storiesOf(p plot) []story {
	switch {
	case p.Hook == onDelete:
		return deletionStories
	case p.Kind == "Job":
		return jobStories
	case isCustom(p.Kind):
		return customStories
	}
	return workloadStories
}

// actor plays one plot: the writer, the object's controllers, and the caller.
type actor struct {
	*world
	plot
	history history
	truth

	previous, written object
	old, rollout      *play.Rollout // nil for a custom resource

	result   await.Result
	err      error
	returned time.Duration
}

// cast puts into the cluster what was there before the plot, and schedules all but the call.
func cast(w *world, h history, p plot) *actor {
	a := &actor{world: w, plot: p, history: h}
	if isCustom(p.Kind) {
		a.defineKind()
	}
	if p.Hook != onDelete {
		a.prepareWrite()
	}
	stories := storiesOf(p)
	stories[slices.IndexFunc(stories, func(s story) bool { return s.name == p.Story })].tell(a)
	return a
}

func (p plot) called() time.Duration   { return p.Written + p.Late }
func (p plot) observed() time.Duration { return p.Written + p.Observed + ms }
func (p plot) turn() time.Duration     { return p.observed() + p.Turn + 10*ms }

func (p plot) manifest(version int) (u object) {
	switch {
	case isCustom(p.Kind):
		u = plain("example.com/v1", p.Kind, p.Name, set(int64(version), "spec", "size"))
	case p.Probed:
		u = manifest(p.Kind, p.Name, fmt.Sprint("app:", version))
	default:
		u = manifest(p.Kind, p.Name, fmt.Sprint("app:", version), withoutProbe)
	}
	u.SetNamespace(p.Namespace)
	return u
}

// settled writes a version of the object that has been ready for an hour.
func (a *actor) settled(version int) (object, *play.Rollout) {
	u := a.Write(a.manifest(version))
	if isCustom(a.Kind) {
		return a.operate(u, widgetReady), nil
	}
	r := play.New(a, u)
	r.All(r.Done(a.now().Add(-time.Hour)))
	r.Finish()
	return a.Get(u), r
}

func (a *actor) prepareWrite() {
	if a.Recreated { // so that the old object's generation is ahead of the new one's
		a.Write(a.manifest(0))
	}
	if a.Existed {
		a.previous, a.old = a.settled(1)
	}
	if a.WasBroken {
		a.breakPrevious()
		a.previous = a.Get(a.previous)
	}
	a.at(a.Written, func() {
		if a.Recreated {
			a.Remove(a.previous)
		}
		a.written = a.Write(a.manifest(2))
		if !isCustom(a.Kind) {
			a.rollout = play.New(a, a.written)
		}
	})
}

func (a *actor) breakPrevious() {
	switch {
	case isCustom(a.Kind):
		a.operate(a.previous, widgetStalled)
	case a.Kind == "Job":
		a.failJob(a.old)
	default:
		a.old.All(a.old.Waiting("InvalidImageName", "malformed"))
		a.old.Report(oneUnready)
	}
}

func (a *actor) call(ctx context.Context) {
	if a.Cancel > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		defer a.Clock.AfterFunc(a.Cancel, cancel).Stop()
	}
	options := []await.Option{await.Timeout(a.timeout())}
	if a.Previous {
		options = append(options, await.Previous(a.previous))
	}
	switch a.Hook {
	case onCreation:
		a.result, a.err = a.client.Creation(ctx, a.written, options...)
	case onUpdate:
		a.result, a.err = a.client.Update(ctx, a.written, options...)
	case onRead:
		a.result, a.err = a.client.Read(ctx, a.written, options...)
	case onDelete:
		a.result, a.err = a.client.Delete(ctx, a.written, options...)
	case onFor:
		a.result, a.err = a.client.For(ctx, await.RefOf(a.manifest(2)), options...)
	}
	a.returned = a.elapsed()
}
