package await_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/shared"
)

func dependentOf(owners ...object) func(object) {
	return func(u object) {
		var references []metav1.OwnerReference
		for _, owner := range owners {
			references = append(references, metav1.OwnerReference{APIVersion: owner.GetAPIVersion(), Kind: owner.GetKind(), Name: owner.GetName(), UID: owner.GetUID()})
		}
		u.SetOwnerReferences(references)
	}
}

// deletedCache returns a custom resource that has been deleted in the background.
func deletedCache(sc scene, name string, edits ...func(object)) object {
	cache := sc.Put(plain("example.com/v1", "Cache", name, edits...))
	sc.Remove(cache)
	return cache
}

func TestADeletionAwaitsTheDependentsOfACustomResource(t *testing.T) {
	stage(t, func(sc scene) {
		cache := deletedCache(sc, "c")
		deployment := sc.Put(plain("apps/v1", "Deployment", "web", dependentOf(cache)))
		replicas := sc.Put(plain("apps/v1", "ReplicaSet", "web-1", dependentOf(deployment)))
		pod := sc.Put(plain("v1", "Pod", "web-1-a", dependentOf(replicas)))
		sc.Put(plain("v1", "Pod", "unrelated", markDeleted(sc.now())))
		wait := sc.start(sc.client.Delete, cache)
		require.Equal(sc.t, "it is gone, but not all that it owned: Pod web-1-a, Deployment web, ReplicaSet web-1", wait.waiting().Message)

		sc.until(3 * s)
		sc.Remove(deployment)
		sc.Remove(replicas)
		late := sc.Put(plain("v1", "Pod", "late", dependentOf(cache)))
		sc.Remove(pod)
		sc.until(5 * s)
		require.Contains(sc.t, wait.waiting().Message, "owned: Pod late")
		sc.Remove(late)
		require.True(sc.t, wait.succeeds(5*s).Confirmed)
	})
}

func TestADeletionAwaitsThePodsOfAJobThatCleanedUp(t *testing.T) {
	stage(t, func(sc scene) {
		cache := sc.Put(plain("example.com/v1", "Cache", "c", markDeleted(sc.now(), "example.com/cleanup")))
		wait := sc.start(sc.client.Delete, cache)
		job := sc.Put(plain("batch/v1", "Job", "cleanup", dependentOf(cache)))
		pod := sc.Put(plain("v1", "Pod", "cleanup-a", dependentOf(job)))
		sc.until(s)
		sc.Remove(job)
		sc.Remove(cache)
		sc.until(4 * s)
		sc.Remove(pod)
		wait.succeeds(4 * s)
	})
}

func TestADeletionAwaitsThePodsOfAWorkloadThatHasGoneAlready(t *testing.T) {
	// leaveBehind deletes a custom resource and its StatefulSet, as the garbage collector does before the wait can look.
	leaveBehind := func(sc scene, edits ...func(object)) (cache, pod object) {
		cache = deletedCache(sc, "c")
		set := sc.Put(plain("apps/v1", "StatefulSet", "db", dependentOf(cache)))
		sc.Remove(set)
		return cache, sc.Put(plain("v1", "Pod", "db-0", append(edits, dependentOf(set))...))
	}
	stopping := func(sc scene, grace int64) func(object) {
		return func(u object) {
			markDeleted(sc.now().Add(time.Duration(grace) * s))(u)
			u.SetDeletionGracePeriodSeconds(&grace)
		}
	}
	const warning = "pods that it may have owned are still there: Pod db-0"

	t.Run("until they are gone", func(t *testing.T) {
		stage(t, func(sc scene) {
			cache, pod := leaveBehind(sc, stopping(sc, 120))
			wait := sc.start(sc.client.Delete, cache)
			sc.until(95 * s)
			require.Equal(sc.t, "it is gone, but not all that it may have owned: Pod db-0", wait.waiting().Message)
			sc.Remove(pod)
			require.True(sc.t, wait.succeeds(95*s).Confirmed)
		})
	})
	for name, c := range map[string]struct{ timeout, ends time.Duration }{
		"for no longer than their grace period": {timeout, 35 * s},
		"and never times out on them":           {10 * s, 9 * s},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				cache, _ := leaveBehind(sc)
				result := sc.start(sc.client.Delete, cache, await.Timeout(c.timeout)).succeeds(c.ends)
				require.False(sc.t, result.Confirmed)
				require.Equal(sc.t, []string{warning}, result.Warnings)
			})
		})
	}
	t.Run("but for no others", func(t *testing.T) {
		stage(t, func(sc scene) {
			cache, _ := leaveBehind(sc, markDeleted(sc.now().Add(-time.Hour)))
			sc.Put(plain("v1", "Pod", "rolling", stopping(sc, 30), dependentOf(sc.Put(plain("apps/v1", "ReplicaSet", "web")))))
			sc.Put(plain("v1", "Pod", "cloned", stopping(sc, 30), dependentOf(sc.Put(plain("other.io/v1", "CloneSet", "c")))))
			require.True(sc.t, sc.start(sc.client.Delete, cache).succeeds(0).Confirmed)
		})
	})
}

func TestATimeoutSaysWhichDependentsAreLeft(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(object)
		says string
	}{
		"not collected": {func(object) {}, "the garbage collector has not deleted Service db yet"},
		"held":          {markDeleted(time.Unix(1, 0), "example.com/dns"), "db has the finalizer example.com/dns"},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				cache := deletedCache(sc, "c")
				sc.Put(plain("v1", "Service", "db", dependentOf(cache), c.edit))
				e := sc.start(sc.client.Delete, cache, await.Timeout(time.Minute)).endsWith(await.ErrTimeout, time.Minute)
				require.Contains(sc.t, e.Message, "Service db")
				require.Contains(sc.t, e.Message+e.Causes[0].Detail, c.says)
				require.Equal(sc.t, "kubectl -n shop describe services db", e.Try)
			})
		})
	}
}

