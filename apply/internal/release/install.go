package release

import (
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/keep"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/status"
)

// takesOver reports whether a release's first apply finds its application installed already, and so is an upgrade. What
// an uninstall leaves behind is no sign of that, nor is a Secret or the like that the release only adds to.
func takesOver(inputs []core.Input, takeOwnership bool) bool {
	some, all := false, true
	for _, in := range inputs {
		switch {
		case in.Hook.IsHook(), keep.Describe(in.Manifest).OutlastsUninstall():
		case in.Live == nil || in.Live.GetDeletionTimestamp() != nil:
			all = false
		case takeOwnership, annotations.Get(in.Live, "meta.helm.sh/release-name") != "", status.Field(in.Live.Object, "spec", "template") != nil:
			return true
		default:
			some = true
		}
	}
	return some && all
}
