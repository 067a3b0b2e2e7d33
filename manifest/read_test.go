package manifest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	kubectl "sigs.k8s.io/yaml"

	"github.com/kubeawait/kubeawait/manifest"
)

const (
	head      = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: site\n"
	clean     = head + "data:\n  city: Zürich\n  motd: |\n    one\n    ---\n"
	cleanJSON = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "site"}, "data": {"city": "Zürich", "motd": "one\n---\n"}}`
)

func read(text string) ([]manifest.Object, error) {
	return manifest.Read(strings.NewReader(text), "site.yaml")
}

func mustRead(t *testing.T, text string) []manifest.Object {
	t.Helper()
	objects, err := read(text)
	require.NoError(t, err)
	return objects
}

func utf16(t *testing.T, order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, bom).NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestSavedFormsReadLikeTheCleanFile(t *testing.T) {
	want := map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "site"},
		"data": map[string]any{"city": "Zürich", "motd": "one\n---\n"},
	}
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	for name, text := range map[string]string{
		"clean":               clean,
		"no final newline":    strings.TrimSuffix(clean, "\n"),
		"CRLF but at the end": strings.TrimSuffix(crlf, "\r\n"),
		"byte-order mark":     "\ufeff" + clean,
		"joined marks":        "\ufeff# one\n\ufeff---\n\ufeff" + clean,
		"CRLF":                "---\r\n" + crlf + "---\r\n",
		"CR":                  strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16 LE":           utf16(t, unicode.LittleEndian, unicode.UseBOM, crlf),
		"UTF-16 BE JSON":      utf16(t, unicode.BigEndian, unicode.UseBOM, cleanJSON),
		"helm template":       "---\n# Source: a.yaml\n\n---\n{}\n---\nnull\n--- # Source: b.yaml\n" + clean + "---\n\t\n",
		"comment on a marker": "---# one\n---#two\n" + clean + "---#\n",
		"harmless repeats":    "kind: ConfigMap\nmetadata: {name: site}\n" + clean + "  city: 'Zürich'\n",
		"directive and end":   "%YAML 1.2\n---\n" + clean + "...\n",
		"merge key":           strings.Replace(clean, "city: Zürich", "<<: &place {city: Zürich}", 1),
		"own key wins":        clean + "  <<: {city: Bern}\n",
		"first merge wins":    strings.Replace(clean, "city: Zürich", "<<: [{city: Zürich}, {city: Bern}]", 1),
		"flow style":          `{apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {city: Zürich, motd: "one\n---\n"}}`,
		"JSON":                cleanJSON,
		"JSON with tabs":      strings.ReplaceAll(cleanJSON, `, "`, ",\n\t\""),
		"JSON escapes":        strings.Replace(cleanJSON, "ü", `\u00fc`, 1),
		"JSON among comments": "# before\n--- " + cleanJSON + " # after\n",
		"JSON trailing comma": strings.Replace(cleanJSON, "}}", "},}", 1),
		"JSON array":          "[" + cleanJSON + "]",
		"List":                `{"apiVersion": "v1", "kind": "List", "metadata": {"resourceVersion": ""}, "items": [` + cleanJSON + `]}`,
		"List in a List":      "kind: List\nitems:\n- kind: List\n  items: null\n- kind: List\n  items:\n  - " + cleanJSON,
		"typed list":          strings.Replace(cleanJSON, `"ConfigMap",`, `"ConfigMapList", "items": [{`, 1) + "]}",
	} {
		t.Run(name, func(t *testing.T) {
			objects := mustRead(t, text)
			require.Len(t, objects, 1)
			assert.Equal(t, want, objects[0].Object)
		})
	}
}

func TestJSONEscapesThatYAMLLacks(t *testing.T) {
	objects := mustRead(t, "# saved\n"+strings.Replace(cleanJSON, "Zürich", `\/\ud83d\ude00`, 1))
	assert.Equal(t, "/😀", objects[0].Object["data"].(map[string]any)["city"])
}

func TestObjectsKeepTheirOrderPlaceAndStatus(t *testing.T) {
	objects := mustRead(t, "# top\n"+head+"  uid: u\nstatus: {phase: Bound}\n---\n"+cleanJSON+"\n"+cleanJSON+cleanJSON+
		"\n---\nkind: List\nitems:\n- "+cleanJSON+"\n- {apiVersion: a/v1, kind: AllowList, metadata: {generateName: x-}, items: [1]}\n")
	var places []string
	for _, object := range objects {
		places = append(places, fmt.Sprintf("%s:%d %s", object.File, object.Line, object.GetKind()))
	}
	assert.Equal(t, []string{"site.yaml:2 ConfigMap", "site.yaml:9 ConfigMap", "site.yaml:10 ConfigMap",
		"site.yaml:10 ConfigMap", "site.yaml:14 ConfigMap", "site.yaml:15 AllowList"}, places)
	assert.EqualValues(t, "u", objects[0].GetUID())
	assert.Equal(t, map[string]any{"phase": "Bound"}, objects[0].Object["status"])
}

