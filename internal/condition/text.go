package condition

import (
	"strings"

	"github.com/google/cel-go/cel"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/condition/budget"
	"github.com/kubeawait/kubeawait/internal/condition/celexpr"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Text picks some text out of an object.
type Text struct {
	program celexpr.Program
	// condition is set in place of the program.
	condition Condition
}

// ParseText compiles a CEL expression that yields a string or a status condition. It also takes
// "condition=Type[=Status]", which yields that condition while it has that status.
func ParseText(text string) (t Text, err error) {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "condition=") {
		t.condition, err = parseOne(text, budget.MaxSteps)
	} else {
		t.program, err = compileCEL(text, cel.StringType, "a string or a condition")
	}
	return t, err
}

// From returns the text, or "" if the object does not have it or is a Secret.
func (t Text) From(u *unstructured.Unstructured, options Options) string {
	if t.condition != nil {
		if out := t.condition.Check(u, options); out.Met {
			return out.Seen
		}
		return ""
	}
	value, err := t.program.Eval(budget.New(budget.MaxSteps, options.TimeUp), u.Object, status.Conditions(u), options.Generation)
	if err != nil || secret.Is(u) {
		return ""
	}
	if text, isText := value.Value().(string); isText {
		return strings.TrimSpace(text)
	}
	c := status.ReadCondition("", value.Value())
	switch {
	case c.Type == "":
		return c.Message
	case c.Status == "": // some kinds list only the conditions that hold
		c.Status = "True"
	}
	return c.String()
}
