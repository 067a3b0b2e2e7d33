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
		Phase    string `json:"phase"`
		Message  string `json:"message"`
		PodHash  string `json:"currentPodHash"`
		Workload string `json:"workloadObservedGeneration"` // of the Deployment in spec.workloadRef
	} `json:"status"`
}

var argoRollout = awaiters.Awaiter{
	Workload: true, AlwaysReportsGeneration: true, Related: awaiters.PodRelations(),
	Creation: awaiters.Typed(func(s awaiters.Snapshot, r *Rollout) awaiters.Verdict {
		v := awaiters.Progressing.Because("%s: %s", r.Status.Phase, r.Status.Message)
		switch {
		case r.Status.Workload != "" && r.Status.Workload != s.Live.GetAnnotations()["rollout.argoproj.io/workload-generation"]:
			return awaiters.Unobserved.Because("its controller has not yet seen the change to its Deployment")
		case r.Status.Phase == "Healthy":
			v = awaiters.Ready.Because("healthy")
		case r.Status.Phase == "Degraded":
			v.State = awaiters.Failed
		}
		isCurrent := func(pod *corev1.Pod) bool { return pod.Labels["rollouts-pod-template-hash"] == r.Status.PodHash }
		return awaiters.CheckPods(s, v.Wanting("phase Healthy"), ptr.Deref(r.Spec.Replicas, 1), isCurrent)
	}),
}

// A rule for Argo Rollouts 1.0 and later, which fails early on a crash loop or a missing image.
func Example_ownRule() {
	rollout := parse(`{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web}, status: {phase: Progressing, currentPodHash: abc}}`)
	pod := parse(`{apiVersion: v1, kind: Pod, metadata: {name: web-abc-1, labels: {rollouts-pod-template-hash: abc}},
		spec: {restartPolicy: Always, containers: [{name: app}]}, status: {containerStatuses: [{name: app, restartCount: 2, state: {terminated: {exitCode: 1}}}]}}`)
	result, err := await.Judge(rollout, await.UseAwaiter(argoRollout), await.Related(corev1.SchemeGroupVersion.WithResource("pods"), pod))
	fmt.Println(result.Err(), err)
	// Output: Rollout web failed: container "app" keeps crashing (exit code 1, 3 times) <nil>
}
