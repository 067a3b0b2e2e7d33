package manifest_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/manifest"
)

func named(name string) string { return strings.Replace(head, "site", name, 1) }

func names(objects []manifest.Object) string {
	var all []string
	for _, object := range objects {
		all = append(all, object.GetName()+object.GetGenerateName())
	}
	return strings.Join(all, " ")
}

func TestLoad(t *testing.T) {
	t.Chdir(t.TempDir())
	files := fstest.MapFS{}
	for path, text := range map[string]string{
		"app/b.YML": named("b"), "app/a.yaml": named("a"), "app/c.json": cleanJSON, "app/sub.yaml/d.yml": named("d"), "plain": named("plain"),
		"app/README.md": "\t{", "app/a.yaml.bak": "\t{", "app/.gitlab-ci.yml": "\t{", "app/.github/ci.yml": "\t{", "docs/a.txt": "",
	} {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	require.NoError(t, os.CopyFS(".", files))
	require.NoError(t, os.Symlink(".", filepath.Join("app", "loop")))

	objects, err := manifest.Load([]string{"app", "-", "plain"}, manifest.Options{Stdin: strings.NewReader(named("piped"))})
	require.NoError(t, err)
	assert.Equal(t, "a b site piped plain", names(objects))

	objects, err = manifest.Load([]string{"app"}, manifest.Options{Recursive: true})
	require.NoError(t, err)
	assert.Equal(t, "a b site d", names(objects))

	objects, err = manifest.Load([]string{"app", "absent.yaml"}, manifest.Options{})
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.Empty(t, objects)

	require.NoError(t, os.Symlink("nowhere", filepath.Join("app", "broken.yaml")))
	require.NoError(t, os.Truncate("plain", manifest.MaxBytes+1))
	for path, says := range map[string]string{
		"app": "broken.yaml: no such file", "docs": "docs: no .yaml, .yml or .json file", "plain": "limit of 128 MiB", "https://example.invalid/a": "not fetched",
	} {
		_, err := manifest.Load([]string{path}, manifest.Options{})
		assert.ErrorContains(t, err, says)
	}
}

func TestOnlyAFileThatIsWhollyAnotherToolsIsPassedOver(t *testing.T) {
	const values = "replicas: 3\n"
	for _, c := range []struct{ file, text, says string }{
		{"values.yaml", values + "---\n" + values, ""},
		{"package.json", `{"name": "shop"}`, ""},
		{"mixed.yaml", values + "---\n" + named("b"), "mixed.yaml:1: the object has no kind"},
		{"partial.yaml", "metadata: {name: b}\n", "partial.yaml:1: the object has no kind"},
		{"kustomization.yaml", "resources: [a.yaml]\n", "input for kustomize"},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Chdir(t.TempDir())
			require.NoError(t, os.CopyFS(".", fstest.MapFS{"a.yaml": {Data: []byte(named("a"))}, c.file: {Data: []byte(c.text)}}))
			objects, err := manifest.Load([]string{"."}, manifest.Options{})
			if c.says != "" {
				require.ErrorContains(t, err, c.says)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, "a", names(objects))
			_, err = manifest.Load([]string{".", c.file}, manifest.Options{})
			require.ErrorContains(t, err, "has no kind", "it was asked for by name")
		})
	}
}

func TestLoadNamesEachFileThatGivesNoObject(t *testing.T) {
	t.Chdir(t.TempDir())
	files := fstest.MapFS{"full.yaml": {Data: []byte("---\n# nothing\n---\n" + head)}}
	leftovers := map[string]string{
		"empty.yaml": "", "comment.yaml": "---\n# Source: db.yaml\n", "download.yaml": "404: Not Found", "api.json": `{"message": "Not Found"}`,
		"list.yaml": "apiVersion: v1\nkind: List\nitems: []\n", "array.json": "[]", "marks.yaml": "\ufeff\r\n",
	}
	for name, text := range leftovers {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	require.NoError(t, os.CopyFS(".", files))
	var empty []string
	objects, err := manifest.Load([]string{"."}, manifest.Options{OnEmpty: func(file string) { empty = append(empty, file) }})
	require.NoError(t, err)
	assert.Equal(t, "site", names(objects))
	assert.Equal(t, slices.Sorted(maps.Keys(leftovers)), empty)
}

func TestWritable(t *testing.T) {
	writable := func(documents ...string) (string, error) {
		objects, err := manifest.Writable(mustRead(t, strings.Join(documents, "---\n")), "shop")
		return names(objects), err
	}
	generated := strings.Replace(named("job-"), "name", "generateName", 1)
	kept, err := writable(head, generated, head+"  namespace: shop\n", head+"  namespace: other\n", generated, head)
	require.NoError(t, err)
	assert.Equal(t, "site job- site job-", kept)

	kept, err = writable(head+"  annotations: {helm.sh/hook: pre-delete}\n", head)
	require.NoError(t, err)
	assert.Equal(t, "site site", kept, "an uninstall hook may share a name")

	_, err = writable(head, head+"  namespace: shop\ndata: {a: b}\n")
	require.EqualError(t, err, "site.yaml:6: ConfigMap site is also at site.yaml:1, with different contents")

	_, err = writable(head + "  annotations:\n    empty:\n    kubeawait.io/timeout: 300\n")
	require.EqualError(t, err, "site.yaml:7: metadata.annotations.kubeawait.io/timeout must be a string: put it in quotes")
}

func TestAMalformedIdentityIsReadButNotWritable(t *testing.T) {
	for text, want := range map[string]string{
		named("a/b"):                           "site.yaml:4: metadata.name may not contain '/'",
		strings.Replace(head, "v1", "apps", 1): "site.yaml:1: apiVersion must be like v1 or apps/v1",
	} {
		_, err := manifest.Writable(mustRead(t, text), "shop")
		assert.EqualError(t, err, want)
	}
}

func ExampleRead() {
	_, err := manifest.Read(strings.NewReader("apiVersion: v1\nkind: Pod\nmetadata:\n\tname: web\n"), "pod.yaml")
	fmt.Println(err)
	// Output: pod.yaml:4: a tab in the indentation: YAML needs spaces
}
