package await_test

import (
	"time"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

// removalStories are those in which someone deletes an object that start has left unready.
func removalStories(start func(*actor)) []story {
	return []story{
		{name: "deleted", tell: func(a *actor) {
			start(a)
			a.reason, a.from = await.ErrGone, a.removes(a.turn())
			if a.Hook == onFor {
				const awaitsSuccessor = 15 * s
				a.from, a.takes = a.from+awaitsSuccessor, awaitsSuccessor
			}
		}},
		{name: "terminating", needs: func(p plot) bool { return p.Kind != "Job" }, tell: func(a *actor) {
			start(a)
			a.reason, a.from = await.ErrGone, a.at(a.turn(), func() {
				a.Edit(a.written, markDeleted(a.now(), "example.com/hold"))
				if isCustom(a.Kind) {
					a.operate(a.written, widgetReady)
				} else {
					a.run(0, true)
				}
			})
			a.reads(a.from, awaiters.Terminating)
			if a.Hook == onFor {
				a.timesOut()
			}
		}},
		{name: "replaced", tell: func(a *actor) {
			start(a)
			a.from = a.at(a.turn(), func() {
				a.Remove(a.written)
				if a.rollout != nil {
					a.rollout.RemovePods()
				}
				a.settled(2)
			})
			a.reads(a.from, awaiters.Gone)
			if a.Hook == onFor {
				a.successor, a.takes = true, restartedHold
			} else {
				a.reason = await.ErrGone
			}
		}},
	}
}

// removes deletes the written object for good.
func (a *actor) removes(at time.Duration) time.Duration {
	a.reads(at, awaiters.Missing)
	// For cannot tell an object that it has never seen from one that is yet to come.
	if a.Hook == onFor && a.history.clearFrom(max(a.Written, a.called()))+a.history.Lag[resourceOf(a.Kind)] >= at {
		a.excused = append(a.excused, await.ErrTimeout)
	}
	return a.at(at, func() { a.Remove(a.written) })
}
