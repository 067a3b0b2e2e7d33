package await_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

// Rollout has the fields of Argo's kind that its rule reads.
type Rollout struct {
	Spec struct {
		Replicas *int32 `json:"replicas"`
	} `json:"spec"`
	Status struct {
		Phase   string `json:"phase"`
		Message string `json:"message"`
		PodHash string `json:"currentPodHash"`
	} `json:"status"`
}

var argoRollout = awaiters.Awaiter{
	Workload: true, AlwaysReportsGeneration: true, Related: awaiters.PodRelations(),
	Creation: awaiters.Typed(func(s awaiters.Snapshot, r *Rollout) awaiters.Verdict {
		v := awaiters.Progressing.Because("%s: %s", r.Status.Phase, r.Status.Message)
		switch r.Status.Phase {
		case "Healthy":
			v = awaiters.Ready.Because("healthy")
		case "Degraded":
			v.State = awaiters.Failed
		}
		return awaiters.CheckPods(s, v.Wanting("phase Healthy"), ptr.Deref(r.Spec.Replicas, 1), func(pod *corev1.Pod) bool {
			return pod.Labels["rollouts-pod-template-hash"] == r.Status.PodHash
		})
	}),
}

// A rule for Argo Rollouts, which fails early on a crash loop or a missing image. Judge tries it without a cluster.
func Example_ownRule() {
	rollout := parse(`{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web},
		status: {phase: Progressing, message: more replicas need to be updated, currentPodHash: abc}}`)
	pod := parse(`{apiVersion: v1, kind: Pod, metadata: {name: web-abc-1, labels: {rollouts-pod-template-hash: abc}},
		spec: {restartPolicy: Always, containers: [{name: app}]},
		status: {containerStatuses: [{name: app, restartCount: 2, state: {terminated: {exitCode: 1}}}]}}`)

	result, err := await.Judge(rollout, await.UseAwaiter(argoRollout), await.Related(corev1.SchemeGroupVersion.WithResource("pods"), pod))
	fmt.Println(result.Err(), err)
	// Output: Rollout web failed: container "app" keeps crashing (exit code 1, 3 times) <nil>
}
