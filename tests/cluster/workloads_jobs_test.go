package cluster

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func TestAwaitJobsAndPods(t *testing.T) {
	runScenes(t, map[string]func(scene){
		"a Job completes":                     testJobCompletes,
		"a Job fails only after its retries":  testJobRetries,
		"a Job runs out of time":              testJobDeadline,
		"a Job lacks its image":               testJobLacksItsImage,
		"a Job that its TTL removes":          testJobWithTTL,
		"a Job that is suspended":             testJobSuspended,
		"a Job that is deleted before it ran": testJobDeleted,
		"a CronJob":                           testCronJob,
		"typed Pods":                          testTypedPods,
	})
}

func applyJob(s scene, name, image, spec string) *unstructured.Unstructured {
	s.Helper()
	return s.apply(`apiVersion: batch/v1, kind: Job, metadata: {namespace: NS, name: %s},
		spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: %q}]}}, %s}`, name, image, spec)
}

func testJobCompletes(s scene) {
	job := applyJob(s, "migrate", imageV1, "completions: 2")
	s.creation(job).ready()
	s.hasCondition(job, "Complete", "True")
	s.has(job, "{.status.succeeded}", "2")
}

func testJobRetries(s scene) {
	job := applyJob(s, "migrate", sandbox.ImageJobFails, "backoffLimit: 1")
	s.creation(job, await.FailAfter(time.Millisecond)).fails(await.ErrFailed, "BackoffLimitExceeded", sandbox.CrashLog)
	require.Len(s, s.pods(), 2)
}

func testJobDeadline(s scene) {
	job := applyJob(s, "migrate", imageGated, "activeDeadlineSeconds: 1")
	s.creation(job).fails(await.ErrFailed, "DeadlineExceeded")
	s.has(job, "{.status.conditions[0].reason}", "DeadlineExceeded")
}

func testJobLacksItsImage(s scene) {
	job := applyJob(s, "migrate", sandbox.ImageNotFound, "")
	// A failure from before the wait does not count, so it is the kubelet's next try that ends it.
	s.until("a pod in its back-off", func() bool {
		pods := s.pods()
		return len(pods) == 1 && s.show(pods[0], "{.status.containerStatuses[*].state.waiting.reason}") == "ImagePullBackOff"
	})
	s.creation(job, await.FailAfter(time.Second)).fails(await.ErrFailed, sandbox.ImageNotFound)
	s.hasCondition(job, "Failed", "") // its controller would wait for ever
}

func testJobWithTTL(s scene) {
	const spec = "ttlSecondsAfterFinished: 0, backoffLimit: 0"
	good, bad := applyJob(s, "good", imageV1, spec), applyJob(s, "bad", sandbox.ImageJobFails, spec)
	for _, when := range []string{"while they run", "once they are gone"} {
		s.Log(when)
		succeeds, fails := s.creation(good), s.creation(bad)
		require.Equal(s, "1", s.show(succeeds.ready().Object, "{.status.succeeded}"))
		fails.fails(await.ErrFailed, "BackoffLimitExceeded")
		s.until("both removed", func() bool { return !s.exists(good) && !s.exists(bad) })
	}
}

func testJobSuspended(s scene) {
	job := applyJob(s, "migrate", imageV1, "suspend: true")
	require.NotEmpty(s, s.creation(job).endsAs(awaiters.Suspended).Warnings)
	w := s.creation(job, await.WaitSuspended()).says("waiting until it is resumed")
	s.runs()
	s.edit(job, "spec: {suspend: false}")
	w.ready()
	s.hasCondition(job, "Complete", "True")
}

func testJobDeleted(s scene) {
	job := applyJob(s, "migrate", imageGated, "")
	s.remove(job, metav1.DeletePropagationBackground)
	s.creation(job).fails(await.ErrGone)
}

func testCronJob(s scene) {
	cron := s.apply(`apiVersion: batch/v1, kind: CronJob, metadata: {namespace: NS, name: yearly}, spec: {schedule: "@yearly",
		jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: %q}]}}}}}`, sandbox.ImageJobFails)
	s.creation(cron).ready()
	s.has(cron, "{.status.lastScheduleTime}", "")
}

func testTypedPods(s scene) {
	create := func(name, image string, restart corev1.RestartPolicy) *corev1.Pod {
		pod, err := cluster.Client.CoreV1().Pods(s.namespace).Create(s.ctx, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec:       corev1.PodSpec{RestartPolicy: restart, Containers: []corev1.Container{{Name: "app", Image: image}}},
		}, metav1.CreateOptions{})
		require.NoError(s, err)
		return pod
	}

	w := s.creation(create("server", imageGated, corev1.RestartPolicyAlways), await.StableFor(0)).says("Running, not ready")
	s.passProbes(1)
	w.ready()
	s.runs(imageGated)

	s.creation(create("task", imageV1, corev1.RestartPolicyNever), await.StableFor(time.Hour)).ready()
	s.has(podNamed(s, "task"), "{.status.phase}", "Succeeded")

	s.creation(create("broken", sandbox.ImageJobFails, corev1.RestartPolicyNever)).fails(await.ErrFailed, sandbox.CrashLog)
	s.has(podNamed(s, "broken"), "{.status.phase}", "Failed")
}
