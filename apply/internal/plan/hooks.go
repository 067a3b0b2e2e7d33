package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/hooks"
)

// Hooks returns those of the chosen inputs that run at one of the events, in Helm's order: by weight, name and kind.
func Hooks(inputs []core.Input, chosen []int, events ...hooks.Event) []int {
	running, _ := core.Partition(chosen, func(i int) bool { return inputs[i].Hook.RunsAt(events...) })
	weight := func(in core.Input) int {
		switch {
		case in.Hook.Weight != nil:
			return *in.Hook.Weight
		case strings.HasPrefix(in.Hook.Mark, "helm.sh/") && annotations.Get(in.Manifest, core.WaveKey) == "": // Helm ignores Argo CD's wave
			return 0
		}
		return in.Order.Wave
	}
	slices.SortStableFunc(running, func(i, j int) int {
		a, b := inputs[i], inputs[j]
		return cmp.Or(cmp.Compare(weight(a), weight(b)), cmp.Compare(a.Ref.Name, b.Ref.Name), cmp.Compare(stage(a), stage(b)))
	})
	return running
}

// RunsJobFirst reports whether a Job or a Pod is among the hooks that come before the ordinary objects.
func (p Plan) RunsJobFirst(inputs []core.Input) bool {
	return slices.ContainsFunc(p.Pre, func(i int) bool { return inputs[i].RunsToAnEnd() })
}

// placeHooks gives the hooks their turns, and returns them with the outside objects that they are the first to depend on.
func (p Plan) placeHooks(inputs []core.Input, running []int, places map[core.Key]int, phase int) (sequence []int, _ error) {
	place := func(i int) {
		if _, placed := p.turns[i]; !placed {
			p.turns[i] = Turn{Late: phase == postPhase || len(sequence) > 0, phase: phase, round: len(sequence)}
		}
		sequence = append(sequence, i)
	}
	for _, i := range running {
		for _, key := range inputs[i].Order.DependsOn {
			dependency, known := places[key]
			_, placed := p.turns[dependency]
			switch {
			case !known: // a hook that does not run this time
				continue
			case placed:
			case inputs[dependency].Outside:
				place(dependency)
			default:
				return nil, comesTooLate(inputs[i], inputs[dependency], "is written after this hook")
			}
			p.markAwaited(dependency)
		}
		place(i)
	}
	return sequence, nil
}
