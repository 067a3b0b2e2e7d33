package manifest

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubeawait/kubeawait/internal/secret"
)

// booleans are those of YAML 1.1, which kubectl reads.
var booleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
	"true": true, "True": true, "TRUE": true, "false": false, "False": false, "FALSE": false,
}

// helmValue is a template that only Helm would fill in.
var helmValue = regexp.MustCompile(`\{\{-?\s*\.(Values|Chart|Release)\.`)

// value returns a measured node in the types of an unstructured object.
func (r *reader) value(node *yaml.Node) (any, error) {
	switch node = resolved(node); node.Kind {
	case yaml.MappingNode:
		return r.mapping(node)
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, child := range node.Content {
			var err error
			if list[i], err = r.value(child); err != nil {
				return nil, err
			}
		}
		return list, nil
	default:
		scalar, err := r.scalar(node)
		if number, ok := scalar.(float64); ok && number == math.Trunc(number) && math.Abs(number) < math.MaxInt64 {
			return int64(number), nil // on its way through JSON, kubectl turns 1.0 into 1
		}
		return scalar, err
	}
}

func (r *reader) mapping(node *yaml.Node) (map[string]any, error) {
	fields := make(map[string]any, len(node.Content)/2)
	var merged []*yaml.Node
	for i := 0; i < len(node.Content); i += 2 {
		keyNode, valueNode := node.Content[i], node.Content[i+1]
		if keyNode.Tag == "!!merge" {
			if valueNode = resolved(valueNode); valueNode.Kind == yaml.SequenceNode {
				merged = append(merged, valueNode.Content...)
			} else {
				merged = append(merged, valueNode)
			}
			continue
		}
		key, err := r.key(keyNode, node)
		if err != nil {
			return nil, err
		}
		if _, taken := fields[key]; taken {
			return nil, r.duplicateKey(key, keyNode, node)
		}
		if key == "image" && helmValue.MatchString(valueNode.Value) && valueNode.Style == 0 {
			return nil, r.unrendered(valueNode.Line)
		}
		if fields[key], err = r.value(valueNode); err != nil {
			return nil, err
		}
	}
	for _, source := range merged {
		if err := r.merge(fields, source); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

// merge adds those fields of source that are not there yet.
func (r *reader) merge(fields map[string]any, source *yaml.Node) error {
	if resolved(source).Kind != yaml.MappingNode {
		return r.errorAt(source.Line, "<< needs a mapping, or a list of mappings")
	}
	more, err := r.mapping(resolved(source))
	for key, value := range more {
		if _, taken := fields[key]; !taken {
			fields[key] = value
		}
	}
	return err
}

func (r *reader) key(node, parent *yaml.Node) (string, error) {
	switch kind := resolved(node).Kind; {
	case kind == yaml.MappingNode && node.Style&parent.Style&yaml.FlowStyle != 0:
		return "", r.unrendered(node.Line) // YAML reads {{ x }} as a mapping whose key is a mapping
	case kind != yaml.ScalarNode:
		return "", r.errorAt(node.Line, "a key must be a string, not a list or a mapping")
	}
	scalar, err := r.scalar(resolved(node))
	if err != nil {
		return "", err
	}
	switch key := scalar.(type) {
	case string:
		return key, nil
	case nil:
		return "", r.errorAt(node.Line, "a key is null: put it in quotes")
	case float64:
		return strconv.FormatFloat(key, 'g', -1, 32), nil
	default:
		return fmt.Sprint(key), nil
	}
}

func (r *reader) duplicateKey(key string, second, parent *yaml.Node) error {
	first := second
	for i := len(parent.Content) - 2; i >= 0; i -= 2 {
		if other, _ := r.key(parent.Content[i], parent); other == key {
			first = parent.Content[i]
		}
	}
	if secret.MayHoldValue(key) {
		return r.errorAt(second.Line, "duplicate key, first on line %d", r.offset+first.Line)
	}
	hint := ""
	if key == "apiVersion" || key == "kind" {
		hint = `: is a "---" missing between two objects?`
	}
	return r.errorAt(second.Line, "duplicate key %q, first on line %d%s", key, r.offset+first.Line, hint)
}

func (r *reader) scalar(node *yaml.Node) (any, error) {
	if node.Style == 0 || node.Tag == "!!bool" {
		if truth, ok := booleans[node.Value]; ok {
			return truth, nil
		}
	}
	switch node.Tag {
	case "!!null":
		return nil, nil
	case "!!int", "!!float", "!!bool", "!!binary":
	default:
		return node.Value, nil
	}
	var decoded any
	if node.Decode(&decoded) == nil {
		switch value := decoded.(type) {
		case int:
			return int64(value), nil
		case int64:
			return value, nil
		case uint64:
			return float64(value), nil
		case string:
			return strings.ToValidUTF8(value, "\ufffd"), nil
		case float64:
			if !math.IsInf(value, 0) && !math.IsNaN(value) {
				return value, nil
			}
		}
	}
	return nil, r.errorAt(node.Line, "this %s is not one that Kubernetes can store: if it is text, put it in quotes", node.Tag[2:])
}
