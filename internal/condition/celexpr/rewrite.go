package celexpr

import (
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"

	"github.com/kubeawait/kubeawait/internal/condition/budget"
)

// cel-go's own cost limit does not bound the work. It charges a call only afterwards, counts just the top level of
// a value, and without types takes most calls to cost 1. So an expression is rewritten to pay for its operands
// before it uses them, by calls with these names, which no expression can spell.
const (
	payPrefix  = "@pay-"
	payFixed   = payPrefix + "fixed"   // the steps in its second argument
	payText    = payPrefix + "text"    // a pass over a string
	payAll     = payPrefix + "all"     // a pass over all of a value
	payConvert = payPrefix + "convert" // a field of a protobuf message
	paySearch  = payPrefix + "search"  // the right side of "in"
	payKeys    = payPrefix + "keys"    // the copy of a map's keys, which a loop makes
	payAppend  = payPrefix + "append"  // the right side of "+"
	payFlatten = payPrefix + "flatten" // the result of "+"
)

// stepsPerTimeZone is for reading a time zone's file.
const stepsPerTimeZone = 1000

// rewriter changes an expression in place.
type rewriter struct {
	tree   *ast.AST
	nextID int64
}

// rewrite visits each node, children first. It does not visit the nodes that are added.
func rewrite(tree *ast.AST, visit func(*rewriter, ast.Expr)) {
	r := &rewriter{tree, ast.MaxID(tree)}
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) { visit(r, e) }))
}

func (r *rewriter) newID() int64 {
	r.nextID++
	return r.nextID
}

// wrap replaces e with a call of a function on e.
func (r *rewriter) wrap(e ast.Expr, function string, more ...ast.Expr) {
	factory, id := ast.NewExprFactory(), r.newID()
	inner := factory.NewUnspecifiedExpr(id)
	inner.SetKindCase(e)
	if reference, ok := r.tree.ReferenceMap()[e.ID()]; ok {
		r.tree.SetReference(id, reference)
		r.tree.SetType(id, r.tree.GetType(e.ID()))
		delete(r.tree.ReferenceMap(), e.ID())
	}
	if place, ok := r.tree.SourceInfo().GetOffsetRange(e.ID()); ok {
		r.tree.SourceInfo().SetOffsetRange(id, place)
	}
	e.SetKindCase(factory.NewCall(e.ID(), function, append([]ast.Expr{inner}, more...)...))
}

// wrapEach leaves out literals, which are short.
func (r *rewriter) wrapEach(function string, operands ...ast.Expr) {
	for _, e := range operands {
		if e.Kind() != ast.LiteralKind {
			r.wrap(e, function)
		}
	}
}

func (r *rewriter) payFixed(e ast.Expr, steps int) {
	r.wrap(e, payFixed, ast.NewExprFactory().NewLiteral(r.newID(), types.Int(steps)))
}

// flattenTypes hides the types of the items of collections from the type checker. That takes
// time by the size of a type, which each map(x, {x: x}) would double.
func (r *rewriter) flattenTypes(e ast.Expr) {
	const hide = overloads.TypeConvertDyn
	r.wrapEach(hide, itemsOf(e)...)
	switch e.AsCall().FunctionName() {
	case overloads.TypeConvertType, "of", "ofNonZeroValue":
		r.wrapEach(hide, e.AsCall().Args()...)
	}
}

// addPayments makes one node pay for its work.
func (r *rewriter) addPayments(e ast.Expr) {
	switch e.Kind() {
	case ast.ComprehensionKind:
		loop := e.AsComprehension()
		r.wrap(loop.IterRange(), payKeys)
		r.payFixed(loop.LoopStep(), stepsOf(loop.LoopCondition())+stepsOf(loop.LoopStep()))
	case ast.MapKind:
		for _, entry := range e.AsMap().Entries() {
			r.wrapEach(payText, entry.AsMapEntry().Key())
		}
	case ast.StructKind:
		for _, field := range e.AsStruct().Fields() {
			r.wrapEach(payConvert, field.AsStructField().Value())
		}
	case ast.CallKind:
		r.payForCall(e)
	default:
	}
}

func (r *rewriter) payForCall(e ast.Expr) {
	call := e.AsCall()
	operands := call.Args()
	if call.IsMemberFunction() {
		operands = append([]ast.Expr{call.Target()}, operands...)
	}
	switch name := call.FunctionName(); name {
	case operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.NotStrictlyFalse, operators.Conditional, operators.OptSelect,
		overloads.TypeConvertDyn, overloads.TypeConvertType, overloads.Matches,
		"optional.of", "optional.ofNonZeroValue", "hasValue", "value", "or", "orValue", "first", "last":
	case operators.Index, operators.OptIndex:
		r.wrapEach(payText, operands[1])
	case overloads.Size:
		r.wrapEach(payText, operands...)
	case operators.Equals, operators.NotEquals: // a comparison reads no more than either side has
		if operands[1].Kind() != ast.LiteralKind {
			r.wrapEach(payAll, operands[0])
		}
	case operators.In:
		r.wrapEach(payText, operands[0])
		r.wrapEach(paySearch, operands[1])
	case operators.Add:
		r.wrapEach(payText, operands[0])
		r.wrapEach(payAppend, operands[1])
		r.wrap(e, payFlatten)
	default:
		r.wrapEach(payAll, operands...)
		if strings.HasPrefix(name, "get") && len(operands) == 2 {
			r.payFixed(operands[1], stepsPerTimeZone)
		}
	}
}

// stepsOf returns what it takes to evaluate each node of an expression once.
func stepsOf(e ast.Expr) (steps int) {
	ast.PostOrderVisit(e, ast.NewExprVisitor(func(e ast.Expr) {
		if strings.HasPrefix(e.AsCall().FunctionName(), payPrefix) {
			return
		}
		text, _ := e.AsLiteral().(types.String)
		data, _ := e.AsLiteral().(types.Bytes)
		steps += 1 + (len(text)+len(data)+len(e.AsIdent())+len(e.AsSelect().FieldName()))/budget.BytesPerStep
		if kind := e.Kind(); kind == ast.MapKind || kind == ast.ListKind || kind == ast.ComprehensionKind {
			steps += budget.StepsPerField
		} else if kind == ast.StructKind {
			steps += 10 * budget.StepsPerField
		}
	}))
	return steps
}
