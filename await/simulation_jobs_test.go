package await_test

import (
	"time"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/internal/play"

	corev1 "k8s.io/api/core/v1"
)

var jobStories = append([]story{
	{name: "succeeds", tell: func(a *actor) { a.startJob(); a.completes(a.turn(), 0) }},
	{name: slowStart, tell: func(a *actor) { a.startJob(); a.completes(a.turn()+slowBy, 0) }},
	{name: "never ends", tell: func(a *actor) { a.startJob(); a.timesOut() }},
	{name: "succeeds on a retry", tell: func(a *actor) {
		start := a.startJob()
		for i, d := range []time.Duration{s, 11 * s, 21 * s} {
			a.at(start+d, func() {
				a.rollout.Pod(i, a.failedPod(a.rollout))
				a.rollout.Pod(i+1, a.rollout.Running(a.now(), 0, true))
				a.rollout.Report(oneUnready, func(status fields) { status["failed"] = int64(i + 1) })
			})
		}
		a.completes(a.turn()+22*s, 3)
	}},
	{name: "fails", tell: func(a *actor) { a.startJob(); a.givesUp(a.turn()) }},
	{name: "succeeds and expires", tell: func(a *actor) { a.startJob(); a.completes(a.turn(), 0); a.expires() }},
	{name: "fails and expires", tell: func(a *actor) { a.startJob(); a.givesUp(a.turn()); a.expires() }},
}, removalStories(func(a *actor) { a.startJob() })...)

func (a *actor) startJob() time.Duration {
	return a.at(a.startPods(), func() { a.rollout.All(a.rollout.Running(a.now(), 0, true)) })
}

func (a *actor) completes(at time.Duration, pod int) {
	a.succeeds(a.at(at, func() {
		a.rollout.Pod(pod, a.rollout.Done(a.now()))
		a.rollout.Finish()
	}))
}

func (a *actor) givesUp(at time.Duration) { a.fails(a.at(at, func() { a.failJob(a.rollout) })) }

func (a *actor) failedPod(r *play.Rollout) corev1.PodStatus {
	status := r.Crashed(a.now(), 1)
	status.Phase = corev1.PodFailed
	return status
}

func (a *actor) failJob(r *play.Rollout) {
	r.All(a.failedPod(r))
	r.Report(counts{}, condition("Failed", "True", "BackoffLimitExceeded", "Job has reached the specified backoff limit", a.now()))
}

// expires has a TTL of zero remove the Job that has just ended. Its outcome counts as long as the API server's history has it.
func (a *actor) expires() {
	a.at(a.removes(a.from+ms), func() { a.rollout.RemovePods() })
	if a.history.compactedSince(a.Written) {
		a.excused = append(a.excused, await.ErrGone)
		a.takes = 15 * s // For gives it that long to be made again
	}
}
