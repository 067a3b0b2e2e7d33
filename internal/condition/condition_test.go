package condition

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

const widget = `
kind: Widget
metadata: {generation: 2, labels: {app.kubernetes.io/name: web, my-label: x}}
spec: {replicas: 3}
status:
  phase: Up
  readyReplicas: 3
  big: 10000000.5
  ok: true
  nothing: null
  query: a=b
  parts: [{name: a, state: Up}, {name: b, state: Down}]
  parents: [{conditions: [{type: Accepted, status: "True", observedGeneration: 1}]}]
  conditions:
  - {type: Ready, status: "True", observedGeneration: 2}
  - {type: Synced, status: "False", reason: Denied, message: no access}
  - {type: Old, status: "True", observedGeneration: 1}
`

func object(t testing.TB, text string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(text), &u.Object))
	return u
}

// compile takes CEL after the prefix "cel ".
func compile(text string) (Condition, error) {
	if expression, ok := strings.CutPrefix(text, "cel "); ok {
		return ParseCEL(expression)
	}
	conditions, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return conditions[0], nil
}

var checks = []struct {
	text          string
	met, stale    bool
	seen, warning string
}{
	{text: `condition=Ready`, met: true},
	{text: ` Condition = ready = TRUE `, met: true},
	{text: `condition=Synced=false`, met: true},
	{text: `condition=Synced`, seen: "Synced=False (Denied): no access"},
	{text: `condition=Absent=False`, seen: "no condition Absent"},
	{text: `condition=Old`, stale: true, seen: "generation 1, not 2"},

	{text: `jsonpath={.status.phase}=Up`, met: true},
	{text: `jsonpath={.status.phase}=up`, seen: `.status.phase is "Up"`},
	{text: `jsonpath='{.status.phase}'="Up"`, met: true},
	{text: `jsonpath=.status.phase=Up`, met: true},
	{text: `jsonpath=status.phase`, met: true},
	{text: `jsonpath={status.readyReplicas}=3`, met: true},
	{text: `jsonpath={.status.big}=10000000.5`, met: true},
	{text: `jsonpath={.status.ok}=true`, met: true},
	{text: `jsonpath={.status.query}=a=b`, met: true},
	{text: `jsonpath={.status.absent.deeper}`, seen: "not set"},
	{text: `jsonpath={.status.nothing}`, seen: "not set"},
	{text: `jsonpath={.status.parts[9]}`, seen: "not set"},
	{text: `jsonpath={.status.parts[*].state}=Up`, seen: `"Up", "Down"`},
	{text: `jsonpath={.status.parts}=Up`, warning: "never equals"},
	{text: `jsonpath={.status.conditions[?(@.type=="Ready")].status}=True`, met: true},
	{text: `jsonpath={.status.conditions[?(@.type=="Old")].status}=True`, stale: true},
	{text: `jsonpath={.status.conditions[2]}`, stale: true},
	{text: `jsonpath={.status.conditions[*].status}`, met: true},
	{text: `jsonpath={.status.parents[0].conditions[0].status}=True`, stale: true},
	// RFC 9535 only.
	{text: `jsonpath={$.status.parts[?@.name == 'a' && @.state != '}='].state}=Up`, met: true},
	{text: `jsonpath={$.metadata.labels['app.kubernetes.io/name']}=web`, met: true},
	{text: `jsonpath={$[?@.readyReplicas >= $.spec.replicas]}`, met: true},
	{text: `jsonpath={$.status.parts[?match(@.state, 'U.')].name}=a`, met: true},
	{text: `jsonpath={$.status.parts[?match(@.state, 'U|own')]}`, seen: "not set"},
	{text: `jsonpath={$.status.parts[?search(@.state, '[.]|ow')].name}=b`, met: true},
	{text: `jsonpath={$.status.parts[?match(@.absent, 'a') || search(@.name, @.absent)]}`, seen: "not set"},
	{text: `jsonpath={$.status[?count(@..name) == 2 && length(@) == 2 && value(@[?@.name == 'a'].state) == 'Up']}`, met: true},
	// kubectl only.
	{text: `jsonpath={.metadata.labels.app\.kubernetes\.io/name}=web`, met: true},
	{text: `jsonpath={.metadata.labels.my-label}=x`, met: true},
	{text: `jsonpath={.status.parts[9].my-field}`, seen: "not set"},
	{text: `jsonpath={.status.conditions[?(@.type=="Old")].my-field}`, seen: "not set"},

	{text: `cel status.phase == 'Up' && self.kind == 'Widget'`, met: true},
	{text: `cel status.readyReplicas > spec.replicas`, seen: "status.readyReplicas is 3, spec.replicas is 3"},
	{text: `cel status.big > 3`, met: true},
	{text: `cel status.ok`, met: true},
	{text: `cel status.absent == 1`, seen: "status.absent is not set"},
	{text: `cel status.absent != 1`},
	{text: `cel status.nothing`},
	{text: `cel status.parts[9].state == 'Up'`},
	{text: `cel status.?absent.orValue(0) == 0`, met: true},
	{text: `cel status.phase > 1`, warning: "no such overload"},
	{text: `cel status.phase`, warning: "not true or false"},
	{text: `cel status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')`, met: true, seen: "[Ready=True, Synced=False, Old=True]"},
	{text: `cel status.conditions.exists(c, c.type == 'Old' && c.status == 'True')`, stale: true},
	{text: `cel status.conditions.filter(c, c.type == 'Old').all(c, c.status == 'True')`, stale: true},
	{text: `cel !status.conditions.exists(c, c.type == 'Failed' && c.status == 'True')`, met: true},
	{text: `cel conditions.Ready.status == 'True' && conditions.Ready.observedGeneration == 2`, met: true},
	{text: `cel conditions['Synced'].status == 'True'`, seen: "Synced=False (Denied): no access"},
	{text: `cel conditions.Absent.reason == '' && !has(conditions.Absent) && has(conditions.Old)`, met: true},
	{text: `cel conditions.Old.status == 'True'`, stale: true, seen: "generation 1, not 2"},
	{text: `cel size(conditions) > 0`, warning: "no such overload"},
	{text: `cel metadata.?labels[?'my-label'].orValue('') == 'y'`, seen: `metadata.labels.my-label is "x"`},
	{text: `cel status.includes({'readyReplicas': 3.0, 'parts': [{'name': 'a'}, {}], 'none': {'a': [], 'b': '', 'c': null}})`, met: true},
	{text: `cel status.includes({'parts': [{'name': 'a'}]})`},
	{text: `cel status.includes({'parts': [{'name': 'a'}, {'name': 'c'}]})`},
	{text: `cel status.includes({'ok': false})`},
	{text: `cel status.includes({'phase': {'a': 1}})`},
	{text: `cel [1] + [2] + status.parts.map(p, p.name) == [1, 2, 'a', 'b'] && 'ok' in status && 'Up' in [status.phase]`, met: true},
	{text: `cel type(status.phase) == string && optional.of(status.ok).optMap(x, !x) == optional.of(false) && [?status.?absent] == []`, met: true},
	{text: `cel status.parts[size(status.parts) - 1][status.ok ? 'name' : 'state'] == 'b' && {status.phase: 1}[status.phase] == 1`, met: true},
	{text: `cel status.phase.matches('^U') && !matches(status.phase, status.query)`, met: true},
	{text: `cel status.absent.matches('^U')`, seen: "status.absent is not set"},
	{text: `cel status.ok.matches('^U')`, warning: "no such overload"},
	{text: `cel status.phase.matches(status.phase + '(')`, warning: "regexp"},
}

