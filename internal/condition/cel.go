package condition

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
)

// costLimit is what the API server allows one validation rule.
const costLimit = 1_000_000

// sections are the variables beside self, which is the whole object.
var sections = []string{"metadata", "spec", "status"}

// environment is built on first use, so that a program without CEL never pays for it.
var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{cel.Variable("self", cel.DynType), cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true)}
	for _, name := range sections {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	return cel.NewEnv(options...)
})

// expression tests that a CEL expression is true.
type expression struct {
	text    string
	program cel.Program
	// reads holds the paths, from the object's root, that the text names.
	reads [][]string
	// wholeObject is set if it uses self other than to name a field.
	wholeObject bool
}

// ParseCEL compiles an expression over metadata, spec, status and self. One that
// meets a missing field does not hold.
func ParseCEL(text string) (Condition, error) {
	if len(text) > MaxLength {
		return nil, errTooLong
	}
	env, err := environment()
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		message := strings.Replace(first.Message, " (in container '')", "", 1)
		return nil, fmt.Errorf("%s, at %d:%d", message, first.Location.Line(), first.Location.Column()+1)
	}
	if t := checked.OutputType(); !t.IsExactType(cel.BoolType) && !t.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("it yields %s, not true or false", t)
	}
	program, err := env.Program(checked, cel.EvalOptions(cel.OptOptimize), cel.CostTracking(growthCost{}), cel.CostLimit(costLimit))
	if err != nil {
		return nil, err
	}
	reads := pathsRead(ast.NavigateAST(checked.NativeRep()), nil)
	isRoot := func(path []string) bool { return len(path) == 0 }
	wholeObject := slices.ContainsFunc(reads, isRoot)
	return expression{strings.TrimSpace(text), program, slices.DeleteFunc(reads, isRoot), wholeObject}, nil
}

// growthCost charges "+" by the size of its result. CEL does so only where it
// knows the types, and here it knows none.
type growthCost struct{}

func (growthCost) CallCost(function, _ string, _ []ref.Val, result ref.Val) *uint64 {
	if sized, ok := result.(traits.Sizer); ok && function == operators.Add {
		if size, ok := sized.Size().(types.Int); ok && size >= 0 {
			cost := uint64(size)/10 + 1
			return &cost
		}
	}
	return nil
}

// pathsRead appends the longest chains of field names that start at a variable.
func pathsRead(e ast.NavigableExpr, paths [][]string) [][]string {
	var chain []string
	root := ast.Expr(e)
	for ; root.Kind() == ast.SelectKind; root = root.AsSelect().Operand() {
		chain = slices.Insert(chain, 0, root.AsSelect().FieldName())
	}
	switch name := root.AsIdent(); {
	case slices.Contains(sections, name):
		chain = slices.Insert(chain, 0, name)
	case name != "self":
		for _, child := range e.Children() {
			paths = pathsRead(child, paths)
		}
		return paths
	}
	if slices.ContainsFunc(paths, func(p []string) bool { return slices.Equal(p, chain) }) {
		return paths
	}
	return append(paths, chain)
}

func (e expression) String() string { return e.text }

func (e expression) ReadsMetadata() bool {
	return e.wholeObject || slices.ContainsFunc(e.reads, func(path []string) bool { return path[0] == "metadata" })
}

func (e expression) Check(u *unstructured.Unstructured, generation int64) Outcome {
	met, err := e.eval(u.Object)
	out := Outcome{Met: met, Seen: e.seen(u)}
	if err != nil && !isMissing(err) {
		out.Warning = fmt.Sprintf("cannot evaluate %s: %s", e.text, showError(u, err))
	}
	if !met {
		return out
	}
	unknown := func(c map[string]any) map[string]any {
		return map[string]any{"type": c["type"], "status": "Unknown", "reason": "", "message": "", "observedGeneration": c["observedGeneration"]}
	}
	if masked, changed := (masker{generation, unknown}).object(u.Object); changed {
		if stillMet, _ := e.eval(masked); !stillMet {
			return Outcome{Stale: true, Seen: out.Seen + staleNote}
		}
	}
	return out
}

func (e expression) eval(object map[string]any) (bool, error) {
	variables := map[string]any{"self": object}
	for _, name := range sections {
		variables[name] = object[name]
		if object[name] == nil {
			variables[name] = map[string]any{} // so that has(status.x) is false, not an error
		}
	}
	value, _, err := e.program.Eval(variables)
	if err != nil {
		return false, err
	}
	truth, ok := value.(types.Bool)
	if !ok && value != types.NullValue {
		return false, fmt.Errorf("it yields %s, not true or false", value.Type().TypeName())
	}
	return bool(truth), nil
}

// isMissing goes by the text, since cel-go does not export the error's type.
func isMissing(err error) bool {
	return strings.HasPrefix(err.Error(), "no such key") || strings.HasPrefix(err.Error(), "index out of bounds")
}

func (e expression) seen(u *unstructured.Unstructured) string {
	var parts []string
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
