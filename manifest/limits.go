package manifest

import (
	"cmp"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// The limits of one call of [Read] or [Load]. What YAML aliases expand to counts.
const (
	MaxBytes   = 128 << 20
	MaxObjects = 20_000
	MaxDepth   = 200
)

var errTooLarge = fmt.Errorf("the input is larger than the limit of %d MiB", MaxBytes>>20)

func tooDeep(line int) error {
	return errorAt(line, "nested deeper than the limit of %d levels", MaxDepth)
}

// checkLimits walks a node as if its aliases were expanded, and takes what they expand to from bytesLeft.
// It allocates nothing, and the limits bound its time, also for an alias within its own anchor.
// depth counts the collections around the node. alias is the outermost one that led here, or nil.
func (r *reader) checkLimits(node *yaml.Node, depth int, alias *yaml.Node) error {
	if node.Kind == yaml.AliasNode {
		return r.checkLimits(node.Alias, depth, cmp.Or(alias, node))
	}
	if alias != nil {
		r.bytesLeft -= expandedSize(node)
		if r.bytesLeft < 0 {
			return errorAt(alias.Line, "aliases expand past the limit of %d MiB", MaxBytes>>20)
		}
	}
	if node.Kind != yaml.ScalarNode && depth >= MaxDepth {
		return tooDeep(cmp.Or(alias, node).Line)
	}
	for _, child := range node.Content {
		if err := r.checkLimits(child, depth+1, alias); err != nil {
			return err
		}
	}
	return nil
}

// expandedSize is what a node in an alias counts for, without its children. It is near the
// memory that the value takes, or a few hundred bytes could expand to gigabytes.
func expandedSize(node *yaml.Node) int64 {
	if node.Kind == yaml.MappingNode {
		return 256
	}
	return 16 + int64(len(node.Value))
}
