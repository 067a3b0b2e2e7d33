package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// files maps a path in a repository to its contents.
type files map[string]string

const (
	released  = "package lib\ntype Options struct{ Limit int }\nfunc Wait(Options) {}\n"
	changelog = "# Changelog\n\n## 1.0.0\n\n- An old step.\n"
)

// write changes a repository, and returns its API.
func write(t *testing.T, root string, changes files) api {
	t.Helper()
	for file, text := range changes {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, file)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, file), []byte(text), 0o644))
	}
	current, err := load(root, []string{"."})
	require.NoError(t, err)
	return current
}

// newRepository has just made the release 1.0.0.
func newRepository(t *testing.T) string {
	root := t.TempDir()
	current := write(t, root, files{
		"go.mod":                    "module example.com/m\ngo 1.25\n",
		"lib/lib.go":                released,
		"internal/hidden/hidden.go": "package hidden\nfunc Help() {}",
		"CHANGELOG.md":              changelog,
		listingFile:                 "",
	})
	require.NoError(t, writeListing(root, current))
	require.NoError(t, freeze(root, "1.0.0", current))
	return root
}

func TestOnlyAListedAndExplainedBreakPasses(t *testing.T) {
	const (
		list      = "api/1.0.0/breaks.txt"
		noWait    = "package lib\ntype Options struct{ Limit int }"
		listed    = breaksHeader + "lib: Wait: removed\n\tCall Read\n\tin its place."
		explained = "# Changelog\n\n## 1.1.0\n\n- Call Read in\n  its place.\n- More.\n\n## 1.0.0\n"
	)
	for name, test := range map[string]struct {
		changes files
		want    string
	}{
		"unchanged":         {},
		"added function":    {changes: files{"lib/lib.go": released + "func Read() {}"}},
		"added package":     {changes: files{"more/more.go": "package more"}},
		"changed internals": {changes: files{"internal/hidden/hidden.go": "package hidden"}},
		"changed function":  {files{"lib/lib.go": noWait + "\nfunc Wait(int) {}"}, "lib: Wait: changed"},
		"removed function":  {files{"lib/lib.go": noWait}, "list it in api/1.0.0/breaks.txt:\nlib: Wait: removed"},
		"removed package":   {files{"lib/lib.go": "package main\nfunc main() {}"}, "lib: package removed"},

		"listed and explained": {changes: files{"lib/lib.go": noWait, list: listed, "CHANGELOG.md": explained}},
		"a shared step":        {changes: files{"lib/lib.go": "package lib", list: "lib: Options: removed\nlib: Wait: removed\n  More.\n", "CHANGELOG.md": explained}},
		"only explained":       {files{"lib/lib.go": noWait, "CHANGELOG.md": explained}, "lib: Wait: removed"},
		"only listed":          {files{"lib/lib.go": noWait, list: listed}, "lacks this upgrade step"},
		"one of two listed":    {files{"lib/lib.go": "package lib", list: listed, "CHANGELOG.md": explained}, "lib: Options: removed"},
		"no step":              {files{"lib/lib.go": noWait, list: "lib: Wait: removed\n"}, "gives no upgrade step"},
		"part of a step":       {files{"lib/lib.go": noWait, list: "lib: Wait: removed\n\tCall", "CHANGELOG.md": explained}, "lacks this upgrade step"},
		"an older step":        {files{"lib/lib.go": noWait, list: "lib: Wait: removed\n\tAn old step."}, "lacks this upgrade step"},
		"listed but no break":  {files{list: listed, "CHANGELOG.md": explained}, "this is no break"},
		"no heading":           {files{"CHANGELOG.md": "# Changelog\n"}, `lacks the heading "## 1.0.0"`},
		"an empty release":     {files{"api/0.9.0/breaks.txt": ""}, "holds no package"},
	} {
		t.Run(name, func(t *testing.T) {
			root := newRepository(t)
			current := write(t, root, test.changes)
			require.NoError(t, writeListing(root, current)) // which must excuse nothing
			if err := checkReleases(root, current); test.want == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, test.want)
			}
		})
	}
}

func TestATypeMayMoveBehindAnAlias(t *testing.T) {
	const hidden = "internal/hidden/hidden.go"
	root := newRepository(t)
	current := write(t, root, files{
		hidden:       "package hidden\ntype Options struct{ Limit int }",
		"lib/lib.go": "package lib\nimport \"example.com/m/internal/hidden\"\ntype Options = hidden.Options\nfunc Wait(Options) {}",
	})
	require.NoError(t, checkListing(root, current))
	require.NoError(t, checkReleases(root, current))

	require.NoError(t, freeze(root, "1.1.0", current))
	current = write(t, root, files{hidden: "package hidden\ntype Options struct{}"})
	for _, release := range []string{"1.0.0", "1.1.0"} {
		found, err := breaksSince(filepath.Join(root, "api", release), current)
		require.NoError(t, err)
		require.Equal(t, []string{"lib: Options.Limit: removed"}, found)
	}
}

func TestAReleaseIsFrozen(t *testing.T) {
	root := newRepository(t)
	require.ErrorIs(t, freeze(root, "1.0.0", api{}), fs.ErrExist)

	data, err := os.ReadFile(filepath.Join(root, "api/1.0.0/lib.export"))
	require.NoError(t, err)
	require.NotContains(t, string(data), root)

	require.NoError(t, os.RemoveAll(filepath.Join(root, "api/1.0.0")))
	require.ErrorContains(t, checkReleases(root, api{}), "holds no release")
}

func TestTheListingMustBeCurrent(t *testing.T) {
	root := newRepository(t)
	require.NoError(t, checkListing(root, write(t, root, files{"lib/lib.go": released + "func private() {}"})))

	current := write(t, root, files{"lib/lib.go": released + "func Read() {}"})
	require.ErrorContains(t, checkListing(root, current), "run make api")
	require.NoError(t, writeListing(root, current))
	require.NoError(t, checkListing(root, current))
}

func TestListing(t *testing.T) {
	current := write(t, newRepository(t), files{
		"internal/hidden/hidden.go": "package hidden\ntype Item struct{ Name string }\nfunc (Item) Done() bool { return true }",
		"meta/v1/v1.go":             "package v1\ntype Time int",
		"lib/lib.go": `package lib
			import ("example.com/m/internal/hidden"; "example.com/m/meta/v1")
			type State string
			const Ready State = "ready"
			var ErrGone error
			type Item = hidden.Item
			type Time = v1.Time
			type shared struct{ Promoted int }
			type Client struct { *shared; v1.Time; Limit int "json"; private int }
			func (*Client) Close() {}
			func (Client) private2() {}
			type Rule interface { Judge(at v1.Time) State; sealed() }
			type Number interface{ ~int | ~uint }
			type Set[T comparable] map[T]bool
			func Typed[T any](values ...T) {}`,
	})
	require.Equal(t, "# The public Go API. Written by `make api`; do not edit.\n"+`
lib package lib
lib.Client type struct
lib.Client.Close pointer method()
lib.Client.Limit field int json
lib.Client.Promoted field int
lib.Client.Time embedded metav1.Time
lib.ErrGone var error
lib.Item type struct
lib.Item.Done method() bool
lib.Item.Name field string
lib.Number type interface{~int | ~uint}
lib.Ready const State = "ready"
lib.Rule type interface, with unexported methods
lib.Rule.Judge method(at metav1.Time) State
lib.Set type[T comparable] map[T]bool
lib.State type string
lib.Time type = metav1.Time
lib.Typed func[T any](values ...T)

meta/v1 package v1
meta/v1.Time type int
`, listing(current))
}
