package modules

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// One different version of a package such as x/sys has all of Kubernetes compiled and analysed once more.
func TestModulesOnTheNewestVersionsAgree(t *testing.T) {
	agreed := map[string]string{}
	for _, module := range []string{"tests", "examples", "bench"} {
		for path, version := range requirements(t, module) {
			if other, ok := agreed[path]; ok {
				assert.Equal(t, other, version, "%s in %s/go.mod: run make tidy", path, module)
			}
			agreed[path] = version
		}
	}
}

// requirements returns the version of each module that one of ours requires, directly or not.
func requirements(t *testing.T, module string) map[string]string {
	t.Helper()
	out, err := exec.Command("go", "mod", "edit", "-json", filepath.Join("../..", module, "go.mod")).Output()
	require.NoError(t, err)
	var file struct {
		Require []struct{ Path, Version string }
	}
	require.NoError(t, json.Unmarshal(out, &file))
	versions := map[string]string{}
	for _, required := range file.Require {
		versions[required.Path] = required.Version
	}
	require.NotEmpty(t, versions)
	return versions
}