func TestAliasesShareNoMemory(t *testing.T) {
	objects := mustRead(t, "- &a "+cleanJSON+"\n- *a\n")
	objects[0].SetName("changed")
	assert.Equal(t, "site", objects[1].GetName())
}

func TestScalarsMeanWhatTheyMeanToKubectl(t *testing.T) {
	for _, scalar := range strings.Split(`yes|No|on|OFF|y|n|yEs|true|"no"|'on'|!!str yes|!!bool yes|!!int "3"|!!float 1|~|null||0644|0o17|0x1F|`+
		`0b11|089|1_000|+1|-0|1.0|1.10|.5|1e3|1e30|1e999|9007199254740993|18446744073709551615|12:30|2026-01-02|2026-01-02T03:04:05Z|`+
		`100m|1.2.3|=|<<|!!binary aGk=|!custom text|{1: a, 1.5: b, on: c, 2026-01-02: d}|[]|{}|Pod {{ $labels.pod }} is down|"{{ .Values.x }}"`, "|") {
		text := head + "value: " + scalar + "\n"
		asJSON, err := kubectl.YAMLToJSON([]byte(text))
		require.NoError(t, err, scalar)
		var want map[string]any
		require.NoError(t, utiljson.Unmarshal(asJSON, &want))
		assert.Equal(t, want, mustRead(t, text)[0].Object, scalar)
		assert.Equal(t, want, mustRead(t, string(asJSON))[0].Object, "%s as JSON", scalar)
	}
}

func TestTemplatesInStringsAreData(t *testing.T) {
	objects := mustRead(t, head+"data:\n  a: |\n    {{- if .Values.x }}\n  image: '{{ .Values.image }}'\n")
	assert.Equal(t, map[string]any{"a": "{{- if .Values.x }}\n", "image": "{{ .Values.image }}"}, objects[0].Object["data"])
}

