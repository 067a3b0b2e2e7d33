//go:build install

package manual

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// useTheClone is on the page too.
const useTheClone = `
git config --global url."file://$CLONE".insteadOf https://github.com/kubeawait/kubeawait
export GOPRIVATE=github.com/kubeawait
`

// TestInstalling starts from a home with none of our programs, and from a clone of the last commit.
// It compiles each program twice, so only `make test-install` runs it.
func TestInstalling(t *testing.T) {
	var env []string
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} { // the home is new, but Go's caches and settings are not
		value, err := exec.CommandContext(t.Context(), "go", "env", name).Output()
		require.NoError(t, err)
		env = append(env, name+"="+strings.TrimSpace(string(value)))
	}
	s := newShell(t, 35*time.Minute, env...)
	s.mustRun(`export GOBIN="$HOME/go/bin" CLONE="$HOME/clone"
		git init --quiet --bare --initial-branch main "$CLONE"
		git -C "$CHECKOUT" push --quiet "$CLONE" HEAD:refs/heads/main` + useTheClone)
	readPage(t, installPage).play(t, s)
}
