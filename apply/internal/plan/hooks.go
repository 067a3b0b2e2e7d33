package plan

import (
	"cmp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Hooks returns those of the chosen inputs that run at one of the events, in Helm's order: by weight, name and kind.
func Hooks(inputs []core.Input, chosen []int, events ...hooks.Event) []int {
	running, _ := core.Partition(chosen, func(i int) bool { return inputs[i].Hook.RunsAt(events...) })
	weight := func(in core.Input) int {
		if in.Hook.Weight != nil {
			return *in.Hook.Weight
		}
		return in.Order.Wave
	}
	slices.SortStableFunc(running, func(i, j int) int {
		a, b := inputs[i], inputs[j]
		return cmp.Or(cmp.Compare(weight(a), weight(b)), cmp.Compare(a.Ref.Name, b.Ref.Name), cmp.Compare(stage(a), stage(b)))
	})
	return running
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

// Deletion is the order of a deletion by manifests. Its fields come one after another, and hold indexes of inputs.
type Deletion struct {
	Pre, Main, Post []int
	// Last has the Namespaces and CRDs that the hooks in Post need.
	Last []int
	// Needless has the hooks that do not run, since an earlier deletion has got past them.
	Needless []int
}

// DeleteWithHooks sorts the inputs, which have been read, into the hooks to run and the objects to delete. With
// noHooks, the hooks are deleted like the rest.
func DeleteWithHooks(inputs []core.Input, noHooks bool) (d Deletion) {
	deleteHooks, others := core.Partition(core.Active(inputs), func(i int) bool {
		return !noHooks && inputs[i].Hook.RunsAt(hooks.PreDelete, hooks.PostDelete)
	})
	exists := func(i int) bool { return inputs[i].Live != nil }
	untouched := func(i int) bool { return exists(i) && inputs[i].Live.GetDeletionTimestamp() == nil }
	post := Hooks(inputs, deleteHooks, hooks.PostDelete)
	// A hook that exists without having succeeded is left from a deletion that failed or was killed.
	unfinished := func(i int) bool {
		return exists(i) && (inputs[i].Hook.DeleteOnSuccess || inputs[i].RunsToAnEnd() && !succeeded(inputs[i].Live))
	}
	places, needed := index(inputs, others), map[int]bool{}
	// No hook can be written into a Namespace that is going, so the hooks came before that.
	writable := func(i int) bool {
		return !slices.ContainsFunc(containersOf(inputs[i], places), func(container int) bool { return !untouched(container) })
	}
	// Namespaces and CRDs may be all that an earlier deletion has left, without the service account that a hook needs.
	containers, contents := core.Partition(others, func(i int) bool { return stage(inputs[i]) == foundations })
	if others == nil || slices.ContainsFunc(contents, untouched) || contents == nil && slices.ContainsFunc(containers, untouched) {
		d.Pre, _ = core.Partition(Hooks(inputs, deleteHooks, hooks.PreDelete), writable)
	}
	if others == nil || slices.ContainsFunc(others, exists) || slices.ContainsFunc(post, unfinished) {
		d.Post, _ = core.Partition(post, writable)
	}
	for _, i := range d.Post {
		for _, container := range containersOf(inputs[i], places) {
			needed[container] = true
		}
	}
	d.Last, d.Main = core.Partition(others, func(i int) bool { return needed[i] })
	running := sets.New(slices.Concat(d.Pre, d.Post)...)
	_, d.Needless = core.Partition(deleteHooks, running.Has)
	return d
}

func succeeded(jobOrPod *unstructured.Unstructured) bool {
	complete, _ := status.Conditions(jobOrPod).Find(string(batchv1.JobComplete))
	return complete.True() || status.Field(jobOrPod.Object, "status", "phase") == string(corev1.PodSucceeded)
}
