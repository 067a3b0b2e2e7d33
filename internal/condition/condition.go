// Package condition compiles and checks the conditions that users write: a
// status condition, a JSONPath, or a CEL expression. A compiled condition is safe
// for concurrent use, and never modifies an object.
//
// This package says what a result means: met, not yet, stale or too costly. The packages
// below it evaluate each language (celexpr, jsonpath), and limit the work (budget).
package condition

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/condition/budget"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
)

// maxLength is the most bytes that one condition may have.
const maxLength = 4096

// maxItems is the most conditions that one array may have.
const maxItems = 64

var errTooLong = fmt.Errorf("longer than %d bytes", maxLength)

// Condition is a compiled test of an object.
type Condition interface {
	// Check tests the object.
	Check(u *unstructured.Unstructured, options Options) Outcome
	// ReadsMetadata reports whether the test may read more than the spec and the status.
	ReadsMetadata() bool
	// ReadsStatus reports whether the test may read the status.
	ReadsStatus() bool
	// String returns the condition as the user wrote it.
	String() string
}

// Options are what a check needs to know beside the object.
type Options struct {
	// Generation is the least that a status condition must report to make the test hold. 0 trusts them all.
	Generation int64
	// TimeUp, once closed, makes a heavy evaluation give up if it would have to wait for its turn. It may be nil.
	TimeUp <-chan struct{}
}

// Outcome is the result of a check. Its texts never hold a Secret's values.
type Outcome struct {
	Met bool
	// Stale says that the answer rests on a status condition of an earlier
	// generation. Met is then false.
	Stale bool
	// Missing says that the test met a field that is not there. Met is then false.
	Missing bool
	// TooCostly says that the test was given up, so that nothing is known. Met is then false, and Warning is set.
	TooCostly bool
	// Seen gives the current values of what was read.
	Seen    string
	Warning string

	gaveUp bool // for lack of time, and not of steps
}

// tooCostly is the outcome of a check that its budget has ended.
func tooCostly(b *budget.Budget, text string) Outcome {
	if b.GaveUp() {
		return Outcome{TooCostly: true, Seen: "the expression was not evaluated in time", Warning: "cannot evaluate " + text + ": other costly expressions took the time", gaveUp: true}
	}
	return Outcome{TooCostly: true, Seen: "the expression is too costly to evaluate", Warning: fmt.Sprintf("cannot evaluate %s: %s", text, budget.ErrTooCostly)}
}

// Parse compiles "condition=Type[=Status]", "jsonpath={.path}[=value]", or a JSON
// array of these. The items of an array share the work that one check may do.
func Parse(text string) ([]Condition, error) {
	items := []string{text}
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		items = nil
		if err := json.Unmarshal([]byte(text), &items); err != nil {
			return nil, fmt.Errorf("not a JSON array of strings: %w", err)
		}
		if len(items) == 0 {
			return nil, errors.New("the array is empty")
		}
	}
	if len(items) > maxItems {
		return nil, fmt.Errorf("the array has more than %d items", maxItems)
	}
	conditions := make([]Condition, len(items))
	for i, item := range items {
		condition, err := parseOne(strings.TrimSpace(item), budget.MaxSteps/len(items))
		if err != nil && len(items) > 1 {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		} else if err != nil {
			return nil, err
		}
		conditions[i] = condition
	}
	return conditions, nil
}

// ParseEither compiles one test in the form of [Parse] if it begins like one, and otherwise as CEL.
func ParseEither(text string) (Condition, error) {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "condition=") || strings.HasPrefix(text, "jsonpath=") {
		return parseOne(text, budget.MaxSteps)
	}
	return ParseCEL(text)
}

func parseOne(text string, steps int) (Condition, error) {
	if len(text) > maxLength {
		return nil, errTooLong
	}
	form, rest, _ := strings.Cut(text, "=")
	switch strings.ToLower(strings.TrimSpace(form)) {
	case "condition":
		return parseNamed(text, rest)
	case "jsonpath":
		return parsePath(text, rest, steps)
	}
	return nil, errors.New(`it must begin with "condition=" or "jsonpath="`)
}

// named tests the status of one of status.conditions.
type named struct{ text, conditionType, status string }

func parseNamed(text, rest string) (Condition, error) {
	conditionType, want, hasStatus := strings.Cut(rest, "=")
	conditionType, want = unquote(conditionType), unquote(want)
	switch {
	case conditionType == "":
		return nil, errors.New("the condition's type is missing")
	case hasStatus && want == "":
		return nil, errors.New(`the status after "=" is missing`)
	case strings.Contains(conditionType, ",") || strings.ContainsAny(want, ",="):
		return nil, errors.New("one condition has one type and one status; give several as a JSON array")
	}
	return named{text, conditionType, cmp.Or(want, "True")}, nil
}

func (n named) String() string { return n.text }

func (named) ReadsMetadata() bool { return false }

func (named) ReadsStatus() bool { return true }

func (n named) Check(u *unstructured.Unstructured, options Options) Outcome {
	return n.among(status.Conditions(u), options.Generation)
}

func (n named) among(conditions status.List, generation int64) Outcome {
	c, found := conditions.Find(n.conditionType)
	switch {
	case !found:
		return Outcome{Missing: true, Seen: "no condition " + n.conditionType}
	case c.Stale(generation):
		return Outcome{Stale: true, Seen: c.Outdated(generation)}
	}
	return Outcome{Met: strings.EqualFold(c.Status, n.status), Seen: c.String(), Warning: c.Warning}
}

// unquote drops the spaces and the pair of quotes that a shell would have taken.
func unquote(s string) string {
	s = strings.TrimSpace(s)
	if len(s) >= 2 && s[0] == s[len(s)-1] && (s[0] == '"' || s[0] == '\'') {
		return s[1 : len(s)-1]
	}
	return s
}

// show describes a value of u. Even a Secret's metadata is hidden, since kubectl
// keeps a copy of the data in an annotation.
func show(u *unstructured.Unstructured, value any) string {
	if value != nil && secret.Is(u) {
		return "set (value hidden)"
	}
	return status.Show(value)
}

// showError hides an error about a Secret, which could quote a value.
func showError(u *unstructured.Unstructured, err error) string {
	if secret.Is(u) {
		return "it does not fit the object"
	}
	return err.Error()
}
