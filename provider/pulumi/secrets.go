package pulumi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// shortestSecret is Pulumi's own limit for filtering logs. Blanking every "1" or "v1"
// would ruin a message, and the gaps would give the value away.
const shortestSecret = 3

// Redact returns text without the operation's secrets, and without Pulumi's colour directives.
// The other methods apply it themselves; it is for text that Pulumi gets in another way, such as
// a Check failure.
func (op *Operation) Redact(text string) string { return withoutDirectives(op.redactor.Hide(text)) }

// withoutDirectives defuses <{%fg 1%}> and the like, which Pulumi's display obeys in any message.
func withoutDirectives(text string) string { return strings.ReplaceAll(text, "<{%", "<{ %") }

// secretsIn lists the secret strings and numbers in a value.
func secretsIn(value resource.PropertyValue, marked bool) (all []string) {
	switch {
	case value.IsSecret():
		return secretsIn(value.SecretValue().Element, true)
	case value.IsArray():
		for _, item := range value.ArrayValue() {
			all = append(all, secretsIn(item, marked)...)
		}
	case value.IsObject():
		for _, item := range value.ObjectValue() {
			all = append(all, secretsIn(item, marked)...)
		}
	case marked && value.IsString():
		all = []string{value.StringValue()}
	case marked && value.IsNumber():
		all = []string{strconv.FormatFloat(value.NumberValue(), 'f', -1, 64)}
	}
	return slices.DeleteFunc(all, func(secret string) bool { return len(strings.TrimSpace(secret)) < shortestSecret })
}
