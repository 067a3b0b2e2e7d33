package await_test

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/internal/fakeapi"
	"github.com/kubeawait/kubeawait/clock"
)

// world is a fake cluster, one Client, and a schedule of steps. It needs a synctest bubble.
type world struct {
	*fakeapi.Server
	client *await.Client
	began  time.Time
	steps  []step
}

type step struct {
	at time.Duration
	do func()
}

func newWorld(h history) *world {
	// Code that reads the bubble's own time goes plainly wrong.
	cluster := wrongClock{clock.Real(), 26 * 365 * 24 * time.Hour}
	w := &world{Server: fakeapi.New(cluster)}
	options := []await.ClientOption{await.WithClock(wrongClock{clock.Real(), cluster.ahead + h.Ahead}), await.WithPodLogs(w.PodLogs)}
	if !h.Patient {
		options = append(options, await.WithoutPatience())
	}
	w.client, _ = await.NewForClients(w.Server, w.Mapper(), options...) // it only refuses nil
	return w
}

// Put makes the world a cluster for package play.
func (w *world) Put(u runtime.Object) object { return w.Server.Put(u, nil) }

func (w *world) now() time.Time         { return w.Clock.Now() }
func (w *world) elapsed() time.Duration { return w.Clock.Since(w.began) }

// at schedules a step, and returns its time.
func (w *world) at(at time.Duration, do func()) time.Duration {
	w.steps = append(w.steps, step{at, do})
	return at
}

// crowd starts enough waits for a wide watch of the kind. They are for objects that never come, and last until ctx ends.
func (w *world) crowd(ctx context.Context, waits *sync.WaitGroup, kind string) {
	for _, name := range []string{"idle0", "idle1", "idle2", "idle3", "idle4"} {
		ref := await.RefOf(plot{Kind: kind, Namespace: "shop", Name: name}.manifest(0))
		waits.Go(func() { _, _ = w.client.For(ctx, ref, await.Timeout(1000*24*time.Hour)) })
	}
}

// play takes the steps of a history in order, on one goroutine, until every call has returned.
func (w *world) play(ctx context.Context, h history) []*actor {
	w.began = w.now()
	actors := make([]*actor, len(h.Plots))
	for i, p := range h.Plots {
		actors[i] = cast(w, h, p)
	}
	var idle sync.WaitGroup
	defer idle.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if h.Crowded {
		w.crowd(ctx, &idle, h.Plots[0].Kind)
	}
	w.disturb(h)

	var calls sync.WaitGroup
	calls.Add(len(actors))
	for _, a := range actors {
		w.at(a.called(), func() { go func() { defer calls.Done(); a.call(ctx) }() })
	}
	go func() { calls.Wait(); cancel() }()

	slices.SortStableFunc(w.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	for _, next := range w.steps {
		if clock.Sleep(ctx, w.Clock, next.at-w.elapsed()) != nil {
			break
		}
		next.do()
	}
	w.steps = nil
	<-ctx.Done()
	return actors
}
