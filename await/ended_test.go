package await_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

func TestAConditionDoesNotHideTheEnd(t *testing.T) {
	job := func(conditionType string) object {
		return manifest("Job", "migrate", "app:1", set([]any{fields{"type": conditionType, "status": "True", "reason": "BackoffLimitExceeded"}}, "status", "conditions"))
	}
	pod := func(phase string) object { return manifest("Pod", "task", "app:1", set(phase, "status", "phase")) }
	for name, c := range map[string]struct {
		object  object
		option  await.Option
		want    awaiters.State
		message string
	}{
		"a failed Job cannot complete":    {job("Failed"), await.WaitFor("condition=complete"), awaiters.Failed, "BackoffLimitExceeded"},
		"a complete Job cannot fail":      {job("Complete"), await.WaitFor("condition=failed"), awaiters.Failed, "condition=failed cannot become true: complete"},
		"a path into the status":          {job("Failed"), await.WaitFor("jsonpath={.status.succeeded}=1"), awaiters.Failed, "it has ended"},
		"an expression":                   {job("Failed"), await.ReadyWhen("self.status.succeeded >= spec.completions"), awaiters.Failed, "it has ended"},
		"one of two cannot hold":          {job("Failed"), await.WaitFor("jsonpath={.metadata.labels.seen}", "condition=Complete"), awaiters.Failed, "it has ended, and condition=Complete cannot"},
		"a failed Pod is never ready":     {pod("Failed"), await.WaitFor("condition=Ready"), awaiters.Failed, "ended in failure"},
		"nor is one that has succeeded":   {pod("Succeeded"), await.WaitFor("condition=Ready"), awaiters.Failed, "succeeded"},
		"the failure itself":              {job("Failed"), await.WaitFor("condition=failed"), awaiters.Ready, ""},
		"a Pod's failure itself":          {pod("Failed"), await.WaitFor("jsonpath={.status.phase}=Failed"), awaiters.Ready, ""},
		"the failure is still to come":    {job("FailureTarget"), await.WaitFor("condition=failed"), awaiters.Progressing, ""},
		"a label may still come":          {job("Failed"), await.WaitFor("jsonpath={.metadata.labels.seen}"), awaiters.Progressing, ""},
		"by a search of the whole object": {job("Failed"), await.WaitFor("jsonpath={..seen}"), awaiters.Progressing, ""},
		"or in an expression":             {job("Failed"), await.ReadyWhen("has(status.succeeded) || has(metadata.labels)"), awaiters.Progressing, ""},
		"or through self":                 {job("Failed"), await.ReadyWhen("has(self['metadata'].labels)"), awaiters.Progressing, ""},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := await.Judge(c.object, c.option)
			require.NoError(t, err)
			require.Equal(t, c.want, result.State, result.Message)
			require.Contains(t, result.Message, c.message)
		})
	}
}

func TestAFailedJobEndsAWaitForItsCompletionWithTheCause(t *testing.T) {
	stage(t, func(sc scene) {
		written, r := sc.rollOut(manifest("Job", "migrate", "app:1"))
		wait := sc.start(sc.client.Creation, written, await.WaitFor("condition=Complete"))
		sc.until(7 * s)
		sc.SetLog(r.Pod(0, r.Crashed(sc.now(), 1)).GetName(), "app", "no such table\n")
		wait.waiting()
		r.Report(counts{}, condition("Failed", "True", "BackoffLimitExceeded", "", sc.now()))
		explanation := wait.endsWith(await.ErrFailed, 7*s).Explain()
		require.Contains(sc.t, explanation, "BackoffLimitExceeded")
		require.Contains(sc.t, explanation, "no such table")
	})
}

func TestAPodThatMustSucceed(t *testing.T) {
	task := annotate("kubeawait.io/pod", "succeeded")
	for phase, want := range map[corev1.PodPhase]error{corev1.PodSucceeded: nil, corev1.PodFailed: await.ErrFailed} {
		stage(t, func(sc scene) {
			written, r := sc.rollOut(manifest("Pod", "task", "app:1", task, withoutProbe, set("Never", "spec", "template", "spec", "restartPolicy")))
			wait := sc.start(sc.client.Creation, written)
			r.All(r.Running(sc.now(), 0, true))
			sc.until(60 * s)
			require.Equal(sc.t, "Running, not finished", wait.waiting().Message)
			r.All(corev1.PodStatus{Phase: phase})
			wait.ends(want, 60*s)
		})
	}
	stage(t, func(sc scene) {
		written, _ := sc.rollOut(manifest("Pod", "server", "app:1", task))
		require.ErrorContains(sc.t, sc.start(sc.client.Creation, written).endsWith(await.ErrFailed, 0), "restartPolicy is Always")
	})
}
