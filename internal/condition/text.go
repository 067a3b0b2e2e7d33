package condition

import (
	"strings"

	"github.com/google/cel-go/cel"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Text is a CEL expression that picks some text out of an object.
type Text struct{ program program }

// ParseText compiles an expression that yields a string or a status condition.
func ParseText(text string) (Text, error) {
	p, err := newProgram(text, cel.StringType, "a string or a condition")
	return Text{p}, err
}

// From returns the text, or "" if the object does not have it or is a Secret. generation is as in [Condition].
func (t Text) From(u *unstructured.Unstructured, generation int64) string {
	value, err := t.program.eval(u.Object, conditionsByType{status.Conditions(u), generation})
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
