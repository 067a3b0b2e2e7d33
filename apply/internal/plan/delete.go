package plan

import (
	"slices"

	"github.com/kubeawait/kubeawait/apply/internal/core"
)

// Removal is what is to be deleted.
type Removal struct {
	Inputs []core.Input
	// Going are the inputs that are deleted now or later.
	Going []int
	// HoldsBeneath marks those whose deletion takes an object along that has a controller's finalizer.
	HoldsBeneath map[int]bool
}

// Teardown is the plan for some objects of a Removal.
type Teardown struct {
	Steps []core.Step
	// Standoffs has an entry for each wave in which a finalizer may be waiting for what would go after it.
	Standoffs []Standoff
}

// Standoff is where the plan cannot tell the order. The Users may be the controller of the finalizers on the Held
// objects, and must then outlast those. More likely the finalizers stay for as long as the Users do.
// So the steps of the Users do not wait for the Held: the caller should, but only briefly.
type Standoff struct{ Held, Users []int }

// Delete returns the plan that deletes the chosen inputs. In order of precedence:
//
//  1. A later wave is gone before an earlier one is touched, and an object before what it depends on.
//  2. An object with a controller's finalizer is gone before anything that could be part of that controller.
//     So is an object whose CRD or APIService is going.
//  3. The requests follow the stages in reverse, without waiting for anything to be gone.
//
// Where annotations are malformed or contradict each other, it ignores as few as it must.
func (r Removal) Delete(chosen []int) (plan Teardown) {
	var before []int // must be gone before the next wave
	for _, wave := range r.waves(chosen) {
		phases, standoff := wave.phases()
		for _, phase := range phases {
			before = plan.add(wave, phase, before, standoff.Held)
		}
		if standoff.Users != nil {
			plan.Standoffs = append(plan.Standoffs, standoff)
		}
	}
	return plan
}

// Before returns those of the chosen inputs that go in an earlier phase than all of the others, which are deleted with them.
func (r Removal) Before(chosen, others []int) (before []int) {
	isOther := setOf(others)
	for _, wave := range r.waves(slices.Concat(chosen, others)) {
		phases, _ := wave.phases()
		for _, phase := range phases {
			objects := slices.Concat(phase.stages...)
			if slices.ContainsFunc(objects, func(i int) bool { return isOther[i] }) {
				return append(before, wave.aheadOf(objects, isOther)...)
			}
			before = append(before, objects...)
		}
	}
	return before
}

// add appends the steps of a phase, which begins once the objects before it are gone. Only the last phase of
// a wave waits for the held ones too. It returns the objects that the next phase has to wait for.
func (d *Teardown) add(w wave, p phase, before, held []int) []int {
	var stillAwaited []int
	if !p.last {
		isHeld := setOf(held)
		stillAwaited, before = core.Partition(before, func(i int) bool { return isHeld[i] })
	}
	next := core.Step{AfterWaits: before}
	if stillAwaited != nil {
		next.After = []int{len(d.Steps) - 1}
	}
	for _, stage := range p.stages {
		free, bound := core.Partition(stage, func(i int) bool { return w.dependents[i] == nil })
		next.Objects = free
		d.Steps = append(d.Steps, next)
		first := len(d.Steps) - 1
		all := core.Step{After: []int{first}}
		for _, i := range bound {
			all.After = append(all.After, len(d.Steps))
			d.Steps = append(d.Steps, core.Step{Objects: []int{i}, After: []int{first}, AfterWaits: w.dependents[i]})
		}
		if bound != nil {
			d.Steps = append(d.Steps, all)
		}
		next = core.Step{After: []int{len(d.Steps) - 1}}
	}
	return slices.Concat(stillAwaited, slices.Concat(p.stages...))
}

// wave is the objects of one wave, and the order that is declared among them.
type wave struct {
	Removal
	// objects has each one ahead of all that it depends on.
	objects []int
	// dependents has, for each object, those that must be gone first. It has no cycle.
	dependents graph
}

// waves returns the waves of the chosen inputs, the last first.
func (r Removal) waves(chosen []int) (waves []wave) {
	orders, numbers := map[int]core.Order{}, map[int]int{}
	for _, i := range chosen {
		orders[i] = orderForDeletion(r.Inputs[i])
		numbers[i] = orders[i].Wave
	}
	// Whatever its own wave, a PVC cannot go before the workloads that use it, nor a volume before its
	// PVC. A Namespace or CRD could, but would take the objects of earlier waves along.
	users, contents := r.users(chosen), r.contents(chosen)
	for _, kind := range []string{claimKind, volumeKind, core.CRD.Kind, core.APIService.Kind, core.Namespace.Kind} {
		for _, i := range chosen {
			if r.is(i, kind) {
				for _, earlier := range slices.Concat(users[i], contents[i]) {
					numbers[i] = min(numbers[i], numbers[earlier])
				}
			}
		}
	}
	groups := ranked(chosen, func(i int) int { return numbers[i] })
	for _, group := range slices.Backward(groups) {
		dependents := graph{}
		dependencies := declared(r.Inputs, group, func(i int) core.Order { return orders[i] })
		for _, i := range group {
			for _, dependency := range dependencies[i] {
				dependents[dependency] = append(dependents[dependency], i)
			}
			// The stages see to this order too, but these objects may go ahead of their stage.
			var implied []int
			switch {
			case r.is(i, claimKind, volumeKind) && dependencies[i] != nil:
				implied = slices.Concat(users[i], users.beyond(i))
			case r.holds(i):
				implied = slices.Clone(contents[i])
			}
			dependents[i] = append(dependents[i], slices.DeleteFunc(implied, func(other int) bool { return numbers[other] != numbers[i] })...)
		}
		objects, acyclic := dependents.sorted(group)
		waves = append(waves, wave{r, objects, acyclic})
	}
	return waves
}

// orderForDeletion takes what the manifest declares or, if that is nothing, what the live object does.
func orderForDeletion(in core.Input) core.Order {
	order, _ := core.OrderOf(in.Manifest)
	if order.Wave == 0 && order.DependsOn == nil {
		order, _ = core.OrderOf(in.Live)
	}
	return order
}

// sorted returns the chosen inputs, each after those that it has an edge to, and the graph without the edges that close a cycle.
func (g graph) sorted(chosen []int) (order []int, acyclic graph) {
	begun, ended, acyclic := map[int]bool{}, map[int]bool{}, graph{}
	var visit func(int)
	visit = func(i int) {
		if begun[i] {
			return
		}
		begun[i] = true
		for _, other := range g[i] {
			visit(other)
			if ended[other] {
				acyclic[i] = append(acyclic[i], other)
			}
		}
		ended[i], order = true, append(order, i)
	}
	for _, i := range chosen {
		visit(i)
	}
	return order, acyclic
}

// beyond returns the inputs that are two edges away.
func (g graph) beyond(i int) (found []int) {
	for _, next := range g[i] {
		found = append(found, g[next]...)
	}
	return found
}

// aheadOf returns those among the objects that must be gone before one of the marked ones, and are not marked themselves.
func (w wave) aheadOf(objects []int, marked map[int]bool) []int {
	ahead := map[int]bool{}
	for _, i := range slices.Backward(w.objects) {
		for _, dependent := range w.dependents[i] {
			ahead[dependent] = ahead[dependent] || ahead[i] || marked[i]
		}
	}
	return slices.DeleteFunc(slices.Clone(objects), func(i int) bool { return marked[i] || !ahead[i] })
}

func setOf(objects []int) map[int]bool {
	set := make(map[int]bool, len(objects))
	for _, i := range objects {
		set[i] = true
	}
	return set
}
