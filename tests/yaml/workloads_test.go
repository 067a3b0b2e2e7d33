package yaml

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// rollOut plays the steps that the DaemonSet and the Deployment share.
func (s *stack) rollOut(name string, pods int) {
	s.config["kubeawait:failFast"] = "2s"
	s.up("1-create").succeeds()
	s.serves(sandbox.ImageHealthy, pods)

	s.preview("2-update").succeeds(`image: "` + sandbox.ImageHealthy + `" => "` + sandbox.ImageSlow + `"`)
	s.serves(sandbox.ImageHealthy, pods)
	s.up("2-update").succeeds()
	s.serves(sandbox.ImageSlow, pods)

	s.up("3-broken").fails(sandbox.ImageNotFound)
	require.Contains(s.t, s.serving(), sandbox.ImageSlow)
	require.Len(s.t, s.state()[name].InitErrors, 1)
	require.Contains(s.t, s.state()[name].Outputs.Object, "status")

	s.up("4-repair").succeeds()
	s.serves(sandbox.ImageHealthyV2, pods)
	require.Empty(s.t, s.state()[name].InitErrors)
	require.True(s.t, s.state()[name].Outputs.Confirmed)
}

func TestDaemonSet(t *testing.T) {
	s := newStack(t, "daemonset")
	s.rollOut("agent", sandbox.Nodes)

	s.destroy().succeeds()
	require.Empty(t, s.pods())
	left, err := cluster.Client.AppsV1().DaemonSets(s.namespace).List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	require.Empty(t, left.Items)
}

func TestDeployment(t *testing.T) {
	s := newStack(t, "deployment")
	s.rollOut("web", 2)

	deployments := cluster.Client.AppsV1().Deployments(s.namespace)
	before, err := deployments.Get(t.Context(), "web", metav1.GetOptions{})
	require.NoError(t, err)
	s.up("5-no-rollout").succeeds("1 updated")
	after, err := deployments.Get(t.Context(), "web", metav1.GetOptions{})
	require.NoError(t, err)
	require.EqualValues(t, 3, *after.Spec.RevisionHistoryLimit)
	require.Equal(t, after.Generation, after.Status.ObservedGeneration)
	require.Equal(t, before.Annotations, after.Annotations, "a rollout would have a new revision")

	s.refresh("--expect-no-changes").succeeds()
	s.preview("5-no-rollout", "--expect-no-changes").succeeds()

	s.destroy().succeeds()
	require.Empty(t, s.pods())
	left, err := deployments.List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	require.Empty(t, left.Items)
}

func TestStatefulSet(t *testing.T) {
	s := newStack(t, "statefulset")
	s.up("1-create").succeeds()
	s.serves(sandbox.ImageHealthy, 2)
	s.up("2-update").succeeds()
	s.serves(sandbox.ImageSlow, 2)
	s.destroy().succeeds()
	require.Empty(t, s.pods())
}

func TestFailedJobShowsItsLogAndIsReplacedUnderItsName(t *testing.T) {
	s := newStack(t, "job")
	jobs := cluster.Client.BatchV1().Jobs(s.namespace)
	s.up("1-fails").fails(sandbox.CrashLog)
	require.NotEmpty(t, s.state()["migrate"].InitErrors)
	require.NotContains(t, s.stateFile(), sandbox.CrashLog)
	failed, err := jobs.Get(t.Context(), "migrate", metav1.GetOptions{})
	require.NoError(t, err)
	require.EqualValues(t, 1, failed.Status.Failed)

	s.up("1-fails").fails(sandbox.CrashLog)

	s.up("2-repair").succeeds("1 replaced")
	repaired, err := jobs.Get(t.Context(), "migrate", metav1.GetOptions{})
	require.NoError(t, err)
	require.NotEqual(t, failed.UID, repaired.UID)
	require.EqualValues(t, 1, repaired.Status.Succeeded)
}

func TestRefreshDoesNotEraseAFailure(t *testing.T) {
	s := newStack(t, "refresh-keeps-failure")
	s.up("1-create").fails("timed out after")
	s.refresh().succeeds("unhealthy")
	require.NotEmpty(t, s.state()["web"].InitErrors)
	s.up("1-create").fails("timed out after")
	require.Empty(t, s.serving())
}

func TestRevertAfterAFailedUpdateReachesTheCluster(t *testing.T) {
	s := newStack(t, "revert")
	s.up("1-create").succeeds()
	s.up("2-held").fails("timed out")
	require.Equal(t, sandbox.ImageHealthyV2, s.webImage())
	s.up("1-create").succeeds("1 updated")
	require.Equal(t, sandbox.ImageHealthy, s.webImage())
	s.serves(sandbox.ImageHealthy, 1)
}

func TestRevertAfterACancelledUpdateReachesTheCluster(t *testing.T) {
	s := newStack(t, "revert")
	s.up("1-create").succeeds()
	s.up("3-held-for-long").shows(waiting).interrupt().fails("cancelled")
	require.Equal(t, sandbox.ImageHealthyV2, s.webImage())
	s.up("1-create").succeeds("1 updated")
	require.Equal(t, sandbox.ImageHealthy, s.webImage())
}

func TestRevertAfterALateRecoveryAndARefreshReachesTheCluster(t *testing.T) {
	s := newStack(t, "revert")
	s.up("1-create").succeeds()
	s.up("2-held").fails("timed out")
	s.unblockPods()
	s.until(func() bool { return slices.Equal(s.serving(), []string{sandbox.ImageHealthyV2}) })
	s.until(func() bool {
		s.refresh().succeeds()
		return len(s.state()["web"].InitErrors) == 0
	})
	s.up("1-create").succeeds(`1 updated`, "~manifest")
	s.serves(sandbox.ImageHealthy, 1)
}

// waiting is in the status line of a Deployment whose one new pod is held back.
const waiting = "0 of 1"

func TestRunAfterCtrlCAwaitsTheSameObjectAgain(t *testing.T) {
	s := newStack(t, "interrupt")
	s.up("1-create").shows(waiting).interrupt().fails("cancelled")
	require.NotEmpty(t, s.state()["web"].InitErrors)
	require.NotContains(t, s.stateFile(), "pending_operations")
	s.until(func() bool { return len(s.pods()) == 1 })
	pod := s.pods()[0].UID

	again := s.up("1-create").shows(waiting)
	s.unblockPods()
	again.succeeds()
	s.serves(sandbox.ImageHealthy, 1)
	require.Equal(t, pod, s.pods()[0].UID)
}

func TestOutsideProvider(t *testing.T) {
	require.NoError(t, installPlugin("example", "../../examples/pulumi-provider"))
	s := newStack(t, "outside-provider")
	s.config = map[string]string{"namespace": s.namespace}
	s.up("1-create").succeeds()
	s.serves(sandbox.ImageHealthy, 1)
	s.up("2-broken").fails(sandbox.ImageNotFound)
	s.refresh().succeeds("unhealthy")
	s.up("1-create").succeeds("1 updated")
	require.Equal(t, sandbox.ImageHealthy, s.webImage())
	s.destroy().succeeds()
	require.Empty(t, s.pods())
}
