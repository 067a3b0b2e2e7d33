package manifest

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

// The limits of one call of [Read] or [Load]. What YAML aliases expand to counts.
const (
	MaxBytes   = 128 << 20
	MaxObjects = 20_000
	MaxDepth   = 200
)

// What a value and a mapping in an alias count for, beside their text. It is near
// the memory that they take, or a few hundred bytes could expand to gigabytes.
const (
	valueBytes   = 16
	mappingBytes = 256
)

var errTooLarge = fmt.Errorf("the input is larger than the limit of %d MiB", MaxBytes>>20)

func tooDeep(line int) error {
	return errorAt(line, "nested deeper than the limit of %d levels", MaxDepth)
}

// expandedSize is the size of a node with its aliases expanded.
type expandedSize struct {
	bytes int64
	depth int
}

// limiter checks a document against the limits before any alias is expanded, in time
// that is proportional to its text.
type limiter struct {
	bytesLeft int64
	anchors   map[*yaml.Node]expandedSize // of the anchors that have been measured to their end
}

// measure takes a node that lies within the given number of collections.
func (l *limiter) measure(node *yaml.Node, depth int) (expandedSize, error) {
	if node.Kind == yaml.AliasNode {
		size, complete := l.anchors[node.Alias]
		l.bytesLeft -= size.bytes
		switch {
		case !complete:
			return size, errorAt(node.Line, "an alias within its own anchor is nested deeper than the limit of %d levels", MaxDepth)
		case l.bytesLeft < 0:
			return size, errorAt(node.Line, "aliases expand past the limit of %d MiB", MaxBytes>>20)
		case depth+size.depth > MaxDepth:
			return size, tooDeep(node.Line)
		}
		return size, nil
	}
	size := expandedSize{bytes: valueBytes + int64(len(node.Value))}
	switch node.Kind {
	case yaml.MappingNode:
		size = expandedSize{mappingBytes, 1}
	case yaml.SequenceNode:
		size.depth = 1
	}
	if depth+size.depth > MaxDepth {
		return size, tooDeep(node.Line)
	}
	for _, child := range node.Content {
		inner, err := l.measure(child, depth+1)
		if err != nil {
			return size, err
		}
		size = expandedSize{size.bytes + inner.bytes, max(size.depth, inner.depth+1)}
	}
	if node.Anchor != "" {
		l.anchors[node] = size
	}
	return size, nil
}
