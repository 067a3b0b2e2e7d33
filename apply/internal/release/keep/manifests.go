package keep

import (
	"cmp"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// AmongManifests returns a Reason for each input of a deletion by manifests. All the inputs must exist. One stays if its manifest
// or its live object has a keep mark, or if another input that stays needs it or would be deleted with it.
// The manifest's own kubeawait.io/keep overrides the live object's marks.
func AmongManifests(inputs []core.Input) []Reason {
	marks, candidates := map[core.Key]string{}, make([]Object, len(inputs))
	for i, in := range inputs {
		manifest := Describe(in.Manifest)
		candidates[i] = Describe(in.Live)
		mark, key := manifest.keepMark(false), candidates[i].key()
		if manifest.annotations[settings.KeepKey] == "" {
			mark = cmp.Or(mark, candidates[i].keepMark(false))
		}
		marks[key] = cmp.Or(marks[key], mark) // a hook may have the name of another input
	}
	return Removal{given: marks}.Reasons(candidates)
}
