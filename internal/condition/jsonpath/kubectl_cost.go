package jsonpath

import (
	"maps"
	"slices"

	kubectl "k8s.io/client-go/util/jsonpath"

	"github.com/kubeawait/kubeawait/internal/condition/budget"
)

// payForKubectl pays for one node of a path in kubectl's dialect, whose evaluation cannot be
// stopped once it has begun. It returns all that the node could select, as if each filter passed.
func payForKubectl(b *budget.Budget, node kubectl.Node, values []any) (selected []any) {
	b.Spend(1)
	switch n := node.(type) {
	case *kubectl.ListNode:
		for _, step := range n.Nodes {
			values = payForKubectl(b, step, values)
		}
		return values
	case *kubectl.UnionNode:
		for _, branch := range n.Nodes {
			selected = append(selected, payForKubectl(b, branch, values)...)
		}
		return selected
	}
	for _, value := range values {
		b.Spend(stepsPerSelection)
		items, _ := value.([]any)
		switch n := node.(type) {
		case *kubectl.FieldNode:
			b.ReadText(n.Value)
			fields, _ := value.(map[string]any)
			if field, ok := fields[n.Value]; ok {
				selected = append(selected, field)
			}
		case *kubectl.ArrayNode:
			if index := n.Params[0].Value; n.Params[1].Derived && len(items) > 0 {
				items = []any{items[(index%len(items)+len(items))%len(items)]}
			}
			b.SpendEach(len(items), stepsPerSelection)
			selected = append(selected, items...)
		case *kubectl.FilterNode:
			for _, item := range items {
				for _, side := range []*kubectl.ListNode{n.Left, n.Right} {
					for _, operand := range payForKubectl(b, side, []any{item}) {
						b.Spend(stepsPerSelection)
						b.ReadText(operand)
					}
				}
			}
			selected = append(selected, items...)
		case *kubectl.WildcardNode:
			selected = append(selected, childrenOf(b, value)...)
			if text, isText := value.(string); isText {
				b.SpendEach(len(text), stepsPerSelection)
				selected = append(selected, make([]any, len(text))...)
			}
		case *kubectl.RecursiveNode:
			selected = addDescendants(b, selected, value, 0)
		case *kubectl.TextNode:
			b.ReadText(n.Text)
		}
	}
	return selected
}

// childrenOf pays for a string's bytes too, which are its children to kubectl.
func childrenOf(b *budget.Budget, value any) []any {
	switch v := value.(type) {
	case []any:
		b.SpendEach(len(v), stepsPerSelection)
		return v
	case map[string]any:
		b.SpendEach(len(v), budget.StepsPerField)
		return slices.Collect(maps.Values(v))
	case string:
		b.Spend(len(v))
	}
	return nil
}

// addDescendants pays for the depth as well, since kubectl copies the results at each level.
func addDescendants(b *budget.Budget, found []any, value any, depth int) []any {
	children := childrenOf(b, value)
	if _, isText := value.(string); isText || len(children) > 0 {
		b.Spend(depth)
		found = append(found, value)
	}
	for _, child := range children {
		found = addDescendants(b, found, child, depth+1)
	}
	return found
}
