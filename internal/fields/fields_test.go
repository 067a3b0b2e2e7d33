package fields

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func parse(t *testing.T, text string) (object map[string]any) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &object))
	return object
}

func TestDiff(t *testing.T) {
	for name, c := range map[string]struct {
		a, b  string
		paths []string
	}{
		"equal":           {`{a: {b: [1, x]}}`, `{a: {b: [1, x]}}`, nil},
		"in a list":       {`{a: [{i: 1}, {i: 2}]}`, `{a: [{i: 1}, {i: 3}]}`, []string{"a[1].i"}},
		"a longer list":   {`{a: [1]}`, `{a: [1, 2]}`, []string{"a"}},
		"a new map":       {`{}`, `{data: {b: 1, a.io/c: 2}}`, []string{`data["a.io/c"]`, "data.b"}},
		"a new empty map": {`{}`, `{emptyDir: {}}`, []string{"emptyDir"}},
		"another type":    {`{a: {b: 1}, c: "1"}`, `{a: x, c: 1}`, []string{"a", "c"}},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.paths, Diff(parse(t, c.a), parse(t, c.b)))
			assert.Equal(t, c.paths, Diff(parse(t, c.b), parse(t, c.a)))
		})
	}
}

func TestNumbersAreEqualWhateverTheirType(t *testing.T) {
	assert.True(t, Equal(int64(3_000_000), float64(3e6)))
	assert.False(t, Equal(int64(3), 3.5))
	assert.False(t, Equal(int64(1<<53+1), int64(1<<53)))
}

func TestProject(t *testing.T) {
	for name, c := range map[string]struct{ manifest, wanted, live, projected string }{
		"keeps the spelling and gains no default": {
			`{cpu: 1000m, image: a}`, `{cpu: "1", image: a, dns: x}`, `{cpu: "1", image: b, dns: x}`, `{cpu: 1000m, image: b}`},
		"drops what was removed": {
			`{data: {a: 1, b: 2}}`, `{data: {a: 1, b: 2}}`, `{data: {a: 1}}`, `{data: {a: 1}}`},
		"gains what applying would remove": {
			`{selector: {a: 1}}`, `{selector: {a: 1}}`, `{selector: {a: 1, b: 2}}`, `{selector: {a: 1, b: 2}}`},
		"leaves out a sidecar": {
			`{c: [{name: app, image: a}]}`, `{c: [{name: proxy}, {name: app, image: a, pull: x}]}`,
			`{c: [{name: proxy}, {name: app, image: b, pull: x}]}`, `{c: [{name: app, image: b}]}`},
		"matches unnamed elements by place": {
			`{p: [{port: 80}]}`, `{p: [{port: 80, proto: TCP}]}`, `{p: [{port: 81, proto: TCP}]}`, `{p: [{port: 81}]}`},
		"takes a list of another length whole": {
			`{args: [a]}`, `{args: [a]}`, `{args: [a, b]}`, `{args: [a, b]}`},
		"shows a changed default that applying would undo": {
			`{p: [{port: 80}]}`, `{p: [{port: 80, proto: TCP}]}`, `{p: [{port: 80, proto: UDP}]}`, `{p: [{port: 80, proto: UDP}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			manifest := parse(t, c.manifest)
			assert.Equal(t, parse(t, c.projected), Project(manifest, parse(t, c.wanted), parse(t, c.live)))
			assert.Equal(t, parse(t, c.manifest), manifest)
		})
	}
}

func TestOverlay(t *testing.T) {
	got := Overlay(parse(t, `{a: [{x: 2}], b: [1], c: null}`), parse(t, `{a: [{x: 1, z: 1}], b: [1, 2], d: 1}`))
	assert.Equal(t, parse(t, `{a: [{x: 2, z: 1}], b: [1], d: 1}`), got)
}
