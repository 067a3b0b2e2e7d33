// Package celexpr compiles CEL expressions over a Kubernetes object, and evaluates them within a budget.
package celexpr

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/kubeawait/kubeawait/internal/condition/budget"
	"github.com/kubeawait/kubeawait/internal/status"
)

// sections are the parts of an object that have a variable of their own. The variable self is the whole object.
var sections = []string{"metadata", "spec", "status"}

// environment is built on first use, so that a program without CEL never pays for it.
var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), includesFunction}
	for _, name := range append([]string{"self", conditionsVariable}, sections...) {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	return cel.NewEnv(options...)
})

// Program is a compiled expression. It is safe for concurrent use.
type Program struct {
	compiled cel.Program
	// Reads holds the paths, from the object's root, that the expression names.
	Reads [][]string
	// Conditions holds the types that it names in the variable conditions.
	Conditions []string
	// wholeObject is set if it uses self other than to name a field.
	wholeObject bool
}

// Compile needs the expression to yield a type, which is also given in words. The caller limits the length of the text.
func Compile(text string, want *cel.Type, inWords string) (Program, error) {
	if strings.Count(text, "optMap")+strings.Count(text, "optFlatMap") > maxOptionalMaps {
		return Program{}, errTooComplex
	}
	env, err := environment()
	if err != nil {
		return Program{}, err
	}
	var p Program
	tree, issues := env.Parse(text)
	if issues.Err() == nil {
		if isTooComplex(tree.NativeRep().Expr()) {
			return Program{}, errTooComplex
		}
		p.noteReads(ast.NavigateAST(tree.NativeRep()))
		rewrite(tree.NativeRep(), (*rewriter).flattenTypes)
		tree, issues = env.Check(tree)
	}
	if issues.Err() != nil {
		first := issues.Errors()[0]
		message := strings.Replace(first.Message, " (in container '')", "", 1)
		return Program{}, fmt.Errorf("%s, at %d:%d", message, first.Location.Line(), first.Location.Column()+1)
	}
	if t := tree.OutputType(); !t.IsExactType(want) && !t.IsExactType(cel.DynType) {
		return Program{}, fmt.Errorf("it yields %s, not %s", t, inWords)
	}
	rewrite(tree.NativeRep(), (*rewriter).addPayments)
	p.compiled, err = env.Program(tree, cel.EvalOptions(cel.OptOptimize), cel.CustomDecorator(planPayments(budget.New(budget.MaxSteps, nil))))
	return p, err
}

// noteReads records the longest chains of field names that start at a variable.
func (p *Program) noteReads(e ast.NavigableExpr) {
	switch variable, chain := fieldChain(e); {
	case variable == conditionsVariable && len(chain) == 0:
		p.addRead([]string{"status", "conditions"})
	case variable == conditionsVariable:
		if !slices.Contains(p.Conditions, chain[0]) {
			p.Conditions = append(p.Conditions, chain[0])
		}
	case slices.Contains(sections, variable):
		p.addRead(slices.Insert(chain, 0, variable))
	case variable == "self" && len(chain) == 0:
		p.wholeObject = true
	case variable == "self":
		p.addRead(chain)
	default:
		for _, child := range e.Children() {
			p.noteReads(child)
		}
	}
}

func (p *Program) addRead(path []string) {
	if !slices.ContainsFunc(p.Reads, func(read []string) bool { return slices.Equal(read, path) }) {
		p.Reads = append(p.Reads, path)
	}
}

// fieldChain splits a.b, a.?b and a['b'] into the variable and the field names. For any other expression the variable is "".
func fieldChain(e ast.Expr) (variable string, chain []string) {
	if e.Kind() == ast.SelectKind {
		variable, chain = fieldChain(e.AsSelect().Operand())
		return variable, append(chain, e.AsSelect().FieldName())
	}
	if call := e.AsCall(); slices.Contains([]string{operators.OptSelect, operators.Index, operators.OptIndex}, call.FunctionName()) {
		if field, isName := call.Args()[1].AsLiteral().(types.String); isName {
			variable, chain = fieldChain(call.Args()[0])
			return variable, append(chain, string(field))
		}
	}
	return e.AsIdent(), nil
}

// ReadsSection reports whether the program may read metadata, spec or status.
func (p Program) ReadsSection(name string) bool {
	return p.wholeObject || slices.ContainsFunc(p.Reads, func(path []string) bool { return path[0] == name })
}

// Eval evaluates the program on an object with these conditions. Those that describe a generation below the given one look empty.
func (p Program) Eval(b *budget.Budget, object map[string]any, conditions status.List, generation int64) (value ref.Val, err error) {
	variables := map[string]any{"self": object, conditionsVariable: conditionsByType{conditions, generation, b}, budgetVariable: b}
	for _, name := range sections {
		variables[name] = object[name]
		if object[name] == nil {
			variables[name] = map[string]any{} // so that has(status.x) is false, not an error
		}
	}
	err = b.Run(func() (err error) {
		value, _, err = p.compiled.Eval(variables)
		return err
	})
	return value, err
}

// IsMissing reports whether an evaluation met a field or an item that is not there. It goes by the text, since cel-go does not export the error's type.
func IsMissing(err error) bool {
	return err != nil && (strings.HasPrefix(err.Error(), "no such key") || strings.HasPrefix(err.Error(), "index out of bounds"))
}