func TestDependentsThatDoNotHoldUpADeletion(t *testing.T) {
	stage(t, func(sc scene) {
		orphaning := deletedCache(sc, "orphaning", annotate("pulumi.com/deletionPropagationPolicy", "orphan"))
		sc.Put(plain("v1", "Pod", "orphan", dependentOf(orphaning)))
		sc.start(sc.client.Delete, orphaning).succeeds(0)

		sharing := deletedCache(sc, "sharing")
		shared := sc.Put(plain("v1", "Pod", "shared", dependentOf(sharing, sc.Put(plain("other.io/v1", "Pool", "p")))))
		wait := sc.start(sc.client.Delete, sharing)
		sc.until(s)
		sc.Edit(shared, func(u object) { u.SetOwnerReferences(u.GetOwnerReferences()[1:]) }) // as the garbage collector does
		wait.succeeds(s)

		sc.until(10 * s)
		storing := deletedCache(sc, "storing")
		sc.Put(plain("v1", "PersistentVolumeClaim", "data", dependentOf(storing), markDeleted(sc.now(), "kubernetes.io/pvc-protection")))
		require.Equal(sc.t, []string{"PersistentVolumeClaim data will go once no pod uses it"}, sc.start(sc.client.Delete, storing).succeeds(15*s).Warnings)
	})
}

func TestDependentsThatCannotBeListed(t *testing.T) {
	stage(t, func(sc scene) {
		cache := deletedCache(sc, "c")
		sc.forbid(func(r awaittest.Request) bool { return r.Resource == "pods" })
		result := sc.start(sc.client.Delete, cache).succeeds(0)
		require.False(sc.t, result.Confirmed)
		require.Equal(sc.t, []string{"no right to list pods: pods that it owned may still be running"}, result.Warnings)

		sc.Intercept(func(r awaittest.Request) error {
			if r.Resource == "pods" {
				return apierrors.NewServiceUnavailable("down")
			}
			return nil
		})
		sc.start(sc.client.Delete, cache, await.Timeout(time.Minute)).ends(await.ErrUnobservable, time.Minute)
	})
}

func TestManyDeletionsShareTheListsOfDependents(t *testing.T) {
	stage(t, func(sc scene) {
		group := sc.client.Group(sc.t.Context(), await.GroupOptions{})
		for i := range 100 {
			group.Delete(deletedCache(sc, fmt.Sprint("c", i)))
		}
		_, err := group.Wait()
		require.NoError(sc.t, err)
		lists := 0
		for _, r := range sc.Requests() {
			if r.Verb == "list" && r.Resource == "pods" {
				lists++
			}
		}
		require.LessOrEqual(sc.t, lists, 3)
	})
}

func TestARepeatedDeletionAwaitsTheDependentsThatNameTheResource(t *testing.T) {
	stage(t, func(sc scene) {
		deployment := sc.Put(plain("apps/v1", "Deployment", "web", dependentOf(deletedCache(sc, "c"))))
		pod := sc.Put(plain("v1", "Pod", "web-a", dependentOf(deployment)))
		service := sc.Put(plain("v1", "Service", "db", dependentOf(deletedCache(sc, "c"))))
		sc.Put(plain("v1", "Pod", "of-another-name", dependentOf(deletedCache(sc, "d"))))
		sc.Put(plain("v1", "Pod", "of-another-kind", dependentOf(sc.Put(plain("other.io/v1", "Cache", "c")))))
		wait := sc.start(sc.client.Delete, plain("example.com/v1", "Cache", "c"))
		require.Equal(sc.t, "it is gone, but not all that it owned: Pod web-a, Deployment web, Service db", wait.waiting().Message)

		sc.Put(plain("v1", "Pod", "of-a-successor", dependentOf(sc.Put(plain("example.com/v1", "Cache", "c")))))
		sc.Remove(deployment)
		sc.Remove(service)
		sc.until(5 * s)
		sc.Remove(pod)
		require.True(sc.t, wait.succeeds(5*s).Confirmed)
	})
}

func TestASuccessorsDependentsAreNotTakenForLeftovers(t *testing.T) {
	stage(t, func(sc scene) {
		successor := sc.Put(plain("example.com/v1", "Cache", "c"))
		sc.Put(plain("v1", "Pod", "new", dependentOf(successor)))
		sc.forbid(func(r awaittest.Request) bool { return r.Verb == "list" && r.Resource == "caches" })
		caches := kube.Resource{GroupVersionResource: successor.GroupVersionKind().GroupVersion().WithResource("caches"), Kind: "Cache"}
		uid, err := shared.PartsOf(sc.client).Owned.Former(sc.t.Context(), caches, "shop", "c")
		require.NoError(sc.t, err)
		require.Empty(sc.t, uid)
	})
}

func TestDeletionsOfWhatNeverExistedAreQuickAndQuiet(t *testing.T) {
	for _, narrow := range []bool{false, true} {
		stage(t, func(sc scene) {
			sc.Put(plain("v1", "Pod", "stray", dependentOf(deletedCache(sc, "other"))))
			sc.forbid(func(r awaittest.Request) bool { return narrow && r.Verb == "list" })
			for i := range 100 {
				result := sc.start(sc.client.Delete, plain("example.com/v1", "Cache", fmt.Sprint("c", i))).succeeds(0)
				require.True(sc.t, result.Confirmed)
				require.Empty(sc.t, result.Warnings)
			}
			require.Less(sc.t, sc.count("list"), 15, "one of each kind")
		})
	}
}
