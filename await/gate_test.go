package await_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/internal/play"
	"github.com/kubeawait/kubeawait/awaiters"
)

func TestStatusOfThePreviousGenerationIsNoSuccess(t *testing.T) {
	each(t, rollingKinds, func(sc scene, kind string) {
		previous, old := sc.healthy(manifest(kind, "web", "app:1"))
		written := sc.Write(manifest(kind, "web", "app:2"))
		wait := sc.start(sc.client.Update, written, await.Previous(previous))
		sc.until(90 * s)
		require.Equal(sc.t, awaiters.Unobserved, wait.waiting().State)

		old.RemovePods()
		sc.complete(play.New(sc, written))
		require.True(sc.t, wait.succeeds(90*s).Confirmed)
	})
}

func TestStatusOfThePreviousGenerationIsNoFailure(t *testing.T) {
	each(t, rollingKinds, func(sc scene, kind string) {
		_, old := sc.rollOut(manifest(kind, "web", "App::1"))
		old.All(old.Waiting("InvalidImageName", "malformed"))
		old.Report(counts{Total: 1, Updated: 1}, condition("Progressing", "False", "ProgressDeadlineExceeded", "", sc.now()))
		written := sc.Write(manifest(kind, "web", "app:2"))
		wait := sc.start(sc.client.Update, written)
		sc.until(90 * s)
		wait.waiting()

		old.RemovePods()
		sc.complete(play.New(sc, written))
		wait.succeeds(90 * s)
	})
}

func TestPodStatusOfThePreviousGenerationDecidesNothing(t *testing.T) {
	for name, stale := range map[string]func(*play.Rollout, time.Time){
		"ready":  func(r *play.Rollout, now time.Time) { r.All(r.Done(now)) },
		"broken": func(r *play.Rollout, _ time.Time) { r.All(r.Waiting("InvalidImageName", "malformed")) },
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				pod, r := sc.rollOut(manifest("Pod", "web", "app:1"))
				stale(r, sc.now())
				sc.Edit(pod, set(1, "status", "observedGeneration"))
				wait := sc.start(sc.client.Update, sc.Write(manifest("Pod", "web", "app:2")))
				sc.until(30 * s)
				wait.waiting()
				r.All(r.Done(sc.now()))
				wait.succeeds(30 * s)
			})
		})
	}
}

// crowd starts enough waits on a kind that the Client shares one wide cache.
func (sc scene) crowd(kind string) {
	for i := range 6 {
		sc.start(sc.client.Creation, sc.Write(manifest(kind, fmt.Sprintf("other-%d", i), "app:1")))
	}
}

func TestLaggingSharedCacheIsNotTrusted(t *testing.T) {
	each(t, rollingKinds, func(sc scene, kind string) {
		sc.proveWatches()
		_, old := sc.healthy(manifest(kind, "web", "app:1"))
		sc.crowd(kind)
		for _, resource := range []string{"deployments", "statefulsets", "daemonsets", "replicasets", "replicationcontrollers"} {
			sc.Lag(resource, 8*s)
		}
		reads := sc.count("get")
		written := sc.Write(manifest(kind, "web", "app:2"))
		wait := sc.start(sc.client.Update, written)
		sc.until(3 * s)
		wait.waiting()

		old.RemovePods()
		sc.complete(play.New(sc, written))
		require.EqualValues(sc.t, 2, wait.succeeds(11*s).Object.GetGeneration())
		require.Equal(sc.t, reads, sc.count("get"), "a cache that is behind costs no read")
	})
}

func TestEarlierIncarnationInALaggingCacheIsNeitherReadyNorGone(t *testing.T) {
	stage(t, func(sc scene) {
		sc.proveWatches()
		earlier, _ := sc.healthy(manifest("Deployment", "web", "app:1"))
		sc.crowd("Deployment")
		sc.Lag("deployments", 5*s)
		sc.Remove(earlier)
		written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
		wait := sc.start(sc.client.Creation, written)
		sc.until(7 * s)
		wait.waiting()
		sc.complete(r)
		require.Equal(sc.t, written.GetUID(), wait.succeeds(12*s).Object.GetUID())
	})
}

