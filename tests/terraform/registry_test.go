package terraform

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// providerFolder holds the registry's pages in docs, and their sources in examples and templates.
const providerFolder = "../../provider/terraform"

func TestRegistryPagesAreCurrent(t *testing.T) {
	t.Parallel()
	scratch := t.TempDir()
	for _, source := range []string{"examples", "templates"} {
		require.NoError(t, os.CopyFS(filepath.Join(scratch, source), os.DirFS(filepath.Join(providerFolder, source))))
	}
	output, err := exec.CommandContext(t.Context(), "../../scripts/registry-docs.sh", plugins, scratch).CombinedOutput()
	require.NoError(t, err, "%s", output)

	fresh, committed := filesUnder(t, filepath.Join(scratch, "docs")), filesUnder(t, filepath.Join(providerFolder, "docs"))
	require.Equal(t, slices.Sorted(maps.Keys(fresh)), slices.Sorted(maps.Keys(committed)), "the pages differ: run `make registry-docs`")
	for page, text := range fresh {
		// Unlike assert.Equal, this does not print both pages in full.
		assert.True(t, text == committed[page], "provider/terraform/docs/%s is out of date: run `make registry-docs`", page)
		assert.True(t, strings.Contains(text, "## Example Usage"), "%s has no example: add one to provider/terraform/examples", page)
	}
}

func TestRegistryExamplesAreValid(t *testing.T) {
	t.Parallel()
	examples := filepath.Join(providerFolder, "examples")
	folders, err := fs.Glob(os.DirFS(examples), "*/kubeawait_*")
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	for _, folder := range append(folders, "provider") {
		t.Run(folder, func(t *testing.T) {
			s := &stack{t: t, dir: t.TempDir(), vars: map[string]any{}}
			s.install("kubeawait/kubeawait", plugins)
			require.NoError(t, os.CopyFS(s.dir, os.DirFS(filepath.Join(examples, folder))))
			if folder != "provider" { // a resource's example relies on the provider's
				require.NoError(t, os.CopyFS(s.dir, os.DirFS(filepath.Join(examples, "provider"))))
			}
			s.start("validate").ends(0)
		})
	}
}

// filesUnder returns the text of every file in a folder and below it, by relative path.
func filesUnder(t *testing.T, folder string) map[string]string {
	t.Helper()
	files, root := map[string]string{}, os.DirFS(folder)
	require.NoError(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, name)
		files[name] = string(data)
		return err
	}))
	return files
}
