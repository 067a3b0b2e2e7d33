package diff

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Hidden stands in an object for a value that is compared, and never shown. Its key is always shown.
type Hidden struct{ Value any }

// form says how a line's value is written.
type form int

const (
	// syntax is YAML's own text, such as "{}" or "|-", or nothing before a nested value.
	syntax form = iota
	// literal is a number, a boolean or null.
	literal
	scalar
	hidden
	// inBlock is one line of a string that has several.
	inBlock
)

// content is what makes two lines the same.
type content struct {
	// parent identifies the keys above the line, so that no line is matched with one of another field.
	parent int
	// indent includes the dashes of lists.
	indent     string
	key, value string
	hasKey     bool
	form       form
}

// line is one line of an object's YAML, with nothing hidden or quoted yet.
type line struct {
	content
	id int
	// block is the whole string of a line that is inBlock, and index is the line's place in it.
	block *block
	index int
}

// identities numbers the distinct lines of both objects, from 1.
type identities map[content]int

func (ids identities) of(c content) int {
	if ids[c] == 0 {
		ids[c] = len(ids) + 1
	}
	return ids[c]
}

func idsOf(lines []line) []int {
	ids := make([]int, len(lines))
	for i, l := range lines {
		ids[i] = l.id
	}
	return ids
}

// linesOf lays an object out as kubectl does, with sorted keys, except that it folds no line.
func linesOf(object map[string]any, ids identities) []line {
	l := layout{ids: ids}
	l.mapping(0, "", object)
	return l.lines
}

type layout struct {
	ids   identities
	lines []line
}

func (l *layout) add(at content, form form, value string) {
	at.form, at.value = form, value
	l.lines = append(l.lines, line{content: at, id: l.ids.of(at)})
}

func (l *layout) mapping(parent int, indent string, fields map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		l.value(content{parent: parent, indent: indent, key: key, hasKey: true}, fields[key])
		indent = withoutDashes(indent)
	}
}

// value adds the lines of a field, or of a list's item.
func (l *layout) value(at content, value any) {
	switch value := value.(type) {
	case map[string]any:
		if len(value) == 0 {
			l.add(at, syntax, "{}")
			return
		}
		parent, indent := l.open(at, "  ")
		l.mapping(parent, indent, value)
	case []any:
		if len(value) == 0 {
			l.add(at, syntax, "[]")
			return
		}
		parent, indent := l.open(at, "")
		for _, item := range value {
			l.value(content{parent: parent, indent: indent + "- "}, item)
			indent = withoutDashes(indent)
		}
	case string:
		if strings.Contains(value, "\n") {
			l.block(at, value)
			return
		}
		l.add(at, scalar, value)
	case Hidden:
		l.add(at, hidden, asJSON(value.Value))
	default:
		l.add(at, literal, asJSON(value))
	}
}

// open adds the line of a key whose value follows below it, and returns where that value goes. An item has no such line.
func (l *layout) open(at content, deeper string) (parent int, indent string) {
	if !at.hasKey {
		return at.parent, at.indent
	}
	l.add(at, syntax, "")
	return l.fieldOf(at), withoutDashes(at.indent) + deeper
}

// fieldOf identifies a field, whatever its value and its place in a list's item.
func (l *layout) fieldOf(at content) int {
	return l.ids.of(content{parent: at.parent, key: at.key, hasKey: at.hasKey})
}

func (l *layout) block(at content, value string) {
	body, endsInBreak := strings.CutSuffix(value, "\n")
	header := "|"
	if strings.HasPrefix(strings.TrimLeft(body, "\n"), " ") {
		header += "2"
	}
	if !endsInBreak {
		header += "-"
	} else if body == "" || strings.HasSuffix(body, "\n") {
		header += "+"
	}
	l.add(at, syntax, header)
	inner := content{parent: l.fieldOf(at), indent: withoutDashes(at.indent), form: inBlock}
	if at.hasKey {
		inner.indent += "  "
	}
	whole := &block{lines: strings.Split(body, "\n")}
	for i, text := range whole.lines {
		inner.value = text
		l.lines = append(l.lines, line{content: inner, id: l.ids.of(inner), block: whole, index: i})
	}
}

func withoutDashes(indent string) string { return strings.ReplaceAll(indent, "-", " ") }

func asJSON(value any) string {
	encoded, _ := json.Marshal(value) // it came from JSON, or has been sent as JSON
	return string(encoded)
}