func TestLaggingCacheOfAKindWithoutGenerations(t *testing.T) {
	stage(t, func(sc scene) {
		sc.proveWatches()
		for i := range 6 {
			sc.start(sc.client.Creation, sc.Write(plain("v1", "Service", fmt.Sprint("other-", i), set("LoadBalancer", "spec", "type"))))
		}
		sc.Write(plain("v1", "Service", "web", set("ClusterIP", "spec", "type")))
		sc.Idle()
		sc.Lag("services", 5*s)
		written := sc.Write(plain("v1", "Service", "web", set("LoadBalancer", "spec", "type")))
		wait := sc.start(sc.client.Update, written)
		sc.until(s)
		sc.Edit(written, set([]any{fields{"ip": "192.0.2.1"}}, "status", "loadBalancer", "ingress"))
		addresses, _, _ := unstructured.NestedSlice(wait.succeeds(6*s).Object.Object, "status", "loadBalancer", "ingress")
		require.Len(sc.t, addresses, 1)
	})
}

func TestDeletionEndsAWait(t *testing.T) {
	for name, remove := range map[string]func(scene, object){
		"removed": func(sc scene, u object) { sc.Remove(u) },
		"marked":  func(sc scene, u object) { sc.Edit(u, markDeleted(sc.now(), "example.com/hold")) },
		"replaced while the watch was down": func(sc scene, u object) {
			sc.Lag("deployments", time.Hour)
			sc.Remove(u)
			sc.healthy(manifest("Deployment", "web", "app:1"))
			sc.ExpireWatches()
		},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				written, _ := sc.rollOut(manifest("Deployment", "web", "app:1"))
				wait := sc.start(sc.client.Creation, written)
				sc.until(3 * s)
				remove(sc, written)
				<-wait.done
				require.ErrorIs(sc.t, wait.err, await.ErrGone)
				require.ErrorContains(sc.t, wait.err, "deleted")
				require.Less(sc.t, wait.at, 4*s)
				require.Equal(sc.t, written.GetUID(), wait.result.Object.GetUID())
			})
		})
	}
}

func TestSomeoneElsesWrite(t *testing.T) {
	restarted := func(at string) func(object) {
		return set(at, "spec", "template", "metadata", "annotations", "restartedAt")
	}
	for name, c := range map[string]struct {
		ours, theirs object
		superseded   bool
	}{
		"scaling is followed":              {manifest("Deployment", "web", "app:2"), manifest("Deployment", "web", "app:2", replicas(3)), false},
		"a restart is followed":            {manifest("Deployment", "web", "app:2"), manifest("Deployment", "web", "app:2", restarted("noon")), false},
		"an addition is followed":          {manifest("Deployment", "web", "app:2"), manifest("Deployment", "web", "app:2", set("on", "spec", "template", "metadata", "labels", "mesh")), false},
		"any write is followed on request": {manifest("Deployment", "web", "app:2", annotate("kubeawait.io/superseded", "follow")), manifest("Deployment", "web", "app:3"), false},
		"another image":                    {manifest("Deployment", "web", "app:2"), manifest("Deployment", "web", "app:3"), true},
		"a rollback":                       {manifest("Deployment", "web", "app:2"), manifest("Deployment", "web", "app:1"), true},
		"a restart rolled back":            {manifest("Deployment", "web", "app:1", restarted("noon")), manifest("Deployment", "web", "app:1"), true},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				previous, _ := sc.healthy(manifest("Deployment", "web", "app:1"))
				written, _ := sc.rollOut(c.ours)
				wait := sc.start(sc.client.Update, written, await.Previous(previous))
				sc.until(3 * s)
				_, theirs := sc.rollOut(c.theirs)
				sc.until(5 * s)
				sc.complete(theirs)
				if c.superseded {
					require.ErrorContains(sc.t, wait.endsWith(await.ErrSuperseded, 3*s), "superseded")
				} else {
					wait.succeeds(5 * s)
				}
			})
		})
	}
}

