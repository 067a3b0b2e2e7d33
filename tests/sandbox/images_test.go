package sandbox_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func TestImages(t *testing.T) {
	const creating, running, ready = "Pending ContainerCreating", "Running running", "Running running ready"
	crashes := []string{creating}
	for _, restarts := range []string{"", " restarts=1", " restarts=2", " restarts=3"} {
		crashes = append(crashes, running+restarts, "Running exit=1"+restarts, "Running CrashLoopBackOff"+restarts)
	}
	for name, test := range map[string]struct {
		image   string
		policy  corev1.RestartPolicy
		states  []string
		warning string
		log     string
	}{
		"healthy":     {image: sandbox.ImageHealthy, states: []string{creating, ready}, log: "listening on :8080"},
		"any other":   {image: "nginx", states: []string{creating, ready}},
		"slow":        {image: sandbox.ImageSlow, states: []string{creating, running, ready}},
		"never ready": {image: sandbox.ImageNeverReady, states: []string{creating, running}, warning: "Readiness probe failed"},
		"not found": {
			image: sandbox.ImageNotFound, states: []string{creating, "Pending ErrImagePull", "Pending ImagePullBackOff"},
			warning: `Failed to pull image "` + sandbox.ImageNotFound + `": rpc error: code = NotFound`,
		},
		"crash loop": {image: sandbox.ImageCrashLoop, states: crashes, warning: "Back-off restarting failed container app", log: sandbox.CrashLog},
		"completes":  {image: sandbox.ImageHealthy, policy: corev1.RestartPolicyNever, states: []string{creating, ready, "Succeeded exit=0"}},
		"fails":      {image: sandbox.ImageJobFails, policy: corev1.RestartPolicyNever, states: []string{creating, running, "Failed exit=1"}, log: sandbox.CrashLog},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			namespace := cluster.Namespace(t)
			pods := cluster.Client.CoreV1().Pods(namespace)
			pod, err := pods.Create(ctx, &corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Name: "pod"},
				Spec: corev1.PodSpec{
					RestartPolicy:  test.policy,
					InitContainers: []corev1.Container{{Name: "init", Image: sandbox.ImageHealthy}},
					Containers:     []corev1.Container{{Name: "proxy", Image: sandbox.ImageHealthy}, {Name: "app", Image: test.image}},
				},
			}, metav1.CreateOptions{})
			require.NoError(t, err)
			changes, err := pods.Watch(ctx, metav1.ListOptions{ResourceVersion: pod.ResourceVersion})
			require.NoError(t, err)
			defer changes.Stop()

			var states []string
			for change := range changes.ResultChan() {
				pod, _ = change.Object.(*corev1.Pod)
				if pod != nil && len(pod.Status.ContainerStatuses) > 0 {
					states = slices.Compact(append(states, describe(pod)))
				}
				if len(states) == len(test.states) {
					break
				}
			}
			require.Equal(t, test.states, states)

			if test.warning != "" {
				events, err := cluster.Client.CoreV1().Events(namespace).List(ctx,
					metav1.ListOptions{FieldSelector: "type=Warning,source=kubelet,involvedObject.uid=" + string(pod.UID)})
				require.NoError(t, err)
				require.Len(t, events.Items, 1)
				require.Contains(t, events.Items[0].Message, test.warning)
			}
			if test.log != "" {
				for _, previous := range slices.Compact([]bool{false, pod.Status.ContainerStatuses[1].RestartCount > 0}) {
					log, err := pods.GetLogs("pod", &corev1.PodLogOptions{Container: "app", Previous: previous}).DoRaw(ctx)
					require.NoError(t, err)
					require.Equal(t, "starting\n"+test.log+"\n", string(log))
				}
			}

			require.NoError(t, pods.Delete(ctx, "pod", metav1.DeleteOptions{}))
			for change := range changes.ResultChan() {
				if change.Type == watch.Deleted {
					require.Contains(t, describe(change.Object.(*corev1.Pod)), "exit=", "a pod stops before it goes")
					return
				}
			}
			t.Fatal("the pod was not removed")
		})
	}
}

// describe sums up the pod and its second container.
func describe(pod *corev1.Pod) string {
	words := []string{string(pod.Status.Phase)}
	status := pod.Status.ContainerStatuses[1]
	switch state := status.State; {
	case state.Waiting != nil:
		words = append(words, state.Waiting.Reason)
	case state.Terminated != nil:
		words = append(words, fmt.Sprint("exit=", state.Terminated.ExitCode))
	case state.Running != nil:
		words = append(words, "running")
	}
	if slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	}) {
		words = append(words, "ready")
	}
	if last := status.LastTerminationState.Terminated; status.RestartCount > 0 && last != nil && last.ExitCode == 1 {
		words = append(words, fmt.Sprint("restarts=", status.RestartCount))
	}
	return strings.Join(words, " ")
}

func TestJobsFinish(t *testing.T) {
	for image, want := range map[string]batchv1.JobConditionType{sandbox.ImageHealthy: batchv1.JobComplete, sandbox.ImageJobFails: batchv1.JobFailed} {
		t.Run(string(want), func(t *testing.T) {
			t.Parallel()
			jobs := cluster.Client.BatchV1().Jobs(cluster.Namespace(t))
			_, err := jobs.Create(t.Context(), &batchv1.Job{
				ObjectMeta: metav1.ObjectMeta{Name: "job"},
				Spec: batchv1.JobSpec{BackoffLimit: new(int32(0)), Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
					RestartPolicy: corev1.RestartPolicyNever,
					Containers:    []corev1.Container{{Name: "app", Image: image}},
				}}},
			}, metav1.CreateOptions{})
			require.NoError(t, err)
			require.EventuallyWithT(t, func(c *assert.CollectT) {
				job, err := jobs.Get(t.Context(), "job", metav1.GetOptions{})
				require.NoError(c, err)
				require.True(c, slices.ContainsFunc(job.Status.Conditions, func(have batchv1.JobCondition) bool { return have.Type == want }))
			}, patience, tick)
		})
	}
}
