package diff

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubeawait/kubeawait/internal/text"
)

const redacted = "[redacted]"

// renderer turns lines into text that is safe to print. It sees only those that are shown, since hiding is the costly part.
type renderer struct {
	hide Hide
	// These keep what is done, since a schema repeats most of its text.
	scalars, fields map[string]string
}

func newRenderer(hide Hide) renderer { return renderer{hide, map[string]string{}, map[string]string{}} }

func (r renderer) render(lines []line) []string {
	rendered := make([]string, len(lines))
	for i, l := range lines {
		rendered[i] = l.indent + text.Escaped(r.text(l))
	}
	return rendered
}

func (r renderer) text(l line) string {
	value := l.value
	switch l.form {
	case inBlock:
		return l.block.show(l.index, r.hide)
	case hidden:
		return field(quote(l.key), quote(redacted))
	case scalar:
		value = r.scalar(value)
	case literal:
		value = r.hide(value)
	case syntax:
	}
	if !l.hasKey {
		return value
	}
	whole := field(r.scalar(l.key), value)
	if len(value) > text.MaxLine && !strings.Contains(value, redacted) {
		return whole // were it a line of a Secret, the value would have held a piece of it
	}
	if r.fields[whole] == "" {
		r.fields[whole] = r.hide(whole) // a line of a file in a Secret is a secret too
	}
	return r.fields[whole]
}

func (r renderer) scalar(value string) string {
	if r.scalars[value] == "" {
		r.scalars[value] = quote(r.hide(value))
	}
	return r.scalars[value]
}

func field(key, value string) string {
	if value == "" {
		return key + ":"
	}
	return key + ": " + value
}

// quote returns a string as YAML on one line.
func quote(value string) string {
	encoded, err := yaml.Marshal(value)
	if first, rest, _ := strings.Cut(string(encoded), "\n"); err == nil && rest == "" && !strings.HasPrefix(first, "!") {
		return first
	}
	return strconv.Quote(value)
}
