// Package plan decides in which order objects are written and deleted. It does no I/O,
// and its cost is about linear in the number of objects.
package plan

import (
	"slices"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/hooks"
)

// Events says which hooks run before the other objects are written, and which after they are ready.
type Events struct{ Pre, Post []hooks.Event }

// Plan is the order of one apply. Its fields come one after another, and hold indexes of inputs.
type Plan struct {
	// First has the new Namespaces and CRDs if there are hooks before the rest, which may need them.
	First []core.Step
	// Pre and Post run one at a time. They have the hooks, each after the outside objects that it depends on.
	Pre   []int
	Steps []core.Step
	Post  []int

	turns map[int]Turn
}

// Turn is an input's place in a Plan. For a hook that runs twice, it is the first.
type Turn struct {
	// Late says that something is awaited before it, so that the cluster may have changed since the run began.
	Late bool
	// Awaited says that another input is declared to wait until it is ready.
	Awaited bool
	// Wave is the number of its wave, if there are several.
	Wave *int

	// phase, round and stage order the turns. A round is a wave or, among hooks, a place.
	phase, round, stage int
	// dependsOn are the inputs of the same round that it waits for.
	dependsOn []int
}

// The phases of a Plan.
const (
	firstPhase = iota
	prePhase
	mainPhase
	postPhase
)

// Apply plans the writes of the chosen inputs. Among them, each hook must run at one of the events. It is
// an error if the declared order cannot be kept.
func Apply(inputs []core.Input, chosen []int, events Events) (Plan, error) {
	p := Plan{turns: make(map[int]Turn, len(chosen))}
	outside, written := core.Partition(chosen, func(i int) bool { return inputs[i].Outside })
	allHooks, ordinary := core.Partition(written, func(i int) bool { return inputs[i].Hook.IsHook() })
	pre, post := Hooks(inputs, allHooks, events.Pre...), Hooks(inputs, allHooks, events.Post...)

	first, main := core.Partition(ordinary, func(i int) bool {
		in := inputs[i]
		return pre != nil && stage(in) == foundations && in.Live == nil && in.Order.DependsOn == nil
	})
	p.First = chain(nil, stages(inputs, first), core.Step{})
	for _, i := range first {
		p.turns[i] = Turn{phase: firstPhase}
	}
	places := index(inputs, slices.Concat(ordinary, pre, post, outside))
	var err error
	p.Pre, err = p.placeHooks(inputs, pre, places, prePhase)
	if err == nil {
		p.Steps, err = p.placeWaves(inputs, main, places)
	}
	if err == nil {
		p.Post, err = p.placeHooks(inputs, post, places, postPhase)
	}
	return p, err
}

// JoinUnchanged returns a plan in which neighbouring stages are written at once if all their inputs are marked as unchanged.
// A write that may change something keeps its place among all others. That is any write after a wait, since the marks are old by then.
func (p Plan) JoinUnchanged(unchanged []bool) Plan {
	isIdle := func(step core.Step) bool {
		return step.Objects != nil && !slices.ContainsFunc(step.Objects, func(i int) bool { return !unchanged[i] || p.turns[i].Late })
	}
	planned, joined := p.Steps, 0
	p.Steps = slices.Clone(planned)
	for s, step := range planned {
		if s == 0 || !slices.Equal(step.After, []int{s - 1}) || !isIdle(step) || !isIdle(planned[s-1]) {
			joined = s
			continue
		}
		// The emptied step stays, for those that follow it.
		p.Steps[joined].Objects, p.Steps[s].Objects = slices.Concat(p.Steps[joined].Objects, step.Objects), nil
	}
	return p
}

// Turn returns the place of a chosen input.
func (p Plan) Turn(i int) Turn { return p.turns[i] }

// Waits reports whether any write follows a wait.
func (p Plan) Waits() bool {
	for _, turn := range p.turns {
		if turn.Late {
			return true
		}
	}
	return false
}

func (p Plan) markAwaited(i int) {
	turn := p.turns[i]
	turn.Awaited = true
	p.turns[i] = turn
}

// comesTooLate is the error for a dependency that cannot be ready before the object's turn.
func comesTooLate(in, dependency core.Input, why string) error {
	return core.Invalid(in.Ref, "it depends on %s, which %s: that is a cycle", dependency.Ref, why)
}
