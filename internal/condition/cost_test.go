package condition

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/condition/budget"
)

func listOf(n int, item func(i int) any) []any {
	list := make([]any, n)
	for i := range list {
		list[i] = item(i)
	}
	return list
}

// large returns an object with each of the shapes that make an expression costly.
func large() *unstructured.Unstructured {
	item := func(i int) any {
		return map[string]any{"name": fmt.Sprint("item-", i), "ok": true, "my-size": int64(i)}
	}
	number := func(i int) any { return int64(i) }
	keys, deep := map[string]any{}, any("bottom")
	for i := range 5000 {
		keys[fmt.Sprint("item-", i)] = true
	}
	for range 500 {
		deep = []any{deep}
	}
	return &unstructured.Unstructured{Object: map[string]any{
		"spec": map[string]any{
			"numbers": listOf(5000, number), "few": listOf(400, number), "items": listOf(5000, item), "copy": listOf(5000, item), "keys": keys,
			"text": strings.Repeat("a", 700_000), "deep": deep, "pattern": strings.Repeat(".{1000}", 2000),
		},
		"status": map[string]any{"conditions": listOf(2000, func(i int) any { return map[string]any{"type": fmt.Sprint("Type", i), "status": "True"} })},
	}}
}

// twice nests two loops around a test.
func twice(test string) string { return "cel spec.numbers.all(a, spec.numbers.all(b, " + test + "))" }

var costly = map[string]string{
	"nested loops":          twice("true"),
	"ignored errors":        twice("self.x" + strings.Repeat(" || self.x", 100) + " || true"),
	"deep equality":         twice("self == self"),
	"includes":              twice("self.includes(self)"),
	"search of a list":      "cel spec.numbers.all(a, a in spec.numbers)",
	"keys of a map":         "cel spec.numbers.all(a, spec.keys.exists(k, true))",
	"length of a string":    "cel spec.numbers.all(a, size(spec.text) > 0)",
	"long key":              "cel spec.numbers.all(a, !spec.keys[?spec.text].hasValue())",
	"bad timestamp":         "cel spec.numbers.all(a, timestamp(spec.text) > timestamp(0) || true)",
	"time zones":            twice("timestamp(a).getHours('Europe/Paris') >= 0 || true"),
	"many conditions":       twice("conditions.Absent.status == ''"),
	"doubled string":        "cel [spec.text]" + strings.Repeat(".map(s, s + s)", 30) + ".size() > 0",
	"doubled list":          "cel [spec.few]" + strings.Repeat(".map(l, l + l)", 30) + ".size() > 0",
	"doubled tree":          "cel [1]" + strings.Repeat(".map(x, [x, x])", 30) + ".all(x, x == x)",
	"doubled type":          "cel [1]" + strings.Repeat(".map(x, {x: x})", 30) + ".all(x, x == x)",
	"list within itself":    "cel optional.of([]).optMap(l, l + [l] == l).hasValue()",
	"message":               twice("google.protobuf.ListValue{values: spec.numbers}.size() > 0"),
	"long match":            "cel !spec.text.matches('a{1000}b')",
	"long pattern":          "cel !'a'.matches(spec.pattern)",
	"many patterns":         twice("!''.matches(string(a) + '-' + string(b))"),
	"folded ranges":         twice(`!''.matches(r'(?i)[B-\x{1e942}]-' + string(b))`),
	"hidden by or":          twice("true") + " || true",
	"nested filters":        "jsonpath={$.spec.numbers[?$.spec.numbers[?$.spec.numbers[?@ < 0]]]}",
	"negated filters":       "jsonpath={$.spec.numbers[?!(!$.spec.numbers[?(!$.spec.numbers[?@ < 0])])]}",
	"filters in a function": "jsonpath={$.spec.numbers[?count($.spec.numbers[?count($..*) > 0]) > 0]}",
	"descendants":           "jsonpath={$.spec.deep..*..*..*..*}",
	"unions":                "jsonpath={$.spec.deep" + strings.Repeat("[0,0]", 60) + "}",
	"compared lists":        "jsonpath={$.spec.numbers[?$.spec.items == $.spec.copy]}",
	"compared values":       "jsonpath={$.spec.numbers[?value($.spec.items) == $.spec.copy]}",
	"length":                "jsonpath={$.spec.numbers[?length($.spec.text) > 0]}",
	"search":                "jsonpath={$.spec[?search(@, 'a{1000}b')]}",
	"many searches":         "jsonpath={$.spec.items[?$.spec.items[?search(@.name, 'i.*z')]]}",
	"kubectl descendants":   "jsonpath={.spec.deep..[0]..[0]..[0]..[0].my-field}",
	"kubectl unions":        "jsonpath={.spec.deep" + strings.Repeat("[0,0]", 60) + ".my-field}",
	"kubectl bytes":         "jsonpath={.spec['text'" + strings.Repeat(",'text'", 100) + "].*.my-field}",
	"kubectl filters":       "jsonpath={.spec['items'" + strings.Repeat(",'items'", 400) + "][?(@.my-size<0)]}",
}

