package catalogue

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/condition"
)

const widgetRule = "- group: example.com\n  kind: Widget\n  ready-when: status.size == 3\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(widgetRule)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"plain":        widgetRule,
		"CRLF and BOM": "\ufeff" + strings.ReplaceAll(widgetRule, "\n", "\r\n"),
		"UTF-16":       wide,
		"documents":    "---\n# ours\n---\n" + widgetRule + "---\n",
		"no list":      "group: example.com\nkind: Widget\nready-when: status.size == 3",
		"JSON":         `[{"group": "example.com", "kind": "Widget", "ready-when": "status.size == 3"}]`,
		"a merge":      "- &base {group: other.com, kind: Widget, ready-when: [status.size == 3]}\n- {<<: *base, group: example.com}",
		"patterns":     "- {group: ['*.com'], kind: [Gadget, Wid*], ready-when: [has(status.size), 'jsonpath={.status.size}=3']}",
	} {
		entries, err := Parse("rules.yaml", []byte(text))
		require.NoError(t, err, name)
		assert.Empty(t, entries.For(schema.GroupKind{Group: "example.org", Kind: "Widget"}), name)
		for size, ready := range map[int64]bool{2: false, 3: true} {
			u := &unstructured.Unstructured{Object: map[string]any{"status": map[string]any{"size": size}}}
			entry := entries.For(schema.GroupKind{Group: "example.com", Kind: "Widget"}).Find(u)
			require.NotNil(t, entry, name)
			assert.Equal(t, ready, entry.ReadyWhen.All(u, condition.Options{}).Met, name)
		}
	}
}

func TestABadFileIsRefusedWithItsLine(t *testing.T) {
	aliases := "- {group: a, kind: A, ready-when: &long " + strings.Repeat("true && ", 400) + "true}\n" + strings.Repeat("- {group: a, kind: A, ready-when: *long}\n", 100)
	for text, want := range map[string]string{
		"":                              "rules.yaml: it has no rules",
		strings.Repeat("#", MaxBytes+1): "rules.yaml: larger than the limit of 256 KiB",
		aliases:                         "rules.yaml:1: aliases expand past the limit of 256 KiB",
		widgetRule + "  when: [" + strings.Repeat("'true',", 65) + "]":       "rules.yaml:4: when has more than the limit of 64 values",
		widgetRule + "  when: &a ! has(spec.a)":                              "rules.yaml:4: when must be text",
		strings.ReplaceAll(widgetRule, "\n", "\r") + "  when: ! has(spec.a)": "rules.yaml:4: when must be text",
		"./rules.yaml": "rules.yaml:1: wanted a map with keys",
		widgetRule + "  fail-when: status.size <\n":    "rules.yaml:4: fail-when: Syntax error",
		widgetRule + "  fail-when:\n  - 'true'\n  - 1": "rules.yaml:6: fail-when: it yields int, not true or false",
		widgetRule + "  fail-when: condition=\n":       "rules.yaml:4: fail-when: the condition's type is missing",
		widgetRule + "  fail-when: !has(status.a)\n":   "rules.yaml:4: fail-when must be text",
		widgetRule + "  fail-when: ! has(status.a)\n":  "rules.yaml:4: fail-when must be text",
		widgetRule + "  fail-when:\n":                  "rules.yaml:4: fail-when has no value",
		widgetRule + "  failWhen: 'true'\n":            `rules.yaml:4: unknown key "failWhen"; the keys are group, kind,`,
		widgetRule + "  ready-when: 'true'\n":          `rules.yaml:4: not valid YAML: mapping key "ready-when" already defined`,
		widgetRule + "  message: 1 + 1\n":              "rules.yaml:4: message: it yields int, not a string or a condition",
		widgetRule + "  stuck-for: soon\n":             "rules.yaml:4: stuck-for: not a duration",
		widgetRule + "  runs-once: maybe\n":            "rules.yaml:4: runs-once must be true or false",
		widgetRule + "  never-reports: true\n":         "rules.yaml:1: a kind that never reports has no status to test",
		widgetRule + "  also: {resource: Job}\n":       "rules.yaml:4: resource must be an apiVersion and a plural",
		widgetRule + "  also: {resource: v1/pods}\n":   "rules.yaml:4: the key name is missing",
		widgetRule + "- kind: Gadget\n":                "rules.yaml:4: the key group is missing",
		widgetRule + "- {group: a, kind: A}\n":         "rules.yaml:4: this rule says nothing",
		widgetRule + "- {group: a.com/v1, kind: A}\n":  "rules.yaml:4: group must be a name with no version",
		widgetRule + "  when: a: b\n":                  "rules.yaml:4: not valid YAML",
	} {
		_, err := Parse("rules.yaml", []byte(text))
		assert.ErrorContains(t, err, want)
	}
}
