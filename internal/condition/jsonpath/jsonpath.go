// Package jsonpath compiles paths of RFC 9535 and of kubectl's dialect, and evaluates them within a budget.
package jsonpath

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	rfc9535 "github.com/theory/jsonpath"
	kubectl "k8s.io/client-go/util/jsonpath"

	"github.com/kubeawait/kubeawait/internal/condition/budget"
)

// Finder returns what a JSONPath selects, in a slice of its own. Call it within [budget.Budget.Run].
type Finder func(b *budget.Budget, object map[string]any) ([]any, error)

// Compile reads a path as RFC 9535, and failing that in kubectl's dialect. As
// in kubectl, the leading "$" and "." are optional.
func Compile(source string) (Finder, error) {
	source = strings.TrimPrefix(source, "$")
	if source == "" || source == "." {
		return nil, errors.New("the path is empty")
	}
	if source[0] != '.' && source[0] != '[' {
		source = "." + source
	}
	_, err := rfc9535.Parse("$" + source)
	if err == nil {
		return func(b *budget.Budget, object map[string]any) ([]any, error) {
			return selectWithin(b, "$"+source, object)
		}, nil
	}
	if find, ok := compileKubectl("{" + source + "}"); ok {
		return find, nil
	}
	return nil, fmt.Errorf("not a path of RFC 9535 or of kubectl: %w", err)
}

func compileKubectl(template string) (Finder, bool) {
	tree, err := kubectl.Parse("", template)
	if err != nil || len(tree.Root.Nodes) != 1 || !isPath(tree.Root.Nodes[0]) {
		return nil, false
	}
	compiled := kubectl.New("").AllowMissingKeys(true)
	if compiled.Parse(template) != nil {
		return nil, false
	}
	var mu sync.Mutex // a JSONPath keeps state while it runs
	return func(b *budget.Budget, object map[string]any) ([]any, error) {
		payForKubectl(b, tree.Root, []any{object})
		mu.Lock()
		defer mu.Unlock()
		results, err := compiled.FindResults(object)
		if err != nil && strings.Contains(err.Error(), "out of bounds") {
			return nil, nil // a list that is still too short is a missing field
		}
		var values []any
		for _, value := range slices.Concat(results...) {
			if value.IsValid() {
				values = append(values, value.Interface())
			}
		}
		return values, err
	}, true
}

// isPath refuses what kubectl's parser accepts but could never select: template
// text, bare words, empty names and unknown operators.
func isPath(node kubectl.Node) bool {
	switch n := node.(type) {
	case *kubectl.ListNode:
		return len(n.Nodes) > 0 && !slices.ContainsFunc(n.Nodes, func(n kubectl.Node) bool { return !isPath(n) })
	case *kubectl.FieldNode:
		return n.Value != "" && !strings.ContainsAny(n.Value, `=()"'`)
	case *kubectl.FilterNode:
		if n.Operator == "exists" {
			return isPath(n.Left)
		}
		return slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, n.Operator) && isOperand(n.Left) && isOperand(n.Right)
	case *kubectl.UnionNode:
		return !slices.ContainsFunc(n.Nodes, func(n *kubectl.ListNode) bool { return !isPath(n) })
	case *kubectl.ArrayNode, *kubectl.WildcardNode, *kubectl.RecursiveNode:
		return true
	}
	return false
}

func isOperand(list *kubectl.ListNode) bool {
	if len(list.Nodes) == 1 {
		switch list.Nodes[0].(type) {
		case *kubectl.TextNode, *kubectl.IntNode, *kubectl.FloatNode, *kubectl.BoolNode:
			return true
		}
	}
	return len(list.Nodes) == 0 || isPath(list) // empty is "@" itself
}
