package manifest

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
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

// valueOf converts a node, which is within the limits, to the types of an unstructured object.
// The library's own decoder takes quadratic time over a mapping's keys, and quotes values in its errors.
func valueOf(node *yaml.Node) (any, error) {
	node = resolved(node)
	switch node.Kind {
	case yaml.MappingNode:
		return mappingOf(node)
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, child := range node.Content {
			item, err := valueOf(child)
			if err != nil {
				return nil, err
			}
			list[i] = item
		}
		return list, nil
	default:
		scalar, err := scalarOf(node)
		if number, ok := scalar.(float64); ok && number == math.Trunc(number) && math.Abs(number) < math.MaxInt64 {
			return int64(number), nil // on its way through JSON, kubectl turns 1.0 into 1
		}
		return scalar, err
	}
}

// resolved follows an alias.
func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func mappingOf(node *yaml.Node) (map[string]any, error) {
	fields := make(map[string]any, len(node.Content)/2)
	var merged []*yaml.Node
	var secondObject *yaml.Node // where one seems to begin, which is then the place to blame
	for i := 0; i < len(node.Content); i += 2 {
		keyNode, valueNode := node.Content[i], node.Content[i+1]
		if keyNode.Tag == "!!merge" {
			if source := resolved(valueNode); source.Kind == yaml.SequenceNode {
				merged = append(merged, source.Content...)
			} else {
				merged = append(merged, source)
			}
			continue
		}
		key, err := keyOf(keyNode, node)
		if err != nil {
			return nil, err
		}
		if key == "image" && helmValue.MatchString(valueNode.Value) && valueNode.Style == 0 {
			return nil, errorAt(valueNode.Line, unrendered)
		}
		value, err := valueOf(valueNode)
		if err != nil {
			return nil, err
		}
		earlier, repeated := fields[key]
		if repeated && secondObject == nil && (key == "apiVersion" || key == "kind") {
			secondObject = keyNode
		}
		if repeated && !reflect.DeepEqual(earlier, value) {
			return nil, duplicateKey(cmp.Or(secondObject, keyNode), node)
		}
		fields[key] = value
	}
	for _, source := range merged {
		if err := merge(fields, source); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

// merge adds those fields of source that are not there yet.
func merge(fields map[string]any, source *yaml.Node) error {
	if resolved(source).Kind != yaml.MappingNode {
		return errorAt(source.Line, "<< needs a mapping, or a list of mappings")
	}
	more, err := mappingOf(resolved(source))
	for key, value := range more {
		if _, taken := fields[key]; !taken {
			fields[key] = value
		}
	}
	return err
}

func keyOf(node, parent *yaml.Node) (string, error) {
	switch kind := resolved(node).Kind; {
	case kind == yaml.MappingNode && node.Style&parent.Style&yaml.FlowStyle != 0:
		return "", errorAt(node.Line, unrendered) // YAML reads {{ x }} as a mapping whose key is a mapping
	case kind != yaml.ScalarNode:
		return "", errorAt(node.Line, "a key must be a string, not a list or a mapping")
	}
	scalar, err := scalarOf(resolved(node))
	if err != nil {
		return "", err
	}
	switch key := scalar.(type) {
	case string:
		return key, nil
	case nil:
		return "", errorAt(node.Line, "a key is null: put it in quotes")
	case float64:
		return strconv.FormatFloat(key, 'g', -1, 32), nil
	default:
		return fmt.Sprint(key), nil
	}
}

func duplicateKey(second, parent *yaml.Node) error {
	key, _ := keyOf(second, parent) // it has been read before
	first := second
	for i := len(parent.Content) - 2; i >= 0; i -= 2 {
		if other, _ := keyOf(parent.Content[i], parent); other == key {
			first = parent.Content[i]
		}
	}
	if secret.MayHoldValue(key) {
		return errorAt(second.Line, "duplicate key, first on line %d", first.Line)
	}
	hint := ""
	if key == "apiVersion" || key == "kind" {
		hint = `: is a "---" missing between two objects?`
	}
	return errorAt(second.Line, "duplicate key %q, first on line %d%s", key, first.Line, hint)
}

func scalarOf(node *yaml.Node) (any, error) {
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
	return nil, errorAt(node.Line, "this %s is not one that Kubernetes can store: if it is text, put it in quotes", node.Tag[2:])
}
