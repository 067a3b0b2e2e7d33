package await_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

// truth is what the manuals promise for a story. It is settled before the engine runs.
type truth struct {
	// reason is the right outcome of a wait, and nil is success. It is wrong before from.
	reason error
	from   time.Duration
	// takes is how long a wait may need for it, once nothing is hidden from it.
	takes time.Duration
	// curable says that patience may put the failure off.
	curable bool
	// excused are the outcomes that are right too, since the evidence may be lost.
	excused []error
	// successor says that the success is that of a new object of the same name.
	successor bool
	// readings are in the order of their times. Before the first, the controller has not seen the write.
	readings []reading
}

// reading has the states that a read may find, from that time on.
type reading struct {
	from   time.Duration
	states []awaiters.State
}

func (t *truth) reads(from time.Duration, states ...awaiters.State) {
	t.readings = append(t.readings, reading{from, states})
}

func (t *truth) succeeds(at time.Duration) {
	t.from = at
	t.reads(at, awaiters.Ready)
}

func (t *truth) fails(at time.Duration) {
	t.reason, t.from = await.ErrFailed, at
	t.reads(at, awaiters.Failed)
}

func (a *actor) timesOut() { a.reason, a.from = await.ErrTimeout, a.called()+shortTimeout }

const (
	// shortTimeout is for waits that may run into it, which is costly. It leaves time to see the end of any of their stories.
	shortTimeout = 100 * s
	longTimeout  = 400 * s
	// explaining is how long a failure may take after its verdict.
	explaining = 3 * s
)

func (a *actor) timeout() time.Duration {
	if errors.Is(a.reason, await.ErrTimeout) || slices.Contains(a.excused, await.ErrTimeout) {
		return shortTimeout
	}
	return longTimeout
}

// due is the latest time for the verdict.
func (a *actor) due() time.Duration {
	deadline := a.called() + a.timeout()
	if errors.Is(a.err, await.ErrTimeout) || a.curable && a.history.Patient && len(a.history.Plots) > 1 {
		return deadline
	}
	var lag time.Duration
	for _, l := range a.history.Lag {
		lag = max(lag, l)
	}
	// A wide watch is read only once it seems 4 s behind, and at most once a second.
	const confirming = 5 * s
	return min(deadline, a.history.clearFrom(max(a.from, a.called()))+a.takes+a.awaitsStrays()+2*lag+confirming)
}

// awaitsStrays is how long a custom resource's deletion may wait for the pods of a neighbour's workload that has gone, since they could be its own.
func (a *actor) awaitsStrays() time.Duration {
	isNeighbour := func(p plot) bool { return p.Name != a.Name && p.Namespace == a.Namespace }
	if a.Hook == onDelete && isCustom(a.Kind) && slices.ContainsFunc(a.history.Plots, isNeighbour) {
		return 35 * s
	}
	return 0
}

// mistake returns what is wrong with the engine's answer, or "".
func (a *actor) mistake() string {
	if a.Hook == onRead {
		return a.mistakeOfRead()
	}
	left := a.called() + a.Cancel
	excused := slices.ContainsFunc(a.excused, func(reason error) bool { return errors.Is(a.err, reason) })
	switch verdictAt := a.called() + a.result.Elapsed; {
	case a.Cancel > 0 && a.returned > left:
		return "late return after a cancellation"
	case a.Cancel > 0 && a.returned == left && errors.Is(a.err, context.Canceled):
		return ""
	case a.err == nil && (a.reason != nil || verdictAt < a.from):
		return "false success"
	case a.err == nil && !a.isAboutTheWrite():
		return "success on another version than the written one"
	case a.err != nil && (a.reason == nil && !excused || verdictAt < a.from):
		return "false failure"
	case !errors.Is(a.err, a.reason) && !excused:
		return "wrong reason"
	case errors.Is(a.err, await.ErrTimeout) && a.result.Elapsed != a.timeout():
		return "timeout at another time than the deadline"
	case verdictAt > a.due() || a.returned > verdictAt+explaining:
		return "late verdict"
	}
	return ""
}

func (a *actor) isAboutTheWrite() bool {
	switch got := a.result.Object; {
	case a.Hook == onDelete:
		return a.result.State == awaiters.Gone
	case a.result.State != awaiters.Ready:
		return false
	case a.successor:
		return got.GetUID() != a.written.GetUID() && (a.previous == nil || got.GetUID() != a.previous.GetUID())
	default:
		return got.GetUID() == a.written.GetUID() && got.GetGeneration() >= a.written.GetGeneration()
	}
}

func (a *actor) mistakeOfRead() string {
	states := []awaiters.State{awaiters.Unobserved, awaiters.Progressing}
	for _, r := range a.readings {
		if r.from <= a.called() {
			states = r.states
		}
	}
	switch refused := a.history.refusal(a.called()) != nil; {
	case a.returned > a.called()+explaining:
		return "slow read"
	case refused && errors.Is(a.err, await.ErrUnobservable):
		return ""
	case refused || a.err != nil:
		return "read that is wrong about whether the cluster answers"
	case !slices.Contains(states, a.result.State):
		return fmt.Sprintf("read that is not one of %v", states)
	case (a.result.Err() == nil) != (a.result.State == awaiters.Ready):
		return "read whose error does not match its state"
	}
	return ""
}

// account sets the engine's answer beside the truth.
func (a *actor) account() string {
	return fmt.Sprintf("%s of %s %s (%s) returned %s at %s: %q, error %v\n  the truth is error %v, from %s to %s",
		a.Hook, a.Kind, a.Name, a.Story, a.result.State, a.returned, a.result.Message, a.err, a.reason, a.from, a.due())
}
