package plan

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/apply/internal/core"
)

// placeWaves gives the ordinary inputs their turns, and the outside objects that they depend on, and returns the steps.
func (p Plan) placeWaves(inputs []core.Input, main []int, places map[core.Key]int) (steps []core.Step, _ error) {
	waveOf := wavesOf(inputs, main, places)
	needs, all := graph{}, slices.Clone(main)
	for _, i := range main {
		for _, key := range inputs[i].Order.DependsOn {
			dependency, known := places[key]
			if _, placed := p.turns[dependency]; known && placed {
				p.markAwaited(dependency)
			} else if known {
				needs[i] = append(needs[i], dependency)
			}
		}
	}
	for _, wave := range ranked(main, func(i int) int { return waveOf[i] }) {
		for _, i := range wave {
			for _, dependency := range needs[i] {
				in := inputs[dependency]
				switch other, hasWave := waveOf[dependency]; {
				case !hasWave && in.Outside:
					waveOf[dependency], all = waveOf[i], append(all, dependency)
				case !hasWave:
					return nil, comesTooLate(inputs[i], in, "is a hook that runs once all else is ready")
				case other > waveOf[i]:
					return nil, comesTooLate(inputs[i], in, fmt.Sprintf("is in the later wave %d", other))
				}
			}
			needs[i] = slices.DeleteFunc(needs[i], func(dependency int) bool { return waveOf[dependency] < waveOf[i] })
		}
	}
	// What is written late must still come before its contents.
	for _, i := range main {
		for _, container := range containersOf(inputs[i], places) {
			if len(needs[container]) > 0 && waveOf[container] == waveOf[i] {
				needs[i] = append(needs[i], container)
			}
		}
		slices.Sort(needs[i])
		needs[i] = slices.Compact(needs[i])
	}
	if cycle := needs.cycle(main); cycle != nil {
		return nil, cycleError(inputs, cycle)
	}

	waves := ranked(all, func(i int) int { return waveOf[i] })
	for n, wave := range waves {
		var number *int
		if len(waves) > 1 {
			number = ptr.To(waveOf[wave[0]])
		}
		for _, i := range wave {
			late := n > 0 || p.Pre != nil || len(needs[i]) > 0
			p.turns[i] = Turn{Late: late, Awaited: n < len(waves)-1, Wave: number, phase: mainPhase, round: n, stage: stage(inputs[i]), dependsOn: needs[i]}
		}
		var start core.Step
		if n > 0 {
			start.After, steps = []int{len(steps)}, append(steps, core.Step{AfterWaits: waves[n-1]})
		}
		steps = appendWave(steps, inputs, wave, needs, start)
	}
	for _, dependencies := range needs {
		for _, dependency := range dependencies {
			p.markAwaited(dependency)
		}
	}
	return steps, nil
}

// wavesOf returns each input's wave. A Namespace or CRD moves up to the first wave that has an object in it, or of it.
func wavesOf(inputs []core.Input, main []int, places map[core.Key]int) map[int]int {
	waveOf := make(map[int]int, len(main))
	for _, i := range main {
		waveOf[i] = inputs[i].Order.Wave
	}
	for _, i := range main {
		for _, container := range containersOf(inputs[i], places) {
			if wave, ok := waveOf[container]; ok && stage(inputs[container]) == foundations {
				waveOf[container] = min(wave, waveOf[i])
			}
		}
	}
	return waveOf
}

// containersOf returns the inputs without which an object cannot exist: its Namespace, and what provides its kind.
func containersOf(in core.Input, places map[core.Key]int) (containers []int) {
	if namespace, ok := places[core.Key{Kind: core.Namespace.Kind, Name: in.Ref.Namespace}]; ok {
		containers = append(containers, namespace)
	}
	if in.Definer != nil {
		if definer, ok := places[core.KeyOf(in.Definer.WithoutNamespace().Ref)]; ok {
			containers = append(containers, definer)
		}
	}
	return containers
}

// appendWave appends the steps of one wave, which follow what start does. The objects that depend on nothing go
// through the stages, and wait for no others. So do those that depend on the same objects, once these are ready.
func appendWave(steps []core.Step, inputs []core.Input, wave []int, needs graph, start core.Step) []core.Step {
	outside, written := core.Partition(wave, func(i int) bool { return inputs[i].Outside })
	dependent, free := core.Partition(written, func(i int) bool { return len(needs[i]) > 0 })
	if outside != nil {
		steps = chain(steps, [][]int{outside}, start)
	}
	firstFree, freeStages := len(steps), stages(inputs, free)
	steps = chain(steps, freeStages, start)
	for _, group := range core.GroupBy(dependent, func(i int) string { return fmt.Sprint(needs[i]) }) {
		from := len(steps)
		steps = chain(steps, stages(inputs, group), core.Step{After: start.After, AfterWaits: needs[group[0]]})
		for s := from; s < len(steps); s++ {
			own := stage(inputs[steps[s].Objects[0]])
			for n, earlier := range slices.Backward(freeStages) {
				if stage(inputs[earlier[0]]) < own {
					steps[s].After = append(slices.Clip(steps[s].After), firstFree+n)
					break
				}
			}
		}
	}
	return steps
}

func cycleError(inputs []core.Input, cycle []int) error {
	const most = 8
	var names []string
	for _, i := range cycle[1:min(len(cycle), most)] {
		names = append(names, inputs[i].Ref.String())
	}
	if len(cycle) > most {
		names = append(names, "others")
	}
	first := inputs[cycle[0]].Ref
	return core.Invalid(first, "its %s makes a cycle: it needs %s", core.DependsOnKey, strings.Join(append(names, first.String()), ", which needs "))
}