func TestErrorsGiveFileAndLine(t *testing.T) {
	const template = "an unrendered {{ template }}"
	for name, c := range map[string]struct {
		text string
		line int
		says string
	}{
		"tab":                   {head + "data:\n\tcity: Bern\n", 6, "a tab"},
		"tab after a value":     {head + "data:\n  a: b\n\n\tcity: Bern\n  c: d\n", 8, "a tab"},
		"duplicate key":         {clean + "  city: Bern\n", 10, `duplicate key "city", first on line 16`},
		"missing separator":     {head + strings.Replace(head, "site", "other", 1), 5, `is a "---" missing`},
		"duplicate JSON key":    {"{\"a\": 1,\n\"a\": 2}", 2, `duplicate key "a", first on line 11`},
		"no kind":               {"apiVersion: v1\nmetadata: {name: a}\n", 1, "has no kind"},
		"no kind in a list":     {"[\n" + cleanJSON + ",\n{\"a\": 1}]", 3, "has no kind"},
		"no apiVersion":         {"kind: Pod\n", 1, "the Pod has no apiVersion"},
		"no name":               {"kind: Pod\napiVersion: v1\n", 1, "the Pod has no metadata.name"},
		"number as a name":      {strings.Replace(head, "site", "123", 1), 4, "metadata.name must be a string"},
		"metadata as text":      {"kind: Pod\napiVersion: v1\nmetadata: web\n", 3, "metadata must be a mapping"},
		"List without items":    {"kind: List\nitem: []\n", 1, "needs a list of items"},
		"kustomization":         {"kind: Kustomization\napiVersion: kustomize.config.k8s.io/v1beta1\n", 1, "kubectl kustomize"},
		"prose":                 {"Release installed\n", 1, "not a Kubernetes object"},
		"bad indent":            {head + "data:\n  a: b\n  c:\n    d: e\n   f: g\n  h: i\n", 9, "not valid YAML"},
		"code fence":            {"```yaml\n" + head, 1, "a Markdown code fence"},
		"no-break space":        {"kind:\u00a0Pod\napiVersion: v1\n", 1, "a no-break space"},
		"slash comment":         {"// saved\n" + head, 1, "a // comment"},
		"open quote":            {head + "a: \"b\nc: d\n", 5, "not valid YAML"},
		"unknown alias":         {head + "a: *hunter2\nb: c\n", 5, "quote a value that begins with *"},
		"merge of a scalar":     {head + "<<: 1\n", 5, "<< needs a mapping"},
		"null key":              {head + "~: 1\n", 5, "a key is null"},
		"infinity":              {head + "a: .inf\n", 5, "put it in quotes"},
		"JSON missing comma":    {"{\n\"a\": 1\n\"b\": 2}", 3, "not valid JSON"},
		"JSON cut short":        {cleanJSON + "\n{\n\"a\": [\n", 3, "not valid JSON: unexpected EOF"},
		"Latin-1":               {head + "a: Z\xfcrich\n", 5, "save the file as UTF-8"},
		"UTF-16 without a mark": {utf16(t, unicode.LittleEndian, unicode.IgnoreBOM, head), 1, "save the file as UTF-8"},
		"template as a value":   {head + "replicas: {{ .Values.n }}\n", 5, template},
		"template with a tail":  {head + "a: {{ .Release.Name }}-web\nb: c\n", 5, template},
		"template in a name":    {strings.Replace(head, "site", `"web-{{ .Release.Name }}"`, 1), 4, template},
		"template in an image":  {head + "image: web:{{ .Values.tag }}\n", 5, template},
		"template block":        {head + "{{- if .Values.x }}\na: b\n{{- end }}\n", 5, template},
		"template first":        {"{{ if .Values.x }}\n" + head, 1, template},
		"template include":      {head + "  labels:\n    {{- include \"labels\" . | nindent 4 }}\n", 6, template},
		"template in JSON":      {"{\"a\": 1,\n\"b\": {{ .n }}x}", 2, template},
	} {
		t.Run(name, func(t *testing.T) {
			objects, err := read(clean + "---\n" + c.text)
			assert.Empty(t, objects)
			require.ErrorContains(t, err, c.says)
			assert.ErrorContains(t, err, fmt.Sprintf("site.yaml:%d: ", 10+c.line))
		})
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestLimits(t *testing.T) {
	nested := func(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }
	laughs := head + "l0: &l0 [lol]\n"
	mappings := head + "m0: &m0 {a: b}\n"
	for i := range 19 {
		mappings += fmt.Sprintf("m%d: &m%d {a: *m%d, b: *m%d}\n", i+1, i+1, i, i)
	}
	for i := range 40 {
		laughs += fmt.Sprintf("l%d: &l%d [*l%d, *l%d]\n", i+1, i+1, i, i)
	}
	for name, c := range map[string]struct{ text, says string }{
		"objects":            {strings.Repeat(cleanJSON, manifest.MaxObjects+1), "limit of 20000"},
		"aliased objects":    {"- &a " + cleanJSON + strings.Repeat("\n- *a", manifest.MaxObjects), "limit of 20000"},
		"depth":              {head + "a: " + nested(manifest.MaxDepth), "limit of 200 levels"},
		"great depth":        {head + "a: " + nested(100_000), "limit of 200 levels"},
		"great JSON depth":   {`{"a": ` + nested(100_000) + "}", "limit of 200 levels"},
		"aliased depth":      {head + "a: &a " + nested(manifest.MaxDepth-1) + "\nb: [*a]", "limit of 200 levels"},
		"cycle":              {head + "a: &a [*a]", "limit of 200 levels"},
		"a million mappings": {mappings, "aliases expand past the limit of 128 MiB"},
		"expansion":          {laughs, "aliases expand past the limit of 128 MiB"},
	} {
		_, err := read(c.text)
		assert.ErrorContains(t, err, c.says, name)
	}
	assert.Len(t, mustRead(t, strings.Repeat(cleanJSON, manifest.MaxObjects)), manifest.MaxObjects)
	assert.Len(t, mustRead(t, head+"a: "+nested(manifest.MaxDepth-1)), 1)

	_, err := manifest.Read(spaces{}, "endless")
	assert.EqualError(t, err, "endless: the input is larger than the limit of 128 MiB")
}

func TestMalformedAnnotationsAreReadInLinearTime(t *testing.T) {
	timeToRead := func(value string) time.Duration {
		var text strings.Builder
		text.WriteString(head + "  annotations:\n")
		for i := range 30_000 {
			fmt.Fprintf(&text, "    key-%05d: %s\n", i, value)
		}
		began := time.Now()
		mustRead(t, text.String())
		return time.Since(began)
	}
	assert.Less(t, timeToRead("1"), 15*timeToRead("one"))
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{clean, cleanJSON, "[" + cleanJSON + "]1 2", "- &a " + cleanJSON + "\n- <<: *a\n", "\xff\xfea\x00",
		"{{ x }}\n\ta: [", `{"kind":"AList","items":[{"a":"\ud83d\\",  "b":[1e9,true,null]}]}`, "truefalse", "[]01-2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		objects, err := read(text)
		if err != nil {
			var placed *manifest.Error
			require.ErrorAs(t, err, &placed)
			require.Positive(t, placed.Line)
			return
		}
		for _, object := range objects {
			saved, err := object.DeepCopy().MarshalJSON()
			require.NoError(t, err)
			again := mustRead(t, string(saved))
			require.Len(t, again, 1)
			require.Equal(t, object.Object, again[0].Object)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for name, document := range map[string]string{"YAML": clean, "JSON": cleanJSON + "\n"} {
		text := strings.Repeat("---\n"+document, 1000)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := manifest.Read(strings.NewReader(text), name)
				require.NoError(b, err)
			}
		})
	}
}
