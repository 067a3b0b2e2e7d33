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
	hide    Hide
	blocks  map[*string][]string
	scalars map[string]string
}

func newRenderer(hide Hide) renderer {
	return renderer{hide, map[*string][]string{}, map[string]string{}}
}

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
		if r.blocks[l.block] == nil {
			r.blocks[l.block] = strings.Split(r.hide(*l.block), "\n")
		}
		return r.blocks[l.block][l.index]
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
	return r.hide(field(r.scalar(l.key), value)) // a line of a Secret's file is a secret too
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
