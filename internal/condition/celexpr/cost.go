package celexpr

import (
	"strings"

	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"

	"github.com/kubeawait/kubeawait/internal/condition/budget"
)

// budgetVariable holds an evaluation's *budget.
const budgetVariable = "@budget"

// stepsPerError is for making an error, which a loop or "||" may go on to ignore.
const stepsPerError = 20

// passesToConvert is for making a protobuf value.
const passesToConvert = 40

func budgetOf(variables interpreter.Activation) *budget.Budget {
	b, _ := variables.ResolveName(budgetVariable)
	return b.(*budget.Budget)
}

// planPayments returns a decorator that carries out the calls that [rewriter.addPayments] has added,
// and matches. It checks regular expressions that are literals, at the expense of the budget.
func planPayments(b *budget.Budget) interpreter.InterpretableDecorator {
	return func(node interpreter.Interpretable) (interpreter.Interpretable, error) {
		call, isCall := node.(interpreter.InterpretableCall)
		switch {
		case !isCall:
		case call.Function() == overloads.Matches:
			m := match{call, call.Args()[0], call.Args()[1]}
			if source, isLiteral := literal(m.source).(types.String); isLiteral {
				return m, b.Run(func() error { return b.CheckRegexp(string(source)) })
			}
			return m, nil
		case call.Function() == payFixed:
			steps, _ := literal(call.Args()[1]).(types.Int)
			return payment{call.Args()[0], payFixed, int(steps)}, nil
		case strings.HasPrefix(call.Function(), payPrefix):
			return payment{call.Args()[0], call.Function(), 0}, nil
		}
		return node, nil
	}
}

func literal(node interpreter.Interpretable) ref.Val {
	if constant, ok := node.(interpreter.InterpretableConst); ok {
		return constant.Value()
	}
	return nil
}

// payment yields the value of its operand, once what is about to be done with that is paid for.
type payment struct {
	interpreter.Interpretable
	function string
	steps    int
}

func (p payment) Eval(variables interpreter.Activation) ref.Val {
	b := budgetOf(variables)
	b.Spend(p.steps)
	value := p.Interpretable.Eval(variables)
	list, isList := value.(traits.Lister)
	switch {
	case types.IsError(value):
		b.Spend(stepsPerError)
	case p.function == payAll, p.function == paySearch && isList:
		b.ReadAll(value)
	case p.function == payConvert:
		b.ReadSlowly(value, passesToConvert)
	case p.function == payAppend && isList:
		b.Spend(sizeOf(list))
	case p.function == payText, p.function == payAppend:
		b.ReadText(value)
	case p.function == payFlatten && isList:
		return flatten(b, list)
	case p.function == payKeys && !isList:
		b.Spend(sizeOf(value))
	}
	return value
}

func sizeOf(value ref.Val) int {
	var size types.Int
	if sized, ok := value.(traits.Sizer); ok {
		size, _ = sized.Size().(types.Int)
	}
	return int(size)
}

// flatten copies a sum of lists. cel-go only links the two, so that each access would walk all earlier sums.
func flatten(b *budget.Budget, list traits.Lister) ref.Val {
	if _, isLoopResult := list.(traits.MutableLister); isLoopResult {
		return list
	}
	b.SpendEach(sizeOf(list), budget.StepsPerField)
	items := make([]ref.Val, sizeOf(list))
	for i := range items {
		items[i] = list.Get(types.Int(i))
	}
	return types.NewRefValList(types.DefaultTypeAdapter, items)
}

// match is the function matches.
type match struct {
	interpreter.Interpretable
	text, source interpreter.Interpretable
}

func (m match) Eval(variables interpreter.Activation) ref.Val {
	var operands [2]string
	for i, operand := range [...]interpreter.Interpretable{m.text, m.source} {
		value := operand.Eval(variables)
		text, isText := value.(types.String)
		if !isText {
			return types.MaybeNoSuchOverloadErr(value)
		}
		operands[i] = string(text)
	}
	found, err := budgetOf(variables).Matches(operands[0], operands[1])
	if err != nil {
		return types.WrapErr(err)
	}
	return types.Bool(found)
}
