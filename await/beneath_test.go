package await_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
	"github.com/kubeawait/kubeawait/await/internal/play"
	"github.com/kubeawait/kubeawait/awaiters"
)

const waitingForMembers = `conditions: [{type: Ready, status: "False", message: waiting for members}]`

func ownedBy(owner object) func(object) {
	return func(u object) {
		u.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())})
	}
}

// unreadyWidget returns the response to the write.
func (sc scene) unreadyWidget(edits ...func(object)) object {
	written := sc.Write(widgetNamed("one", edits...))
	sc.report(written, waitingForMembers)
	return written
}

func (sc scene) crashLoop(m object) {
	written := sc.Write(m)
	sc.After(0, func() { awaittest.CrashLoop("DATABASE_URL is not set\n")(sc.Cluster, written) })
}

func TestTroubleBeneathFailsAfter45Seconds(t *testing.T) {
	each(t, []string{"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Pod"}, func(sc scene, kind string) {
		written := sc.unreadyWidget()
		sc.crashLoop(manifest(kind, "members", "app:1", ownedBy(written)))
		wait, never := sc.start(sc.client.Creation, written), sc.start(sc.client.Creation, written, await.NoFailFast())
		sc.until(9 * s)
		require.Empty(sc.t, wait.waiting().Causes, "a quick wait watches nothing else")

		failure := wait.endsWith(await.ErrFailed, 55*s)
		require.Contains(sc.t, failure.Message, `container "app" keeps crashing`)
		require.Contains(sc.t, failure.Seen, "waiting for members")
		require.Equal(sc.t, []string{"DATABASE_URL is not set"}, failure.Causes[0].Log)
		read, err := sc.client.Read(sc.t.Context(), written)
		require.NoError(sc.t, err)
		require.ErrorIs(sc.t, read.Err(), await.ErrFailed)
		require.Contains(sc.t, never.endsWith(await.ErrTimeout, timeout).Message, "keeps crashing")
	})
}

func TestAMissingImageBeneathAJob(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.unreadyWidget()
		job := sc.Write(manifest("Job", "init", "app:none", ownedBy(written)))
		sc.After(0, func() { awaittest.ImageNotFound()(sc.Cluster, job) })
		require.Contains(sc.t, sc.start(sc.client.Creation, written).endsWith(await.ErrFailed, 55*s).Message, "app:none")
	})
}

func TestAFailedJobBeneathCountsUnlessItIsRetried(t *testing.T) {
	for _, retried := range []bool{false, true} {
		stage(t, func(sc scene) {
			written := sc.unreadyWidget()
			job := sc.Write(manifest("Job", "init", "app:1", ownedBy(written)))
			wait := sc.start(sc.client.Creation, written)
			sc.until(20 * s)
			sc.report(job, `conditions: [{type: Failed, status: "True", message: too many tries, lastTransitionTime: "`+sc.now().Format(time.RFC3339)+`"}]`)
			if !retried {
				require.Equal(sc.t, "Job init has failed: too many tries", wait.endsWith(await.ErrFailed, 65*s).Message)
				return
			}
			sc.until(50 * s)
			sc.Write(manifest("Job", "init-again", "app:1", ownedBy(written)))
			wait.ends(await.ErrTimeout, timeout)
		})
	}
}

func TestTroubleBeneathAClusterWideObject(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.unreadyWidget(func(u object) { u.SetNamespace("") })
		sc.crashLoop(manifest("Deployment", "members", "app:1", ownedBy(written)))
		sc.healthy(manifest("Deployment", "members", "app:1", set("zoo", "metadata", "namespace")))
		failure := sc.start(sc.client.Creation, written).endsWith(await.ErrFailed, 55*s)
		require.Equal(sc.t, []string{"DATABASE_URL is not set"}, failure.Causes[0].Log)
		for _, r := range sc.Requests() {
			require.False(sc.t, r.Resource == "pods" && r.Namespace != "shop", "%+v", r)
		}
	})
}

func TestTroubleBeneathAStatusThatIsSetOnlyOnSuccess(t *testing.T) {
	stage(t, func(sc scene) {
		created := sc.report(sc.Write(widgetNamed("one")), "observedGeneration: 1, "+isReady)
		previous, written := sc.change(created, "image: 2")
		sc.crashLoop(manifest("StatefulSet", "members", "app:2", ownedBy(written)))
		sc.start(sc.client.Update, written, await.Previous(previous)).ends(await.ErrFailed, 55*s)
	})
}

func TestAStrangersPodIsNeverBlamed(t *testing.T) {
	stage(t, func(sc scene) {
		namesake := sc.Write(widgetNamed("one"))
		sc.crashLoop(manifest("StatefulSet", "one", "app:1", ownedBy(namesake)))
		sc.crashLoop(manifest("Pod", "one", "app:1"))
		sc.Remove(namesake)
		failure := sc.start(sc.client.Creation, sc.unreadyWidget()).endsWith(await.ErrTimeout, timeout)
		require.Empty(sc.t, failure.Causes)
	})
}

