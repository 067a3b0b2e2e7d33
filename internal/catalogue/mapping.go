package catalogue

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/kubeawait/kubeawait/internal/settings"
)

// maxItems bounds the tests under one key, each of which may spend a whole budget.
const maxItems = 64

// file is what the mappings of one file share.
type file struct {
	lines [][]rune
	// bytesLeft counts a value once for each alias of it.
	bytesLeft int
}

// isTagged reports whether a value begins with !. The parser drops that, and with it a test's negation.
func (f *file) isTagged(node *yaml.Node) bool {
	if node.Line > len(f.lines) || node.Column > len(f.lines[node.Line-1]) {
		return false
	}
	rest := f.lines[node.Line-1][node.Column-1:]
	if node.Anchor != "" {
		rest = rest[min(len(node.Anchor)+1, len(rest)):]
	}
	first := slices.IndexFunc(rest, func(r rune) bool { return r != ' ' })
	return first >= 0 && rest[first] == '!'
}

// mapping hands out the values of a YAML map, and keeps the first error.
type mapping struct {
	node   *yaml.Node
	values map[string]yaml.Node
	asked  []string
	file   *file
	err    error
}

func newMapping(node *yaml.Node, in *file) *mapping {
	m := &mapping{node: node, file: in}
	if node.Kind != yaml.MappingNode {
		m.refuse(node, "wanted a map with keys such as group, kind and ready-when")
	} else if err := node.Decode(&m.values); err != nil {
		m.err = fromYAML(err, node.Line)
	}
	return m
}

func (m *mapping) refuse(at *yaml.Node, format string, args ...any) {
	m.err = cmp.Or(m.err, errorAt(at.Line, format, args...))
}

// take returns the value of a key, or nil.
func (m *mapping) take(key string) *yaml.Node {
	m.asked = append(m.asked, key)
	if value, given := m.values[key]; given {
		return cmp.Or(value.Alias, &value)
	}
	return nil
}

// list returns the scalars under a key, which holds one or a list of them.
func (m *mapping) list(key string) []*yaml.Node {
	node := m.take(key)
	if node == nil {
		return nil
	}
	items := itemsOf(node)
	switch {
	case len(items) == 0:
		m.refuse(node, "%s has no value", key)
	case len(items) > maxItems:
		m.refuse(node, "%s has more than the limit of %d values", key, maxItems)
	}
	for _, item := range items {
		if m.file.bytesLeft -= len(item.Value) + 1; m.file.bytesLeft < 0 {
			m.refuse(item, "aliases expand past the limit of %d KiB", MaxBytes>>10)
		}
		if item.Kind != yaml.ScalarNode || m.file.isTagged(item) { // unquoted, "a ? b : c" is a map
			m.refuse(item, `%s must be text, or a list of texts: quote one that begins with ! or holds ": "`, key)
		}
	}
	return items
}

// one returns the scalar under a key, or nil.
func (m *mapping) one(key string) *yaml.Node {
	items := m.list(key)
	if len(items) == 0 {
		return nil
	}
	if len(items) > 1 {
		m.refuse(items[1], "%s takes one value", key)
	}
	return items[0]
}

func (m *mapping) flag(key string) (set bool) {
	if node := m.one(key); node != nil && node.Decode(&set) != nil {
		var err error
		if set, err = strconv.ParseBool(node.Value); err != nil {
			m.refuse(node, "%s must be true or false", key)
		}
	}
	return set
}

func (m *mapping) duration(key string) (d time.Duration) {
	if node := m.one(key); node != nil {
		var err error
		if d, err = settings.Duration(node.Value); err != nil {
			m.refuse(node, "%s: %v", key, err)
		}
	}
	return d
}

func (m *mapping) patterns(key string) (patterns []string) {
	for _, node := range m.list(key) {
		pattern := strings.TrimSpace(node.Value)
		if _, err := path.Match(pattern, ""); err != nil || strings.ContainsAny(pattern, "/, ") {
			m.refuse(node, "%s must be a name with no version, a pattern with *, or a list of those", key)
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

func expressions[T any](m *mapping, key string, parse func(string) (T, error)) (list []expression[T]) {
	for _, node := range m.list(key) {
		text := node.Value
		list = append(list, expression[T]{text, node.Line, sync.OnceValues(func() (T, error) {
			compiled, err := parse(text)
			if err != nil {
				err = fmt.Errorf("%s: %w", key, err)
			}
			return compiled, err
		})})
	}
	return list
}

// finish returns the first error, which may be a key that no one asked for or one that is missing.
func (m *mapping) finish(required ...string) error {
	for _, key := range slices.Sorted(maps.Keys(m.values)) {
		if !slices.Contains(m.asked, key) {
			at := slices.IndexFunc(m.node.Content, func(node *yaml.Node) bool { return node.Value == key })
			m.refuse(m.node.Content[max(at, 0)], "unknown key %q; the keys are %s", key, strings.Join(m.asked, ", "))
		}
	}
	for _, key := range required {
		if _, given := m.values[key]; !given {
			m.refuse(m.node, "the key %s is missing", key)
		}
	}
	return m.err
}

// itemsOf returns the items of a list, or else the node itself, or nothing for a null.
func itemsOf(node *yaml.Node) (items []*yaml.Node) {
	if node.ShortTag() == "!!null" {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	for _, item := range node.Content {
		items = append(items, cmp.Or(item.Alias, item))
	}
	return items
}

func errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%d: %s", line, fmt.Sprintf(format, args...))
}

func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s:%w", name, err)
}

var yamlProblem = regexp.MustCompile(`^(?:yaml: )?(?:unmarshal errors:\s*)?(?:line (\d+): )?(.*)`)

// fromYAML rewords the parser's error. line is for one that names none.
func fromYAML(err error, line int) error {
	parts := yamlProblem.FindStringSubmatch(err.Error())
	named, _ := strconv.Atoi(parts[1])
	return errorAt(cmp.Or(named, line), "not valid YAML: %s", parts[2])
}
