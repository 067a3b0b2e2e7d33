package await_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/internal/play"
)

func (sc scene) node(i int, ready corev1.ConditionStatus, taints ...corev1.Taint) {
	sc.Put(&corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("node-", i)}, Spec: corev1.NodeSpec{Taints: taints},
		Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}}},
	})
}

// awaitDaemonSet starts a DaemonSet's pods on two nodes, and a wait on it.
func awaitDaemonSet(sc scene) (*pending, *play.Rollout) {
	sc.node(0, corev1.ConditionTrue)
	sc.node(1, corev1.ConditionTrue)
	written := sc.Write(manifest("DaemonSet", "agent", "app:1"))
	r := play.New(sc, written)
	r.Want = 2
	r.All(r.Starting())
	r.Report(counts{Total: 2, Updated: 2})
	return sc.start(sc.client.Creation, written), r
}

func TestDaemonSetIsNotHeldUpByANodeThatJoins(t *testing.T) {
	stage(t, func(sc scene) {
		wait, r := awaitDaemonSet(sc)
		sc.node(2, corev1.ConditionTrue)
		r.Want = 3
		r.Pod(2, r.Waiting("InvalidImageName", "its trouble fails nothing"))
		r.Pod(0, r.Done(sc.now()))
		r.Report(counts{Total: 3, Updated: 3, Available: 1})
		sc.until(5 * s)
		wait.waiting()

		r.Pod(1, r.Done(sc.now()))
		sc.until(8 * s)
		wait.waiting() // its own status lags behind its pods
		r.Report(counts{Total: 3, Updated: 3, Available: 2})
		require.Equal(sc.t, []string{"not waiting for node node-2, which has just joined"}, wait.succeeds(8*s).Warnings)
	})
}

func TestDaemonSetIsNotReadyWhileItsStatusLagsBehindItsPods(t *testing.T) {
	stage(t, func(sc scene) {
		wait, r := awaitDaemonSet(sc)
		r.All(r.Done(sc.now()))
		sc.until(time.Minute)
		wait.waiting()
		r.Finish()
		wait.succeeds(time.Minute)
	})
}

func TestDaemonSetExcusesOnlyAnUnreachableNode(t *testing.T) {
	stage(t, func(sc scene) {
		wait, r := awaitDaemonSet(sc)
		r.Pod(0, r.Done(sc.now()))
		r.Report(counts{Total: 2, Updated: 2, Available: 1})
		sc.node(1, corev1.ConditionFalse) // it may be waiting for this very network plugin
		sc.until(30 * s)
		wait.waiting()
		sc.node(1, corev1.ConditionUnknown)
		require.Contains(sc.t, wait.succeeds(30 * s).Warnings[0], "node-1, which is unreachable")
	})
}

func TestUnreachableNodeThatIsNotDesiredHidesNoMissingPod(t *testing.T) {
	stage(t, func(sc scene) {
		wait, r := awaitDaemonSet(sc)
		sc.node(2, corev1.ConditionUnknown, corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoSchedule})
		r.Pod(2, r.Starting())
		sc.Remove(r.Pods[1]) // node-1's pod is between revisions
		r.Pod(0, r.Done(sc.now()))
		r.Report(counts{Total: 1, Updated: 1, Available: 1})
		wait.ends(await.ErrTimeout, timeout)
	})
}

func TestDaemonSetStrategies(t *testing.T) {
	for _, strategy := range []string{"RollingUpdate", "OnDelete"} {
		t.Run(strategy, func(t *testing.T) {
			stage(t, func(sc scene) {
				_, old := sc.healthy(manifest("DaemonSet", "agent", "app:1"))
				written := sc.Write(manifest("DaemonSet", "agent", "app:2", set(strategy, "spec", "updateStrategy", "type")))
				wait := sc.start(sc.client.Update, written)
				r := play.New(sc, written)
				sc.until(s)
				r.Report(counts{Total: 1, Available: 1})
				sc.until(9 * s)
				if strategy == "OnDelete" {
					require.True(sc.t, strings.HasPrefix(wait.succeeds(s).Warnings[0], "1 pod outdated"))
					return
				}
				old.RemovePods()
				sc.complete(r)
				require.Empty(sc.t, wait.succeeds(9*s).Warnings)
			})
		})
	}
}