// withLessBudget keeps the tests quick. BenchmarkCostly spends the whole budget.
func withLessBudget(c Condition) Condition {
	const steps = budget.MaxSteps / 20
	c = c.(*remembering).Condition
	if e, isCEL := c.(expression); isCEL {
		e.steps = steps
		return e
	}
	p := c.(path)
	p.steps = steps
	return p
}

func TestCostlyExpressionsAreGivenUp(t *testing.T) {
	u := large()
	for name, text := range costly {
		t.Run(name, func(t *testing.T) {
			compiled, err := compile(text)
			require.NoError(t, err)
			out := withLessBudget(compiled).Check(u, Options{Generation: 1})
			assert.Equal(t, Outcome{TooCostly: true, Seen: out.Seen, Warning: out.Warning}, out)
			assert.Contains(t, out.Warning, "too costly")
		})
	}
}

func TestOrdinaryExpressionsWorkOnLargeObjects(t *testing.T) {
	u := large()
	for _, text := range []string{
		"cel spec.items.all(i, i.ok && i.name.matches('^item-[0-9]+$') && i.name in spec.keys && size(spec.items) > 0 && spec != null)",
		"cel spec.items.filter(i, i.ok).map(i, i.name).size() == size(spec.keys)",
		"cel spec.few.all(a, spec.few.exists_one(b, a == b))",
		"cel spec.few.all(a, a in spec.numbers)",
		"cel spec.items == spec.copy && self.includes(self)",
		"cel spec.text.contains('aa') && spec.text.matches('^a+$')",
		"jsonpath={$..ok}=true",
		"jsonpath={$.spec.items[?match(@.name, 'item-.*') && @.ok == $.spec.copy[0].ok].ok}=true",
		"jsonpath={$.spec.few[?$.spec.few[?@ > 398]]}",
		"jsonpath={..my-size}",
		"jsonpath={.spec.items[?(@.my-size>=0)].ok}=true",
	} {
		compiled, err := compile(text)
		require.NoError(t, err)
		out := compiled.Check(u, Options{Generation: 1})
		assert.True(t, out.Met, "%s: %s", text, out.Warning)
	}
}

func TestTheItemsOfAnArrayShareOneBudget(t *testing.T) {
	for count, tooCostly := range map[int]bool{1: false, maxItems: true} {
		text, err := json.Marshal(slices.Repeat([]string{"jsonpath={$..ok}"}, count))
		require.NoError(t, err)
		conditions, err := Parse(string(text))
		require.NoError(t, err)
		assert.Equal(t, tooCostly, conditions[0].Check(large(), Options{Generation: 1}).TooCostly)
	}
}

func BenchmarkCostly(b *testing.B) {
	u := large()
	for name, text := range costly {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				compiled, err := compile(text)
				require.NoError(b, err)
				compiled.Check(u, Options{Generation: 1})
			}
		})
	}
}

func TestAHeavyCheckDoesNotQueuePastTheDeadline(t *testing.T) {
	conditions, err := Parse(`jsonpath={$.spec.few[?$.spec.few[?@ > 398]]}`)
	require.NoError(t, err)
	u, timeUp := large(), make(chan struct{})
	u.SetUID("1")
	u.SetResourceVersion("1")
	close(timeUp)
	var out Outcome
	withNoFreeTurn(timeUp, func() { out = conditions[0].Check(u, Options{TimeUp: timeUp}) })
	assert.Equal(t, "the expression was not evaluated in time", out.Seen)
	assert.True(t, out.TooCostly && !out.Met)
	assert.False(t, conditions[0].Check(u, Options{TimeUp: timeUp}).TooCostly, "with a free turn, and nothing remembered")
}

// withNoFreeTurn calls do from within as many heavy evaluations as may run at once. timeUp must be closed.
func withNoFreeTurn(timeUp <-chan struct{}, do func()) {
	b := budget.New(budget.MaxSteps, timeUp)
	_ = b.Run(func() error {
		b.Spend(budget.MaxSteps)
		withNoFreeTurn(timeUp, do)
		return nil
	})
	if b.GaveUp() {
		do()
	}
}
