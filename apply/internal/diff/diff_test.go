package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/secret/secrettest"
)

func parse(t *testing.T, text string) (object map[string]any) {
	require.NoError(t, yaml.Unmarshal([]byte(text), &object))
	return object
}

// hunks returns a diff without the two lines that name its sides.
func hunks(before, after map[string]any, secrets ...string) string {
	text := Unified("it", Side{"a", before}, Side{"b", after}, secret.Named(secrets...).Whole)
	return strings.TrimPrefix(text, "--- it (a)\n+++ it (b)\n")
}

func TestUnified(t *testing.T) {
	const letters = "b: 0, c: 0, d: 0, e: 0, f: 0, g: 0"
	for name, c := range map[string]struct{ before, after, want string }{
		"no change": {"{a: [1, {b: c}]}", "{a: [1, {b: c}]}", ""},
		"creation":  {"null", "{a: [{b: c, d: [[e], {}]}], f: 'no'}", "@@ -0,0 +1,6 @@\n+a:\n+- b: c\n+  d:\n+  - - e\n+  - {}\n+f: \"no\"\n"},
		"removal":   {"{a: null}", "null", "@@ -1,1 +0,0 @@\n-a: null\n"},
		"a type":    {"{a: 1}", "{a: '1'}", "@@ -1,1 +1,1 @@\n-a: 1\n+a: \"1\"\n"},
		"close changes": {
			"{a: 1, " + letters + ", z: 1}", "{a: 2, " + letters + "}",
			"@@ -1,8 +1,7 @@\n-a: 1\n+a: 2\n b: 0\n c: 0\n d: 0\n e: 0\n f: 0\n g: 0\n-z: 1\n",
		},
		"distant changes": {
			"{a: 1, h: 0, " + letters + ", z: 1}", "{a: 2, h: 0, " + letters + "}",
			"@@ -1,4 +1,4 @@\n-a: 1\n+a: 2\n b: 0\n c: 0\n d: 0\n@@ -6,4 +6,3 @@\n f: 0\n g: 0\n h: 0\n-z: 1\n",
		},
		"a line of a file":  {`{a: "x\ny\n"}`, `{a: "x\nz\n"}`, "@@ -1,3 +1,3 @@\n a: |\n   x\n-  y\n+  z\n"},
		"a last line break": {`{a: "x\ny\n"}`, `{a: "x\ny"}`, "@@ -1,3 +1,3 @@\n-a: |\n+a: |-\n   x\n   y\n"},
		"line endings":      {`{a: "x\n"}`, `{a: "x\r\n"}`, "@@ -1,2 +1,2 @@\n a: |\n-  x\n+  x\\r\n"},
		"a hidden change":   {"{a: 'x hunter22'}", "{a: 'x hunter33'}", "@@ -1,1 +1,1 @@\n-a: x [redacted] # before\n+a: x [redacted] # after\n"},
		"a hidden number":   {"null", "{a: [123456]}", "@@ -0,0 +1,2 @@\n+a:\n+- [redacted]\n"},
		"a hidden key":      {"null", "{hunter22: a}", "@@ -0,0 +1,1 @@\n+'[redacted]': a\n"},
		"a hidden line":     {"null", "{pin: abc}", "@@ -0,0 +1,1 @@\n+[redacted]\n"},
		"other people's text": {
			`{a: "::error::x\n1"}`, `{a: "::error::x\n\e[2J\u202e##[group]", "b\nc": "\e"}`,
			"@@ -1,3 +1,4 @@\n a: |-\n   : :error::x\n-  1\n+  \\x1b[2J\\u202e## [group]\n+\"b\\nc\": \"\\e\"\n",
		},
	} {
		assert.Equal(t, c.want, hunks(parse(t, c.before), parse(t, c.after), "hunter22", "hunter33", "123456", "pin: abc"), name)
	}
}

func TestALongLineIsShownWhole(t *testing.T) {
	long := strings.Repeat("some words ", 4000)
	assert.Equal(t, "@@ -1,1 +1,1 @@\n-a: "+long+"[redacted] 1\n+a: "+long+"[redacted] 2\n",
		hunks(map[string]any{"a": long + "hunter22 1"}, map[string]any{"a": long + "hunter22 2"}, "hunter22"))
}

func TestNoFormOfASecretIsShown(t *testing.T) {
	for _, sample := range secrettest.Samples(1, 140) {
		object := map[string]any{"value": sample.Printed, "file": "a\n  " + sample.Printed + "\n", "list": []any{map[string]any{sample.Printed: "a"}}}
		sample.HiddenIn(t, hunks(nil, object, sample.Value))
	}
}