func TestTroubleThatTheChangeIsToMendIsOnlyShown(t *testing.T) {
	stage(t, func(sc scene) {
		created := sc.unreadyWidget()
		sc.crashLoop(manifest("StatefulSet", "members", "app:1", ownedBy(created)))
		sc.until(30 * s)
		previous, written := sc.change(created, "image: 2")
		sc.report(written, "observedGeneration: 2, "+waitingForMembers)
		wait := sc.start(sc.client.Update, written, await.Previous(previous))
		sc.until(5 * time.Minute)
		require.Contains(sc.t, wait.waiting().Causes[0].Summary, "keeps crashing")
		sc.report(written, "observedGeneration: 2, "+isReady)
		wait.succeeds(5 * time.Minute)
	})
}

func TestAnOperatorMayMendItsWorkloadInTime(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.unreadyWidget()
		sc.crashLoop(manifest("Deployment", "members", "app:1", ownedBy(written)))
		wait := sc.start(sc.client.Creation, written)
		sc.until(50 * s)
		mended := play.New(sc, sc.Write(manifest("Deployment", "members", "app:2", ownedBy(written))))
		mended.All(mended.Starting())
		mended.Report(counts{Total: 2, Updated: 1})
		sc.until(3 * time.Minute) // the old pod crashes on
		sc.report(written, isReady)
		wait.succeeds(3 * time.Minute)
	})
}

func TestANarrowRoleCostsOnlyTheDetailBeneath(t *testing.T) {
	stage(t, func(sc scene) {
		sc.forbid(func(r awaittest.Request) bool { return r.Resource != "widgets" })
		written := sc.unreadyWidget()
		sc.crashLoop(manifest("StatefulSet", "members", "app:1", ownedBy(written)))
		wait := sc.start(sc.client.Creation, written)
		sc.until(3 * time.Minute)
		read, err := sc.client.Read(sc.t.Context(), written)
		require.NoError(sc.t, err)
		require.ErrorIs(sc.t, read.Err(), await.ErrNotReady)
		sc.report(written, isReady)
		require.Empty(sc.t, wait.succeeds(3*time.Minute).Warnings)
	})
}

func TestWhatLiesBeneathIsNotReadWithoutNeed(t *testing.T) {
	stage(t, func(sc scene) {
		read, err := sc.client.Read(sc.t.Context(), sc.report(sc.Write(widgetNamed("one")), isReady))
		require.NoError(sc.t, err)
		require.NoError(sc.t, read.Err())
		sc.start(sc.client.Creation, sc.Write(plain("s3.aws.upbound.io/v1beta1", "Bucket", "logs"))).ends(await.ErrTimeout, timeout)
		for _, r := range sc.Requests() {
			require.Contains(sc.t, []string{"widgets", "buckets", "customresourcedefinitions", "events", "selfsubjectreviews"}, r.Resource)
		}
	})
}

func TestReadsShareTheListsBeneath(t *testing.T) {
	stage(t, func(sc scene) {
		for _, name := range []string{"a", "b", "c"} {
			written := sc.report(sc.Write(widgetNamed(name)), waitingForMembers)
			_, r := sc.rollOut(manifest("Deployment", name, name+":1", ownedBy(written)))
			r.All(r.ImageNotFound())
		}
		causes := func(name string) []awaiters.Cause {
			read, err := sc.client.Read(sc.t.Context(), widgetNamed(name))
			require.NoError(sc.t, err)
			return read.Causes
		}
		for _, name := range []string{"a", "b", "c"} {
			require.Len(sc.t, causes(name), 1)
			require.Contains(sc.t, causes(name)[0].Summary, name+":1")
		}
		lists := slices.DeleteFunc(sc.Requests(), func(r awaittest.Request) bool { return r.Resource != "pods" })
		require.Len(sc.t, lists, 1)

		sc.Remove(plain("v1", "Pod", "a-r1-0"))
		sc.until(3 * s)
		require.Empty(sc.t, causes("a"))
	})
}

func TestAFailedPodThatWasRetriedIsNotBlamed(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.unreadyWidget()
		_, first := sc.rollOut(manifest("Pod", "step-1", "app:1", ownedBy(written), set("Never", "spec", "template", "spec", "restartPolicy")))
		failed := first.Crashed(sc.now(), 1)
		failed.Phase = corev1.PodFailed
		first.All(failed)
		sc.until(s)
		sc.healthy(manifest("Pod", "step-2", "app:1", ownedBy(written), set("Never", "spec", "template", "spec", "restartPolicy")))
		failure := sc.start(sc.client.Creation, written, await.Timeout(time.Minute)).endsWith(await.ErrTimeout, 61*s)
		require.Contains(sc.t, failure.Message, "waiting for members")
	})
}

func TestSlowWaitsShareTheWatchesBeneath(t *testing.T) {
	stage(t, func(sc scene) {
		for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
			written := sc.report(sc.Write(widgetNamed(name)), waitingForMembers)
			sc.rollOut(manifest("Deployment", name, "app:1", ownedBy(written)))
			defer sc.start(sc.client.Creation, written).ends(await.ErrTimeout, timeout)
		}
		sc.until(15 * s)
		watches := map[string]int{}
		for _, r := range sc.Requests() {
			if r.Verb == "watch" {
				watches[r.Resource]++
			}
		}
		for _, resource := range []string{"pods", "replicasets", "deployments", "statefulsets", "daemonsets", "jobs"} {
			require.Equal(sc.t, 1, watches[resource], resource)
		}
	})
}
