package plan

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/hooks"
)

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
		return exists(i) && (inputs[i].Hook.DeleteOnSuccess || inputs[i].RunsToAnEnd() && core.OutcomeOf(inputs[i].Live) != core.Succeeded)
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
