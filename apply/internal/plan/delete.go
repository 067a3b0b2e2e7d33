package plan

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Delete returns the steps that delete the chosen inputs, in the reverse order of writing.
// If an object's live CRD or APIService is in going, to be deleted now or later, the object is
// gone before the rest is touched: it may need the operator or server that came with it.
func Delete(inputs []core.Input, chosen, going []int) []core.Step {
	defined := map[schema.GroupKind]bool{} // with no kind for an APIService
	for _, i := range going {
		if inputs[i].Live != nil {
			kind, ok := definedKind(inputs[i], status.Map(inputs[i].Live.Object, "spec"))
			defined[kind] = defined[kind] || ok
		}
	}
	first, rest := core.Partition(chosen, func(i int) bool {
		kind := inputs[i].Kind()
		return defined[kind] || defined[schema.GroupKind{Group: kind.Group}]
	})
	var steps []core.Step
	for _, phase := range [][]int{first, rest} {
		groups := stages(inputs, phase)
		slices.Reverse(groups)
		var before core.Step
		if len(steps) > 0 {
			before.AfterWaits = first
		}
		steps = chain(steps, groups, before)
	}
	return steps
}
