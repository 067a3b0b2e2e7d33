package managed

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// self is the key by which a Set holds a field that also has owned fields within it.
const self = "."

// Path leads to a field by the keys of a [Set].
type Path []string

// PathOf returns the path of some map members.
func PathOf(names ...string) Path {
	path := make(Path, len(names))
	for i, name := range names {
		path[i] = "f:" + name
	}
	return path
}

// Within reports whether the path is another, or leads into it.
func (p Path) Within(other Path) bool {
	return len(p) >= len(other) && slices.Equal(p[:len(other)], other)
}

// Name returns the name of the map member that the path ends in, or "" if it ends in a list's item.
func (p Path) Name() string {
	name, isMember := strings.CutPrefix(p[len(p)-1], "f:")
	if !isMember {
		return ""
	}
	return name
}

// IsKey reports whether the path ends in one of the fields that identify a list's item.
func (p Path) IsKey() bool {
	if len(p) < 2 {
		return false
	}
	_, isKey := KeyFields(p[len(p)-2])[p.Name()]
	return isKey
}

// KeyFields returns the fields in the key of a list's item, or nil for any other key of a Set.
func KeyFields(key string) (fields map[string]any) {
	encoded, isItem := strings.CutPrefix(key, "k:")
	if isItem {
		_ = json.Unmarshal([]byte(encoded), &fields) // the server has checked it
	}
	return fields
}

// String returns the path as the API server writes it in a conflict: .spec.containers[name="app"].image.
func (p Path) String() string {
	var text strings.Builder
	for _, key := range p {
		switch prefix, rest, _ := strings.Cut(key, ":"); prefix {
		case "f":
			text.WriteString("." + rest)
		case "k":
			var fields map[string]json.RawMessage
			_ = json.Unmarshal([]byte(rest), &fields) // the server has checked it
			var pairs []string
			for _, name := range slices.Sorted(maps.Keys(fields)) {
				pairs = append(pairs, name+"="+goSyntax(fields[name]))
			}
			fmt.Fprintf(&text, "[%s]", strings.Join(pairs, ","))
		default:
			fmt.Fprintf(&text, "[=%s]", goSyntax([]byte(rest)))
		}
	}
	return text.String()
}

func goSyntax(encoded []byte) string {
	var text string
	if json.Unmarshal(encoded, &text) != nil {
		return string(encoded)
	}
	return strconv.Quote(text)
}

// SetOf returns the set that holds the paths. It is nil if there are none.
func SetOf(paths ...Path) (s Set) {
	for _, path := range paths {
		s = s.add(path)
	}
	return s
}

func (s Set) add(path Path) Set {
	switch {
	case s == nil:
		s = Set{}
	case s.Whole() != (len(path) == 0):
		s[self] = Set{}
	}
	if len(path) > 0 {
		s[path[0]] = s[path[0]].add(path[1:])
	}
	return s
}

// Paths returns the fields that the set holds, in order: each before those within it.
func (s Set) Paths() []Path { return s.appendPaths(nil, nil) }

func (s Set) appendPaths(paths []Path, at Path) []Path {
	if len(at) > 0 && s.Has(nil) {
		paths = append(paths, at)
	}
	for _, key := range slices.Sorted(maps.Keys(s)) {
		if key != self {
			paths = s[key].appendPaths(paths, append(slices.Clip(at), key))
		}
	}
	return paths
}

// Has reports whether the set holds the very field.
func (s Set) Has(path Path) bool {
	node := s.node(path)
	return node.Whole() || node[self] != nil
}

// Reaches reports whether the set holds the field or one within it.
func (s Set) Reaches(path Path) bool { return s.node(path) != nil }

// HasWithin reports whether the set holds a field within the given one.
func (s Set) HasWithin(path Path) bool { return len(s.node(path)) > 0 }

func (s Set) node(path Path) Set {
	for _, key := range path {
		s = s[key]
	}
	return s
}