func TestDaemonSetOnNoNodeIsReadyWithAWarning(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.Write(manifest("DaemonSet", "agent", "app:1", withoutProbe))
		wait := sc.start(sc.client.Creation, written)
		sc.until(4 * s)
		wait.waiting() // all its counts are zero now, too
		r := play.New(sc, written)
		r.Want = 0
		r.Finish()
		require.Equal(sc.t, []string{"no node matches, so no pod runs"}, wait.succeeds(4*s).Warnings)
	})
}

func TestDaemonPodThatOutlivedARollbackCounts(t *testing.T) {
	stage(t, func(sc scene) {
		first, _ := sc.healthy(manifest("DaemonSet", "agent", "app:1", withoutProbe))
		sc.Write(manifest("DaemonSet", "agent", "app:2", withoutProbe))
		written := sc.Write(manifest("DaemonSet", "agent", "app:1", withoutProbe))
		revision := plain("apps/v1", "ControllerRevision", "agent-r1", set(3, "revision"), set(first.Object["spec"], "data", "spec"))
		revision.SetLabels(map[string]string{"app": "agent", "controller-revision-hash": "r1"})
		revision.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(first, first.GroupVersionKind())})
		sc.Put(revision)
		play.New(sc, written).Finish()
		sc.start(sc.client.Update, written).succeeds(0)
	})
}

func TestJoinedNodeHidesNoMissingPod(t *testing.T) {
	stage(t, func(sc scene) {
		wait, r := awaitDaemonSet(sc)
		r.Pod(0, r.Done(sc.now()))
		r.Report(counts{Total: 2, Updated: 1, Available: 1})
		wait.waiting()
		sc.Lag("daemonsets", 2*s)
		sc.node(2, corev1.ConditionTrue)
		r.Want = 3
		r.Pod(2, r.Starting())
		r.Report(counts{Total: 3, Updated: 2, Available: 1})
		wait.waiting()
		sc.Remove(r.Pods[1]) // node-1's old pod has gone; its successor is yet to be made
		wait.waiting()
	})
}

func TestUnreachableNodeIsNamed(t *testing.T) {
	stage(t, func(sc scene) {
		wait, r := awaitDaemonSet(sc)
		sc.node(1, corev1.ConditionUnknown, corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoSchedule})
		r.Want = 1
		r.Pod(0, r.Done(sc.now()))
		sc.Idle()
		r.Finish()
		require.NotEmpty(sc.t, wait.succeeds(0).Warnings)
	})
}

func TestUnreachableNodeWhosePodStillCountsHoldsNothingUp(t *testing.T) {
	stage(t, func(sc scene) {
		wait, r := awaitDaemonSet(sc)
		sc.node(1, corev1.ConditionUnknown)
		sc.Idle()
		sc.complete(r)
		wait.succeeds(0)
	})
}

func TestDaemonSetNeedsOneNodeThatIsNotExcused(t *testing.T) {
	stage(t, func(sc scene) {
		sc.node(1, corev1.ConditionTrue)
		written := sc.Write(manifest("DaemonSet", "agent", "app:1", withoutProbe))
		wait := sc.start(sc.client.Creation, written)
		sc.Remove(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node-1"}}) // its only node is replaced
		sc.node(0, corev1.ConditionTrue)
		r := play.New(sc, written)
		r.All(r.Done(sc.now()))
		sc.Idle()
		r.Finish()
		sc.until(2 * s)
		r.All(r.Crashed(sc.now(), 1)) // the counts always follow the pod
		wait.waiting()
	})
}