func TestOwnConditionsStandBehindTheGate(t *testing.T) {
	stage(t, func(sc scene) {
		widget := func(size int) object { return plain("example.com/v1", "Widget", "w", set(size, "spec", "size")) }
		sc.Edit(sc.Write(widget(1)), set(fields{"observedGeneration": 1, "phase": "Broken"}, "status"))
		written := sc.Write(widget(2))
		wait := sc.start(sc.client.Update, written, await.ReadyWhen("status.phase == 'Up'"), await.FailWhen("status.phase == 'Broken'"))
		sc.until(20 * s)
		sc.Edit(written, set("Up", "status", "phase"))
		sc.until(40 * s)
		wait.waiting()
		sc.Edit(written, set(2, "status", "observedGeneration"))
		require.Equal(sc.t, "ready-when", wait.succeeds(40*s).Rule)
	})
}

func TestVerdictsThatNeedNoController(t *testing.T) {
	stage(t, func(sc scene) {
		for _, kind := range [][2]string{{"example.com/v1", "Widget"}, {"autoscaling/v2", "HorizontalPodAutoscaler"}} {
			sc.Put(plain(kind[0], kind[1], "x", set(1, "status", "observedGeneration")))
			written := sc.Write(plain(kind[0], kind[1], "x", set(true, "spec", "suspend")))
			sc.start(sc.client.Update, written).succeeds(0)
		}
	})
}

func TestFailWhenThatCannotBeEvaluatedIsAWarning(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.Put(plain("v1", "ConfigMap", "c", set("many", "data", "errors")))
		result := sc.start(sc.client.Creation, written, await.FailWhen("self.data.errors > 3")).succeeds(0)
		require.Contains(sc.t, result.Warnings[0], "fail-when")
	})
}

func TestSomeoneElsesImageSupersedesAPod(t *testing.T) {
	stage(t, func(sc scene) {
		written, _ := sc.rollOut(manifest("Pod", "web", "app:1"))
		wait := sc.start(sc.client.Creation, written)
		sc.Write(manifest("Pod", "web", "app:2"))
		wait.ends(await.ErrSuperseded, 0)
	})
}

func TestPodIsNotReadyOnItsOldContainer(t *testing.T) {
	for _, knowsPrevious := range []bool{true, false} {
		stage(t, func(sc scene) {
			pod, r := sc.rollOut(manifest("Pod", "web", "app:1"))
			run := func(generation int64, image string) {
				status := r.Done(sc.now())
				status.ObservedGeneration, status.ContainerStatuses[0].Image, status.ContainerStatuses[0].ContainerID = generation, "r.example/"+image, image
				r.All(status)
			}
			run(1, "app:1")
			var previous object
			if knowsPrevious {
				previous = sc.Get(pod)
			}
			wait := sc.start(sc.client.Update, sc.Write(manifest("Pod", "web", "app:2")), await.Previous(previous))
			run(2, "app:1")
			sc.until(5 * s)
			run(2, "app:2")
			wait.succeeds(5 * s)
		})
	}
}

func TestServersCopyReplacesTheHostsOfTheSameVersion(t *testing.T) {
	stage(t, func(sc scene) {
		written, _ := sc.healthy(manifest("Deployment", "web", "app:1"))
		sc.Edit(written, set("yes", "status", "newerThanTheHostsTypes"))
		written = sc.Get(written)
		delete(written.Object["status"].(fields), "newerThanTheHostsTypes")
		sc.start(sc.client.Update, written, await.WaitFor("jsonpath={.status.newerThanTheHostsTypes}")).succeeds(0)
	})
}
