package jsonpath

import (
	"regexp"
	"strconv"
	"strings"

	rfc9535 "github.com/theory/jsonpath"
	"github.com/theory/jsonpath/registry"
	"github.com/theory/jsonpath/spec"

	"github.com/kubeawait/kubeawait/internal/condition/budget"
)

// stepsPerSelection is for one use of a selector, which allocates its result.
const stepsPerSelection = 4

// passesToCompare is for comparing lists and maps, which the library does by reflection.
const passesToCompare = 3

// selectWithin evaluates a path of RFC 9535. The library has no limit of its own, so the
// path is parsed anew, and its segments and functions are replaced with ones that spend this budget.
func selectWithin(b *budget.Budget, source string, object map[string]any) ([]any, error) {
	functions := registry.New()
	for _, name := range []string{"length", "count", "value", "match", "search"} {
		function := functions.Get(name)
		*function = *meterFunction(b, *function)
	}
	parsed, err := rfc9535.NewParser(rfc9535.WithRegistry(functions)).Parse(source)
	if err != nil {
		return nil, err
	}
	meterQuery(b, parsed.Query())
	return parsed.Select(object), nil
}

func meterQuery(b *budget.Budget, query *spec.PathQuery) {
	segments := query.Segments()
	for i, segment := range segments {
		metered := meteredSegment{Selector: spec.Wildcard(), segment: segment, budget: b}
		for _, selector := range segment.Selectors() {
			switch selector := selector.(type) {
			case spec.Name:
				metered.steps += stepsPerSelection + len(selector)/budget.BytesPerStep
			case spec.Index:
				metered.steps += stepsPerSelection
			case *spec.FilterSelector:
				metered.stepsPerChild += meterFilter(b, selector.LogicalOr)
			default:
				metered.stepsPerChild += stepsPerSelection
			}
		}
		metered.steps += metered.stepsPerChild
		segments[i] = spec.Child(metered)
	}
}

// meteredSegment is a whole segment in the guise of one selector.
type meteredSegment struct {
	spec.Selector        // only for the methods that the library does not export
	segment              *spec.Segment
	budget               *budget.Budget
	steps, stepsPerChild int
}

func (s meteredSegment) Select(current, root any) []any { return s.add(nil, current, root) }

func (s meteredSegment) add(found []any, current, root any) []any {
	items, _ := current.([]any)
	fields, _ := current.(map[string]any)
	s.budget.Spend(s.steps)
	s.budget.SpendEach(len(items)+len(fields), s.stepsPerChild)
	for _, selector := range s.segment.Selectors() {
		found = append(found, selector.Select(current, root)...)
	}
	if s.segment.IsDescendant() {
		for _, item := range items {
			found = s.add(found, item, root)
		}
		for _, item := range fields {
			found = s.add(found, item, root)
		}
	}
	return found
}

// meterFilter returns the steps of one test, without those that its queries and comparisons spend themselves.
func meterFilter(b *budget.Budget, filter spec.LogicalOr) (steps int) {
	for _, all := range filter {
		for i, test := range all {
			switch test := test.(type) {
			case *spec.ParenExpr:
				steps += 1 + meterFilter(b, test.LogicalOr)
				continue
			case *spec.NotParenExpr:
				steps += 1 + meterFilter(b, test.LogicalOr)
				continue
			case *spec.ExistExpr:
				meterQuery(b, test.PathQuery)
			case *spec.NonExistExpr:
				meterQuery(b, test.PathQuery)
			case spec.NonExistExpr:
				meterQuery(b, test.PathQuery)
			case *spec.CompExpr:
				all[i] = meterComparison(b, test)
			}
			text := test.String()
			steps += stepsPerSelection + strings.Count(text, "[") + strings.Count(text, "(") + len(text)/budget.BytesPerStep
		}
	}
	return steps
}

// firstSelector matches a name or an index, as the library prints it.
var firstSelector = regexp.MustCompile(`^\[("(?:[^"\\]|\\.)*"|-?\d+)\]`)

// meterComparison pays for the left side, since a comparison reads no more than either side has. The
// library shows the sides only as text. A literal is short, and a function pays for its result.
func meterComparison(b *budget.Budget, comparison *spec.CompExpr) spec.BasicExpr {
	text := comparison.String()
	if text[0] != '$' && text[0] != '@' {
		return comparison
	}
	var selectors []spec.Selector
	for rest := text[1:]; firstSelector.MatchString(rest); {
		found := firstSelector.FindStringSubmatch(rest)
		rest = rest[len(found[0]):]
		if name, err := strconv.Unquote(found[1]); err == nil {
			selectors = append(selectors, spec.Name(name))
		} else if index, err := strconv.Atoi(found[1]); err == nil {
			selectors = append(selectors, spec.Index(index))
		}
	}
	pay := spec.Extension("pay", spec.FuncLogical, nil, func(args []spec.PathValue) spec.PathValue {
		b.ReadSlowly(valueOf(args[0]), passesToCompare)
		return spec.LogicalTrue
	})
	return spec.And(spec.Function(pay, spec.SingularQuery(text[0] == '$', selectors...)), comparison)
}

func meterFunction(b *budget.Budget, function spec.FuncExtension) *spec.FuncExtension {
	name := function.Name()
	validate := func(args []spec.FuncExprArg) error { // the only place where the library shows the arguments
		err := function.Validate(args)
		for _, arg := range args {
			if query, ok := arg.(*spec.PathQuery); ok {
				meterQuery(b, query)
			}
		}
		return err
	}
	return spec.Extension(name, function.ReturnType(), validate, func(args []spec.PathValue) spec.PathValue {
		if name == "match" || name == "search" {
			return spec.Logical(matchesIRegexp(b, valueOf(args[0]), valueOf(args[1]), name == "match"))
		}
		b.ReadText(valueOf(args[0]))
		result := function.Evaluate(args)
		b.ReadSlowly(valueOf(result), passesToCompare)
		return result
	})
}

// valueOf returns nil for a missing value, and for a list of nodes.
func valueOf(value spec.PathValue) any {
	if single, ok := value.(*spec.ValueType); ok && single != nil {
		return single.Value()
	}
	return nil
}

// dots matches a dot, and the escapes and classes in which a dot is only itself.
var dots = regexp.MustCompile(`(?s)\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\.`)

// matchesIRegexp is false for anything but a string and a valid regular expression, in which a dot is no line ending.
func matchesIRegexp(b *budget.Budget, value, expression any, whole bool) bool {
	text, isText := value.(string)
	source, isSource := expression.(string)
	if !isText || !isSource {
		return false
	}
	b.SpendEach(len(source)+1, stepsPerSelection)
	source = dots.ReplaceAllStringFunc(source, func(found string) string {
		if found == "." {
			return `[^\n\r]`
		}
		return found
	})
	if whole {
		source = `\A(?:` + source + `)\z`
	}
	found, _ := b.Matches(text, source)
	return found
}