func TestCheck(t *testing.T) {
	for _, c := range checks {
		t.Run(c.text, func(t *testing.T) {
			compiled, err := compile(c.text)
			require.NoError(t, err)
			u := object(t, widget)
			out := compiled.Check(u, Options{Generation: 2})
			assert.Equal(t, c.met, out.Met, "met")
			assert.Equal(t, c.stale, out.Stale, "stale")
			assert.Contains(t, out.Seen, c.seen)
			assert.Contains(t, out.Warning, c.warning)
			assert.Equal(t, c.warning == "", out.Warning == "", out.Warning)
			assert.Equal(t, object(t, widget), u, "the check modified the object")
			if c.stale {
				assert.True(t, compiled.Check(u, Options{}).Met, "with generations ignored")
			}
		})
	}
}

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		`status.phase`:           "Up",
		`status.absent`:          "",
		`status.readyReplicas`:   "",
		`conditions.Synced`:      "Synced=False (Denied): no access",
		`status.conditions[1]`:   "Synced=False (Denied): no access",
		`conditions.Old`:         "",
		`condition=Synced=False`: "Synced=False (Denied): no access",
		`condition=Synced`:       "",
	} {
		compiled, err := ParseText(text)
		require.NoError(t, err)
		assert.Equal(t, want, compiled.From(object(t, widget), Options{Generation: 2}), text)
	}
	compiled, err := ParseText("self.data.password")
	require.NoError(t, err)
	assert.Empty(t, compiled.From(object(t, "{apiVersion: v1, kind: Secret, data: {password: aHVudGVyMg==}}"), Options{}))
}

