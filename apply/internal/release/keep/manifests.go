package keep

import (
	"cmp"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// AmongManifests returns a Reason for each input of a deletion by manifests. All the inputs must exist. One stays if its manifest
// or its live object has a keep mark, if it is a hook that holds data, or if another input that stays needs it or would be deleted with it.
// kubeawait.io/keep overrides all other marks, and the manifest's overrides the live object's.
func AmongManifests(inputs []core.Input) []Reason {
	own, candidates := map[core.Key]Reason{}, make([]Object, len(inputs))
	for i, in := range inputs {
		manifest, live := Describe(in.Manifest), Describe(in.Live)
		var reason Reason
		switch {
		case manifest.annotations[settings.KeepKey] != "":
			reason = becauseOfMark(manifest.keepMark(false))
		case live.annotations[settings.KeepKey] != "":
			reason = becauseOfMark(live.keepMark(false))
		default:
			reason = cmp.Or(becauseOfMark(cmp.Or(manifest.keepMark(false), live.keepMark(false))), holdsData(&scene{}, &manifest))
		}
		candidates[i], own[live.key()] = live, cmp.Or(own[live.key()], reason) // a hook may have the name of another input
	}
	return Removal{given: own}.Reasons(candidates)
}
