// Package awaittest is a scripted fake cluster, for the tests of providers that
// link package await. It runs the real engine and takes no real time:
//
//	awaittest.Run(t, func(t *testing.T, cluster *awaittest.Cluster) {
//		cluster.Play(awaittest.CrashLoop("fatal: no database"))
//		_, err := cluster.Client().Creation(t.Context(), cluster.Write(deployment))
//		// err matches await.ErrFailed, and cluster.Elapsed() is 20 s
//	})
//
// The cluster stores objects as they are given: it validates nothing and fills in
// no defaults. A method panics if it is given an object that has no kind.
package awaittest

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/internal/fakeapi"
	"github.com/kubeawait/kubeawait/clock"
)

// Cluster is a fake cluster with a fake clock. It is safe for concurrent use.
type Cluster struct {
	server  *fakeapi.Server
	began   time.Time
	ctx     context.Context
	scripts sync.WaitGroup
}

// Run calls test with a new cluster, in a [synctest] bubble. Time there stands still
// while any goroutine can run, and jumps to the next timer once all are idle. So a
// wait that blocks for ten minutes returns at once, at exactly the right fake time.
// The test fails if a watch outlives its context, t.Context().
func Run(t *testing.T, test func(t *testing.T, cluster *Cluster)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		c := &Cluster{server: fakeapi.New(shiftedClock{clock.Real()}), ctx: t.Context()}
		c.began = c.Clock().Now()
		t.Cleanup(func() { // the context has ended by now
			c.scripts.Wait()
			synctest.Wait()
			if n := c.server.OpenWatches(); n > 0 {
				t.Errorf("awaittest: %d watches are still open", n)
			}
		})
		test(t, c)
	})
}

// shiftedClock is the bubble's clock, 26 years on. Code that reads the time from
// anywhere but its injected clock therefore goes plainly wrong.
type shiftedClock struct{ clock.Clock }

func (c shiftedClock) Now() time.Time                  { return c.Clock.Now().UTC().AddDate(0, 0, 9497) }
func (c shiftedClock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }
func (c shiftedClock) Until(t time.Time) time.Duration { return t.Sub(c.Now()) }

// Client returns a new Client for the cluster, on its clock.
func (c *Cluster) Client(options ...await.ClientOption) *await.Client {
	options = append([]await.ClientOption{await.WithClock(c.Clock()), await.WithPodLogs(c.server.PodLogs)}, options...)
	client, _ := await.NewForClients(c.server, c.Mapper(), options...) // it only refuses nil
	return client
}

// Dynamic returns a client for the code under test to write with. It can create,
// update, apply (which replaces), delete, get, list and watch.
func (c *Cluster) Dynamic() dynamic.Interface { return c.server }

// Mapper knows the built-in kinds, and a custom kind once an object of it is stored.
// Only its RESTMapping method finds anything.
func (c *Cluster) Mapper() meta.RESTMapper { return c.server.Mapper() }

// Clock returns the fake clock.
func (c *Cluster) Clock() clock.Clock { return c.server.Clock }

// Elapsed returns the fake time since the test began.
func (c *Cluster) Elapsed() time.Duration { return c.Clock().Since(c.began) }

// Idle blocks until the engine has done all that it can without time passing.
func (c *Cluster) Idle() { synctest.Wait() }

// After calls step once d has passed, unless the test has ended.
func (c *Cluster) After(d time.Duration, step func()) {
	c.scripts.Go(func() {
		if clock.Sleep(c.ctx, c.Clock(), d) == nil {
			step()
		}
	})
}

// Write stores an object as a provider's write would, and returns the response. The
// status stays as it was; a changed spec raises the generation. It starts the
// script given to [Cluster.Play].
func (c *Cluster) Write(object runtime.Object) *unstructured.Unstructured {
	return c.server.Write(object)
}

// Put stores an object with its status, as a controller would. It starts no script.
func (c *Cluster) Put(object runtime.Object) *unstructured.Unstructured {
	return c.server.Put(object, nil)
}

// Edit changes a stored object, its status included, and returns the result. It
// returns nil if the object, or its UID, is gone. edit must not call the cluster.
func (c *Cluster) Edit(object runtime.Object, edit func(*unstructured.Unstructured)) *unstructured.Unstructured {
	return c.server.Edit(object, edit)
}

// Get returns the stored object of that kind and name, or nil.
func (c *Cluster) Get(object runtime.Object) *unstructured.Unstructured { return c.server.Get(object) }

// Remove deletes an object at once, whatever its finalizers.
func (c *Cluster) Remove(object runtime.Object) { c.server.Remove(object) }

// SetLog gives a pod's container a log.
func (c *Cluster) SetLog(pod, container, log string) { c.server.SetLog(pod, container, log) }