var refusals = map[string]string{
	`Ready`:                            "must begin with",
	`condition=`:                       "type is missing",
	`condition=Ready=`:                 "is missing",
	`condition=Ready==True`:            "one type and one status",
	`condition=A,condition=B`:          "JSON array",
	`[]`:                               "empty",
	`["condition=A", 1]`:               "JSON array of strings",
	`["condition=A", "phase=Up"]`:      "item 2",
	`jsonpath=`:                        "empty",
	`jsonpath={.status.phase`:          "must end",
	`jsonpath={.status.phase}=`:        "a value",
	`jsonpath={.status.phase}==Up`:     `one "="`,
	`jsonpath={.status.phase=Up}`:      "not a path",
	`jsonpath={.status.phase Up}`:      "not a path",
	`jsonpath={.status.}`:              "not a path",
	`jsonpath={.a}{.b}`:                "not a path",
	`jsonpath={.a[?(@.type="Ready")]}`: "not a path",
	`jsonpath={.a[?(@.type==Ready)]}`:  "not a path",
	`jsonpath={.a}={.b}`:               "ready-when",
	`cel status.phase = 'Up'`:          "at 1:14",
	`cel state.phase == 'Up'`:          "undeclared reference to 'state'",
	`cel 'Up'`:                         "yields string",
	`cel status.phase.matches('(')`:    "regexp",
	`[` + strings.Repeat(`"condition=A", `, 64) + `"condition=A"]`:                               "more than 64",
	`cel status.phase.matches("` + strings.Repeat(".{1000}", 500) + `")`:                         "too costly",
	`cel self.?a` + strings.Repeat(".optMap(a, a)", 40):                                          "too costly to compile",
	`cel optional.of([` + strings.Repeat("0,", 100) + `0])` + strings.Repeat(".optMap(a, a)", 8): "too costly to compile",
	`cel [] == []` + strings.Repeat("+[]", 240) + strings.Repeat("||[]==[]", 100):                "too costly to compile",
	`cel true` + strings.Repeat(" ", 4093):                                                       "4096",
	`condition=` + strings.Repeat("x", 4_090):                                                    "4096",
}

func TestRefusals(t *testing.T) {
	for text, want := range refusals {
		_, err := compile(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestAMissingStatusIsEmpty(t *testing.T) {
	c, err := ParseCEL(`!has(status.error)`)
	require.NoError(t, err)
	assert.True(t, c.Check(object(t, `kind: Widget`), Options{Generation: 1}).Met)
}

func TestSecretValuesAreNeverShown(t *testing.T) {
	secret := object(t, `{apiVersion: v1, kind: Secret, data: {key: hunter2}, metadata: {annotations: {copy: hunter2}}}`)
	for _, text := range []string{
		`jsonpath={.data.key}=x`, `jsonpath={..*}`, `jsonpath={.data[?(@.my-field=="x")]}`, `jsonpath={.metadata.annotations.copy}`,
		`cel self.data.key == 'x'`, `cel timestamp(self.data.key) > timestamp(0)`,
	} {
		c, err := compile(text)
		require.NoError(t, err)
		out := c.Check(secret, Options{})
		assert.NotContains(t, out.Seen+out.Warning, "hunter2", text)
	}
}

func FuzzCondition(f *testing.F) {
	for _, c := range checks {
		f.Add(c.text)
	}
	for text := range refusals {
		f.Add(text)
	}
	u := object(f, widget)
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := compile(text); err == nil {
			out := c.Check(u, Options{Generation: 2})
			require.False(t, out.Met && out.Stale)
			require.NotEmpty(t, out.Seen)
		}
	})
}
