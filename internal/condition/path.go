package condition

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/condition/budget"
	"github.com/kubeawait/kubeawait/internal/condition/jsonpath"
	"github.com/kubeawait/kubeawait/internal/status"
)

// path tests that a JSONPath selects something, and, if a value is given, that
// all it selects has that value.
type path struct {
	text, path string
	want       *string
	find       jsonpath.Finder
	// steps is the budget of one check.
	steps int
}

// parsePath takes the budget of one check.
func parsePath(text, rest string, steps int) (Condition, error) {
	source, value, hasValue := cutValue(rest)
	p := path{text: text, path: unquote(source), steps: steps}
	if hasValue {
		value = strings.TrimSpace(value)
		if value == "" || value[0] == '=' {
			return nil, errors.New(`the path must be followed by one "=" and a value, or by nothing`)
		}
		if value[0] == '{' {
			return nil, errors.New("the value must be a literal; to compare two fields, use ready-when")
		}
		value = unquote(value)
		p.want = &value
	}
	if strings.HasPrefix(p.path, "{") {
		if !strings.HasSuffix(p.path, "}") {
			return nil, errors.New(`the path must end with "}"`)
		}
		p.path = strings.TrimSpace(p.path[1 : len(p.path)-1])
	}
	var err error
	p.find, err = jsonpath.Compile(p.path)
	return &remembering{Condition: p}, err
}

// cutValue splits at the first "=" that is outside all brackets and quotes.
func cutValue(s string) (source, value string, found bool) {
	var depth int
	var quote byte
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case depth > 0 && (c == '"' || c == '\''):
			quote = c
		case c == '{' || c == '[' || c == '(':
			depth++
		case c == '}' || c == ']' || c == ')':
			depth--
		case c == '=' && depth == 0:
			return s[:i], s[i+1:], true
		}
	}
	return s, "", false
}

func (p path) String() string { return p.text }

// ownFields matches a path that stays within the spec or the status, unless a filter in it starts at the root again.
var ownFields = regexp.MustCompile(`^\$?\.?(spec|status)\b[^$]*$`)

func (p path) ReadsMetadata() bool { return !ownFields.MatchString(p.path) }

// givenFields is the same for the metadata and the spec.
var givenFields = regexp.MustCompile(`^\$?\.?(metadata|spec)\b[^$]*$`)

func (p path) ReadsStatus() bool { return !givenFields.MatchString(p.path) }

func (p path) Check(u *unstructured.Unstructured, options Options) Outcome {
	b := budget.New(p.steps, options.TimeUp)
	values, err := p.values(b, u.Object)
	if errors.Is(err, budget.ErrTooCostly) {
		return tooCostly(b, p.path)
	} else if err != nil {
		return Outcome{Seen: p.path + " cannot be read", Warning: p.path + ": " + showError(u, err)}
	}
	out := Outcome{Met: p.matches(values), Missing: len(values) == 0, Seen: p.path + " is " + showAll(u, values)}
	if p.want != nil && len(values) > 0 {
		if _, isScalar := status.Scalar(values[0]); !isScalar {
			out.Warning = p.path + " selects a list or a map, which never equals a value"
		}
	}
	blank := func(map[string]any) map[string]any { return nil }
	if masked, changed := (masker{options.Generation, blank}).object(u.Object); changed {
		switch fresh, err := p.values(b, masked); {
		case errors.Is(err, budget.ErrTooCostly):
			return tooCostly(b, p.path)
		case len(fresh) < len(values) && (p.want != nil || len(fresh) == 0): // a stale condition was read
			return Outcome{Stale: true, Seen: out.Seen + staleNote}
		}
	}
	return out
}

// values returns what the path selects, without nulls and masked conditions.
func (p path) values(b *budget.Budget, object map[string]any) (values []any, err error) {
	err = b.Run(func() (err error) {
		values, err = p.find(b, object)
		for _, value := range values { // for comparing them
			b.Spend(1)
			b.ReadText(value)
		}
		return err
	})
	return slices.DeleteFunc(values, func(value any) bool {
		fields, isMap := value.(map[string]any)
		return value == nil || isMap && fields == nil
	}), err
}

func (p path) matches(values []any) bool {
	differs := func(value any) bool {
		text, isScalar := status.Scalar(value)
		return !isScalar || strings.TrimSpace(text) != *p.want
	}
	return len(values) > 0 && (p.want == nil || !slices.ContainsFunc(values, differs))
}

func showAll(u *unstructured.Unstructured, values []any) string {
	const most = 5
	if len(values) == 0 {
		return show(u, nil)
	}
	var parts []string
	for _, value := range values[:min(len(values), most)] {
		parts = append(parts, show(u, value))
	}
	if len(values) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(values)-most))
	}
	return strings.Join(parts, ", ")
}
