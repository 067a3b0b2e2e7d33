package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

// A sceneWait is a call of a hook that runs while the test goes on.
type sceneWait struct {
	scene  scene
	cancel context.CancelFunc
	done   chan struct{}
	result await.Result
	err    error

	mu   sync.Mutex
	said []string
}

func startHook[T any](s scene, hook func(context.Context, T, ...await.Option) (await.Result, error), subject T, options []await.Option) *sceneWait {
	ctx, cancel := context.WithCancel(s.ctx)
	w := &sceneWait{scene: s, cancel: cancel, done: make(chan struct{})}
	options = append(slices.Clone(options), await.OnProgress(func(p await.Progress) {
		line := fmt.Sprintf("%s: %s", p.State, p.Message)
		for _, cause := range p.Causes {
			line += "; " + cause.Summary
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.said = append(w.said, strings.Join(append([]string{line}, p.Warnings...), "; "))
	}))
	go func() {
		defer close(w.done)
		w.result, w.err = hook(ctx, subject, options...)
	}()
	s.Cleanup(func() {
		cancel()
		<-w.done
		if s.Failed() {
			s.Logf("the wait on %s said:\n%s", w.result.Ref, w.transcript())
		}
	})
	return w
}

func (s scene) creation(created runtime.Object, options ...await.Option) *sceneWait {
	return startHook(s, s.client.Creation, created, options)
}

func (s scene) update(previous, updated runtime.Object, options ...await.Option) *sceneWait {
	return startHook(s, s.client.Update, updated, append(options, await.Previous(previous)))
}

func (s scene) deletion(object runtime.Object, options ...await.Option) *sceneWait {
	return startHook(s, s.client.Delete, object, options)
}

func startFor(s scene, ref await.Ref, options ...await.Option) *sceneWait {
	return startHook(s, s.client.For, ref, options)
}

func (s scene) read(object runtime.Object) await.Result {
	s.Helper()
	result, err := s.client.Read(s.ctx, object)
	require.NoError(s, err)
	return result
}

func (w *sceneWait) transcript() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Join(w.said, "\n")
}

// says blocks until a progress message contains the text, and requires that the wait goes on.
func (w *sceneWait) says(text string) *sceneWait {
	w.scene.Helper()
	w.scene.until(fmt.Sprintf("progress with %q", text), func() bool {
		w.scene.Helper()
		told := strings.Contains(w.transcript(), text)
		select {
		case <-w.done:
			w.scene.Fatalf("the wait ended as %s (error: %v), but should have gone on with %q", w.result.State, w.err, text)
		default:
		}
		return told
	})
	return w
}

func (w *sceneWait) endsAs(state awaiters.State) await.Result {
	w.scene.Helper()
	<-w.done
	require.NoError(w.scene, w.err)
	require.Equal(w.scene, state, w.result.State)
	return w.result
}

// ready requires a confirmed success.
func (w *sceneWait) ready() await.Result {
	w.scene.Helper()
	require.True(w.scene, w.endsAs(awaiters.Ready).Confirmed)
	return w.result
}

// warns requires a success with such a warning.
func (w *sceneWait) warns(text string) {
	w.scene.Helper()
	require.Contains(w.scene, strings.Join(w.ready().Warnings, "\n"), text)
}

// fails requires an error of this reason, whose explanation holds the texts.
func (w *sceneWait) fails(reason error, texts ...string) {
	w.scene.Helper()
	<-w.done
	require.ErrorIs(w.scene, w.err, reason)
	var failure *await.Error
	require.ErrorAs(w.scene, w.err, &failure)
	for _, text := range texts {
		require.Contains(w.scene, failure.Explain(), text)
	}
}

// abandon requires that the wait had reached no verdict.
func (w *sceneWait) abandon() {
	w.scene.Helper()
	w.cancel()
	w.fails(context.Canceled)
}
