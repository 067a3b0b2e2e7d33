package condition

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/condition/budget"
	"github.com/kubeawait/kubeawait/internal/condition/celexpr"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
)

// expression tests that a CEL expression is true.
type expression struct {
	celexpr.Program
	text string
	// steps is the budget of one check.
	steps int
}

// ParseCEL compiles an expression over metadata, spec, status, conditions and self. One that
// meets a missing field does not hold.
func ParseCEL(text string) (Condition, error) {
	p, err := compileCEL(text, cel.BoolType, "true or false")
	if err != nil {
		return nil, err
	}
	return &remembering{Condition: expression{p, strings.TrimSpace(text), budget.MaxSteps}}, nil
}

func compileCEL(text string, want *cel.Type, inWords string) (celexpr.Program, error) {
	if len(text) > maxLength {
		return celexpr.Program{}, errTooLong
	}
	return celexpr.Compile(text, want, inWords)
}

func (e expression) String() string { return e.text }

func (e expression) ReadsMetadata() bool { return e.ReadsSection("metadata") }

func (e expression) ReadsStatus() bool { return len(e.Conditions) > 0 || e.ReadsSection("status") }

func (e expression) Check(u *unstructured.Unstructured, options Options) Outcome {
	b, conditions, generation := budget.New(e.steps, options.TimeUp), status.Conditions(u), options.Generation
	met, err := e.holds(b, u.Object, conditions, generation)
	if errors.Is(err, budget.ErrTooCostly) {
		return tooCostly(b, e.text)
	}
	out := Outcome{Met: met, Missing: celexpr.IsMissing(err), Seen: e.seen(u, conditions, generation)}
	if err != nil && !out.Missing {
		out.Warning = fmt.Sprintf("cannot evaluate %s: %s", e.text, showError(u, err))
	}
	if !met {
		for _, conditionType := range e.Conditions {
			c, _ := conditions.Find(conditionType)
			out.Stale = out.Stale || c.Stale(generation)
		}
		return out
	}
	unknown := func(c map[string]any) map[string]any {
		return map[string]any{"type": c["type"], "status": "Unknown", "reason": "", "message": "", "observedGeneration": c["observedGeneration"]}
	}
	if masked, changed := (masker{generation, unknown}).object(u.Object); changed {
		switch stillMet, err := e.holds(b, masked, conditions, generation); {
		case errors.Is(err, budget.ErrTooCostly):
			return tooCostly(b, e.text)
		case !stillMet:
			return Outcome{Stale: true, Seen: out.Seen + staleNote}
		}
	}
	return out
}

func (e expression) holds(b *budget.Budget, object map[string]any, conditions status.List, generation int64) (bool, error) {
	value, err := e.Eval(b, object, conditions, generation)
	if err != nil {
		return false, err
	}
	truth, ok := value.(types.Bool)
	if !ok && value != types.NullValue {
		return false, fmt.Errorf("it yields %s, not true or false", value.Type().TypeName())
	}
	return bool(truth), nil
}

func (e expression) seen(u *unstructured.Unstructured, conditions status.List, generation int64) string {
	var parts []string
	for _, conditionType := range e.Conditions {
		parts = append(parts, named{conditionType: conditionType}.among(conditions, generation).Seen)
	}
	for _, path := range e.Reads {
		value := status.Field(u.Object, path...)
		shown := show(u, value)
		if last := len(path) - 1; path[last] == "conditions" && value != nil && !secret.Is(u) {
			shown = "[" + status.ConditionsIn(status.Field(u.Object, path[:last]...)).String() + "]"
		}
		parts = append(parts, strings.Join(path, ".")+" is "+shown)
	}
	return cmp.Or(strings.Join(parts, ", "), "it names no field")
}
