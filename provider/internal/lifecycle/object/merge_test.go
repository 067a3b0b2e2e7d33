package object

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

func parse(t *testing.T, members string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{"+members+"}"), &object.Object))
	return object
}

// applies and edits return entries of the managed fields.
func applies(manager, fields string) string {
	return fmt.Sprintf(`{manager: %s, operation: Apply, apiVersion: v1, fieldsV1: {%s}}`, manager, fields)
}

func edits(manager, fields string) string {
	return strings.Replace(applies(manager, fields), "Apply", "Update", 1)
}

func TestMerge(t *testing.T) {
	const (
		app, sidecar = `'k:{"name":"app"}'`, `'k:{"name":"sidecar"}'`
		a, b         = `"f:a": {}`, `"f:b": {}`
	)
	data := func(fields ...string) string { return `"f:data": {` + strings.Join(fields, ", ") + `}` }
	for name, c := range map[string]struct {
		kind, old, planned, live string
		ours, theirs             string
		ignored                  string
		mayIgnoreAny, retry      bool
		want                     string
	}{
		"an ignored field that they own": {old: `data: {a: 1, b: 1}`, planned: `data: {a: 1, b: 2}`, live: `data: {a: 3, b: 1}`,
			ours: data(b), theirs: data(a), ignored: "[data a]", want: `data: {b: 2}`},
		"an ignored field that we own": {old: `data: {a: 1}`, planned: `data: {a: 1}`, live: `data: {a: 3}`,
			ours: data(a), ignored: "[data a]", want: `data: {a: 3}`},
		"an ignored field that they removed": {old: `data: {a: 1, b: 1}`, planned: `data: {a: 1, b: 2}`, live: `data: {b: 1}`,
			ours: data(b), ignored: "[data a]", want: `data: {b: 2}`},
		"an ignored field that the server does not store": {old: `data: {a: ""}`, planned: `data: {a: ""}`, live: `data: {}`,
			ours: data(a), ignored: "[data a]", want: `data: {a: ""}`},
		"the last key of a map, which they removed": {old: `data: {a: 1}`, planned: `data: {a: 1}`, ignored: "[data a]", want: ``},
		"an ignored field whose map is dropped": {old: `data: {a: 1, b: 1}`, live: `data: {a: 3, b: 1}`,
			ours: data(a, b), ignored: "[data a]", want: `data: {a: 3}`},
		"or emptied": {planned: `data: {}`, live: `data: {a: 3, b: 1}`, ours: data(a, b), ignored: "[data a]", want: `data: {a: 3}`},
		"a Secret's value whose map is dropped": {kind: "Secret", old: `stringData: {a: a}`, live: `data: {a: YQ==, b: YQ==}`,
			ours: data(a, b), ignored: "[stringData a]", want: `data: {a: YQ==}`},
		"a map that is all ignored and theirs": {old: `data: {a: 1}`, planned: `data: {a: 1}`, live: `data: {a: 3}`,
			theirs: data(a), ignored: "[data a]", want: ``},
		"a field that is not ignored": {old: `data: {a: 1}`, planned: `data: {a: 1}`, live: `data: {a: 3}`,
			theirs: data(a), want: `data: {a: 1}`},
		"a field that may be ignored": {old: `data: {a: 1, b: 1}`, planned: `data: {a: 1, b: 2}`, live: `data: {a: 3, b: 1}`,
			ours: data(b), theirs: data(a), mayIgnoreAny: true, want: `data: {b: 2}`},
		"a planned change to their field": {old: `data: {a: 1}`, planned: `data: {a: 2}`, live: `data: {a: 3}`,
			theirs: data(a), mayIgnoreAny: true, want: `data: {a: 2}`},
		"our own spelling": {old: `data: {a: 0.1}`, planned: `data: {a: 0.1}`, live: `data: {a: 100m}`,
			ours: data(a), mayIgnoreAny: true, want: `data: {a: 0.1}`},
		"an imported value": {old: `data: {a: 1}`, planned: `data: {a: 1}`, live: `data: {a: 1}`,
			theirs: data(a), mayIgnoreAny: true, want: `data: {a: 1}`},
		"the revert of an unanswered write": {old: `data: {a: 1, b: 1, c: 1}`, planned: `data: {a: 1, b: 1, c: 1}`, live: `data: {a: 2, c: 3}`,
			ours: data(a), theirs: data(`"f:c": {}`), mayIgnoreAny: true, retry: true, want: `data: {a: 1, b: 1}`},
		"an item that has moved": {
			old: `items: [{name: app, a: 1, b: 1}]`, planned: `items: [{name: app, a: 1, b: 2}]`, live: `items: [{name: sidecar, a: 9}, {name: app, a: 3, b: 1}]`,
			ours: `"f:items": {` + app + `: {".": {}, "f:name": {}, ` + b + `}}`, theirs: `"f:items": {` + app + `: {` + a + `}, ` + sidecar + `: {".": {}}}`,
			ignored: "[items 0 a]", want: `items: [{name: app, b: 2}]`},
		"a port with a default in its key": {
			old: `ports: [{port: 53, a: 1}, {port: 53, protocol: UDP, a: 1}]`, planned: `ports: [{port: 53, a: 1}, {port: 53, protocol: UDP, a: 1}]`,
			live:   `ports: [{port: 53, protocol: TCP, a: 3}, {port: 53, protocol: UDP, a: 1}]`,
			ours:   `"f:ports": {'k:{"port":53,"protocol":"TCP"}': {".": {}}, 'k:{"port":53,"protocol":"UDP"}': {".": {}, ` + a + `}}`,
			theirs: `"f:ports": {'k:{"port":53,"protocol":"TCP"}': {` + a + `}}`, mayIgnoreAny: true,
			want: `ports: [{port: 53}, {port: 53, protocol: UDP, a: 1}]`},
		"a member of a set that they removed": {old: `set: [p, q]`, planned: `set: [p, q]`, live: `set: [q]`,
			ours: `"f:set": {'v:"q"': {}}`, mayIgnoreAny: true, want: `set: [q]`},
		"a whole list that they own": {old: `args: [p]`, planned: `args: [p]`, live: `args: [q, r]`,
			theirs: `"f:args": {}`, mayIgnoreAny: true, retry: true, want: ``},
		"part of a whole list": {old: `args: [p, q]`, planned: `args: [p, r]`, live: `args: [s, q]`,
			theirs: `"f:args": {}`, ignored: "[args 0]", want: `args: [s, r]`},
		"part of a whole map": {old: `data: {a: 1, b: 1}`, planned: `data: {a: 1, b: 2}`, live: `data: {a: 3, b: 1}`,
			theirs: data(), ignored: "[data a]", want: `data: {a: 3, b: 2}`},
		"a Secret's value in plain text": {kind: "Secret", old: `stringData: {a: a, b: a}`, planned: `stringData: {a: a, b: b}`, live: `data: {a: /w==, b: YQ==}`,
			ours: data(a, b), ignored: "[stringData a]", want: `data: {a: /w==, b: Yg==}`},
	} {
		t.Run(name, func(t *testing.T) {
			object := func(metadata, members string) *unstructured.Unstructured {
				return parse(t, `apiVersion: v1, kind: "`+c.kind+`", metadata: {name: web, `+metadata+`}, `+members)
			}
			planned := object("", c.planned)
			got := merge{
				Old: object("", c.old), New: planned, Managers: []string{"us"}, MayIgnoreAny: c.mayIgnoreAny, Retry: c.retry,
				Live:    object(`managedFields: [`+applies("us", c.ours)+`, `+edits("them", c.theirs)+`]`, c.live),
				Ignored: func(path Path) bool { return fmt.Sprint(path) == c.ignored },
			}.Manifest()
			assert.Equal(t, object("", c.want), got)
			assert.Equal(t, object("", c.planned), planned)
		})
	}
}

func TestMergeOfAnotherVersionLeavesNothingOut(t *testing.T) {
	manifest := parse(t, `apiVersion: v2, kind: Widget, metadata: {name: web}, size: 1`)
	live := parse(t, `apiVersion: v2, kind: Widget, size: 1000m, metadata: {name: web, managedFields: [`+applies("us", `"f:oldSize": {}`)+`]}`)
	update := merge{Old: manifest, New: manifest, Live: live, Managers: []string{"us"}, Ignored: func(Path) bool { return false }, MayIgnoreAny: true}
	assert.Equal(t, manifest, update.Manifest())
}