func TestALongFileIsSearchedOnlyAroundItsChanges(t *testing.T) {
	file, searched := strings.Repeat("some words\n", 50_000), 0
	Unified("it", Side{"a", map[string]any{"a": file + file}}, Side{"b", map[string]any{"a": file + "new\n" + file}},
		func(s string) string { searched += len(s); return s })
	assert.Less(t, searched, 3*windowSize)
}

func TestASecretIsFoundAcrossTheEdgeOfAWindow(t *testing.T) {
	file := strings.Repeat(" ", windowSize) + "hunt\ner22\n"
	assert.True(t, strings.HasSuffix(hunks(nil, map[string]any{"a": file}, "hunter22"), " [redacted]\n+  [redacted]\n"))
}

func TestOfSecret(t *testing.T) {
	before := parse(t, "{data: {same: YQ==, changed: Yg==, removed: Yw==}, metadata: {annotations: {team: shop, copy: '{\"a\":1}'}}}")
	after := parse(t, "{data: {same: YQ==, changed: ZA==, added: ''}, metadata: {annotations: {team: shop, copy: '{\"a\":2}'}}, typo: {a: b}, c=d: e}")
	assert.Equal(t, `@@ -1,8 +1,10 @@
+'[redacted]': '[redacted]'
 data:
-  changed: '[redacted]' # before
-  removed: '[redacted]'
+  added: '[redacted]'
+  changed: '[redacted]' # after
   same: '[redacted]'
 metadata:
   annotations:
-    copy: '[redacted]' # before
+    copy: '[redacted]' # after
     team: shop
+typo: '[redacted]'
`, hunks(OfSecret(before), OfSecret(after), "changed"))
	assert.Equal(t, "Yg==", before["data"].(map[string]any)["changed"], "the Secret itself is not modified")
}

func TestTheLinesAreYAMLOfTheObject(t *testing.T) {
	words := rapid.StringOfN(rapid.RuneFrom([]rune("ay1 \n-'\"{|é")), 0, 6, -1)
	var value func(depth int) *rapid.Generator[any]
	value = func(depth int) *rapid.Generator[any] {
		if depth == 0 {
			return rapid.OneOf(words.AsAny(), rapid.Bool().AsAny())
		}
		return rapid.OneOf(value(0), rapid.SliceOfN(value(depth-1), 0, 3).AsAny(), rapid.MapOfN(words, value(depth-1), 0, 3).AsAny())
	}
	rapid.Check(t, func(t *rapid.T) {
		object := map[string]any{"a": value(3).Draw(t, "value")}
		text := strings.Join(newRenderer(func(s string) string { return s }).render(linesOf(object, identities{})), "\n") + "\n"
		read, err := yaml.YAMLToJSON([]byte(text))
		require.NoError(t, err, text)
		require.JSONEq(t, asJSON(object), string(read), text)
	})
}

func TestTheChangesTurnOneSideIntoTheOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		length := rapid.SampledFrom([]int{0, 3 * maxEdits}).Draw(t, "length")
		lines := rapid.SliceOfN(rapid.IntRange(1, rapid.SampledFrom([]int{2, 1000}).Draw(t, "distinct")), length, length+20)
		old, next := lines.Draw(t, "old"), lines.Draw(t, "next")
		patched := slices.Clone(old)
		for _, c := range slices.Backward(changesBetween(old, next)) {
			patched = slices.Replace(patched, c.old.start, c.old.end, next[c.next.start:c.next.end]...)
		}
		require.True(t, slices.Equal(next, patched))
	})
}

func TestOnlyWhatIsShownOfALargeObjectIsSearched(t *testing.T) {
	before, after := map[string]any{}, map[string]any{}
	for i := range 10_000 {
		key := fmt.Sprintf("%05d", i)
		before[key], after[key] = map[string]any{"type": "string"}, map[string]any{"type": "string"}
		if i%50 == 0 { // more than maxEdits in all
			after[key] = map[string]any{"type": "integer"}
		}
	}
	searches := 0
	text := Unified("it", Side{"a", before}, Side{"b", after}, func(s string) string { searches++; return s })
	assert.Equal(t, 200, strings.Count(text, "\n-  type: string\n+  type: integer\n "))
	assert.Less(t, searches, 3000)
}
