package celexpr

import (
	"errors"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// These bound the work of compiling. The type checker's time grows with the square of the operations,
// and the parser doubles the nodes of whatever optMap or optFlatMap is called on.
const (
	maxNodes          = 8192
	maxOperations     = 500
	operationsPerLoop = 6
	maxOptionalMaps   = 8
)

var errTooComplex = errors.New("it is too costly to compile; use fewer operators, loops and optMap")

func isTooComplex(expression ast.Expr) bool {
	var nodes, operations int
	ast.PostOrderVisit(expression, ast.NewExprVisitor(func(e ast.Expr) {
		nodes++
		switch kind, function := e.Kind(), e.AsCall().FunctionName(); {
		case kind == ast.ComprehensionKind:
			operations += operationsPerLoop
		case function == operators.LogicalAnd, function == operators.LogicalOr:
		case kind == ast.CallKind:
			operations++
		case kind == ast.ListKind, kind == ast.MapKind:
			operations += 1 + computedItems(e)
		}
	}))
	return nodes > maxNodes || operations > maxOperations
}

// computedItems counts the items of a list or a map that are not literals.
func computedItems(collection ast.Expr) (count int) {
	for _, item := range itemsOf(collection) {
		if item.Kind() != ast.LiteralKind {
			count++
		}
	}
	return count
}

// itemsOf returns the items of a list, or the keys and values of a map.
func itemsOf(collection ast.Expr) []ast.Expr {
	items := collection.AsList().Elements()
	for _, entry := range collection.AsMap().Entries() {
		items = append(items, entry.AsMapEntry().Key(), entry.AsMapEntry().Value())
	}
	return items
}
