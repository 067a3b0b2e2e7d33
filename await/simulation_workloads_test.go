package await_test

import (
	"time"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

var oneUnready = counts{Total: 1, Updated: 1}

// retries are the times of the kubelet's tries. Its back-off stops growing at longestRetry, to keep the stories short.
func retries(first ...time.Duration) []time.Duration {
	for first[len(first)-1] < longTimeout {
		first = append(first, first[len(first)-1]+longestRetry)
	}
	return first
}

const longestRetry = 36 * s

var restartTimes, pullTimes = retries(0, 3*s, 15*s, 35*s), retries(0, 14*s, 44*s)

// workloadStories are those of a Deployment, a StatefulSet or a DaemonSet.
var workloadStories = append([]story{
	{name: "good", tell: func(a *actor) { a.startPods(); a.runsWell(a.turn(), 0) }},
	{name: slowStart, tell: func(a *actor) { a.startPods(); a.runsWell(a.turn()+slowBy, 0) }},
	{name: "never starts", tell: func(a *actor) { a.startPods(); a.timesOut() }},
	{name: "crashes twice", tell: func(a *actor) {
		start := a.startPods()
		a.crashes(start, s, 1)
		a.crashes(start+2*s, s, 2)
		a.runsWell(a.turn()+4*s, 2)
	}},
	{name: "image pushed late", tell: func(a *actor) {
		a.failsPull(a.startPods(), s, 1)
		a.runsWell(a.turn()+12*s, 0) // the kubelet's retry may be postponed
	}},
	{name: "registry down", tell: func(a *actor) {
		a.at(a.startPods(), func() { a.rollout.All(a.rollout.Waiting("ErrImagePull", "connection refused")) })
		a.runsWell(a.turn()+slowBy, 0)
	}},
	{name: "no image", tell: func(a *actor) {
		start := a.startPods()
		for i, d := range pullTimes {
			a.failsPull(start+d, 12*s, i+1)
		}
		a.reason, a.from, a.takes = await.ErrFailed, start+20*s, 20*s+longestRetry
		a.reads(start+pullTimes[1], awaiters.Progressing, awaiters.Failed)
	}},
	{name: "crash loop", tell: func(a *actor) {
		start := a.startPods()
		for i, d := range restartTimes {
			ended := a.crashes(start+d, 2*s, i+1)
			if i >= 2 {
				a.reads(start+d, awaiters.Progressing)
				a.reads(ended, awaiters.Failed)
			}
			if i == 2 {
				a.reason, a.from, a.takes, a.curable = await.ErrFailed, ended, 15*s+longestRetry, true
			}
		}
	}},
	// Its turn is when the database is ready, so only databaseAndItsUser draws it.
	{name: needsDatabase, needs: func(plot) bool { return false }, tell: func(a *actor) {
		start := a.startPods()
		for i, d := range restartTimes {
			if start+d > a.turn() {
				a.runsWell(start+d, i)
				return
			}
			a.crashes(start+d, 2*s, i+1)
		}
	}},
	{name: "superseded", tell: func(a *actor) {
		a.startPods()
		a.succeeds(a.at(a.turn(), func() { a.rollout.RemovePods(); a.settled(3) }))
		a.takes = restartedHold
		if a.Hook != onFor {
			a.reason = await.ErrSuperseded
		}
	}},
}, removalStories(func(a *actor) { a.startPods() })...)

// How long a container without a probe must stay ready.
const newHold, restartedHold = 5 * s, 10 * s

// startPods has the controller see the write. It returns the time of the kubelet's first try.
func (a *actor) startPods() time.Duration {
	a.reads(a.observed(), awaiters.Progressing)
	return 5*ms + a.at(a.observed(), func() {
		if a.old != nil {
			a.old.RemovePods()
		}
		a.rollout.All(a.rollout.Starting())
		a.rollout.Report(oneUnready)
	})
}

func (a *actor) run(restarts int, ready bool) {
	a.rollout.All(a.rollout.Running(a.now(), restarts, ready))
	if ready {
		a.rollout.Finish()
	}
}

// runsWell starts the run that lasts.
func (a *actor) runsWell(at time.Duration, restarts int) {
	a.at(at, func() { a.run(restarts, true) })
	switch {
	case a.Probed:
		a.succeeds(at)
		return
	case restarts == 0:
		a.takes = newHold
	default:
		a.takes = restartedHold
	}
	// A read goes by timestamps, which are in whole seconds.
	a.from = at + a.takes
	a.reads(a.from-s, awaiters.Progressing, awaiters.Ready)
	a.reads(a.from+s, awaiters.Ready)
}

// crashes schedules the nth run, which without a probe is ready while it lasts. It returns the time of its end.
func (a *actor) crashes(at, lasts time.Duration, nth int) time.Duration {
	a.at(at, func() { a.run(nth-1, !a.Probed) })
	return a.at(at+lasts, func() {
		a.rollout.All(a.rollout.Crashed(a.now(), nth))
		if !a.Probed {
			a.rollout.Report(oneUnready)
		}
	})
}

func (a *actor) failsPull(at, shownFor time.Duration, nth int) {
	a.at(at, func() { a.rollout.FailPull(a.now(), nth) })
	a.at(at+shownFor, func() {
		a.rollout.All(a.rollout.Waiting("ImagePullBackOff", `Back-off pulling image "app:2": not found`))
	})
}
