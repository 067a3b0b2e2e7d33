package lifecycle

import (
	"path/filepath"

	"github.com/kubeawait/kubeawait/await"
)

// UnknownConnection stands for one that a plan does not know yet. It names a context for
// the user to fill in, so that a pasted command does not act on the current one.
var UnknownConnection = await.Connection{Context: "YOUR-CONTEXT"}

// AbsolutePaths returns kubeconfigs' paths for a suggested command. The user's shell
// need not be in the folder in which the host runs its provider.
func AbsolutePaths(paths ...string) (absolute []string) {
	for _, path := range paths {
		if full, err := filepath.Abs(path); err == nil {
			path = full
		}
		absolute = append(absolute, path)
	}
	return absolute
}
