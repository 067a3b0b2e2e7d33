package condition

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
)

// expression tests that a CEL expression is true.
type expression struct{ program }

// ParseCEL compiles an expression over metadata, spec, status, conditions and self. One that
// meets a missing field does not hold.
func ParseCEL(text string) (Condition, error) {
	p, err := newProgram(text, cel.BoolType, "true or false")
	if err != nil {
		return nil, err
	}
	return expression{p}, nil
}

func (e expression) String() string { return e.text }

func (e expression) ReadsMetadata() bool { return e.readsSection("metadata") }

func (e expression) ReadsStatus() bool { return len(e.conditions) > 0 || e.readsSection("status") }

func (e expression) Check(u *unstructured.Unstructured, generation int64) Outcome {
	conditions := conditionsByType{status.Conditions(u), generation}
	met, err := e.holds(u.Object, conditions)
	out := Outcome{Met: met, Missing: isMissing(err), Seen: e.seen(u, generation)}
	if err != nil && !out.Missing {
		out.Warning = fmt.Sprintf("cannot evaluate %s: %s", e.text, showError(u, err))
	}
	if !met {
		for _, conditionType := range e.conditions {
			c, _ := conditions.all.Find(conditionType)
			out.Stale = out.Stale || c.Stale(generation)
		}
		return out
	}
	unknown := func(c map[string]any) map[string]any {
		return map[string]any{"type": c["type"], "status": "Unknown", "reason": "", "message": "", "observedGeneration": c["observedGeneration"]}
	}
	if masked, changed := (masker{generation, unknown}).object(u.Object); changed {
		if stillMet, _ := e.holds(masked, conditions); !stillMet {
			return Outcome{Stale: true, Seen: out.Seen + staleNote}
		}
	}
	return out
}

func (e expression) holds(object map[string]any, conditions conditionsByType) (bool, error) {
	value, err := e.eval(object, conditions)
	if err != nil {
		return false, err
	}
	truth, ok := value.(types.Bool)
	if !ok && value != types.NullValue {
		return false, fmt.Errorf("it yields %s, not true or false", value.Type().TypeName())
	}
	return bool(truth), nil
}

func (e expression) seen(u *unstructured.Unstructured, generation int64) string {
	var parts []string
	for _, conditionType := range e.conditions {
		parts = append(parts, named{conditionType: conditionType}.Check(u, generation).Seen)
	}
	for _, path := range e.reads {
		value := status.Field(u.Object, path...)
		shown := show(u, value)
		if last := len(path) - 1; path[last] == "conditions" && value != nil && !secret.Is(u) {
			shown = "[" + status.ConditionsIn(status.Field(u.Object, path[:last]...)).String() + "]"
		}
		parts = append(parts, strings.Join(path, ".")+" is "+shown)
	}
	return cmp.Or(strings.Join(parts, ", "), "it names no field")
}
