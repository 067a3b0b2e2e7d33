package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parseJSON takes any number of JSON values, which comments may follow. It returns them as YAML
// nodes, so that both formats get the same checks and line numbers.
func parseJSON(d document) (iter.Seq[*yaml.Node], error) {
	end, err := endOfJSON(d)
	if err != nil {
		return nil, err
	}
	return func(yield func(*yaml.Node) bool) {
		tokens := jsonTokens{decoder: json.NewDecoder(strings.NewReader(d.text[:end])), rest: d}
		tokens.decoder.UseNumber()
		for tokens.decoder.More() {
			if !yield(tokens.node()) {
				return
			}
		}
	}, nil
}

// endOfJSON checks the syntax, and returns the offset after the last value.
func endOfJSON(d document) (int, error) {
	decoder := json.NewDecoder(strings.NewReader(d.text))
	var value json.RawMessage
	var err error
	for err == nil {
		err = decoder.Decode(&value)
	}
	end := int(decoder.InputOffset())
	rest := d.text[end:]
	if firstValue(rest) == len(rest) {
		return end, nil
	}
	at := len(strings.TrimRight(d.text, " \t\n"))
	var syntax *json.SyntaxError
	if errors.As(err, &syntax) && errors.As(json.Unmarshal([]byte(rest), &value), &syntax) { // only Unmarshal gives exact offsets
		at = end + int(syntax.Offset) - 1
	}
	line := d.from(at).line
	switch {
	case strings.Contains(err.Error(), "exceeded max depth"):
		return 0, tooDeep(line)
	case strings.Contains(d.text[max(at-1, 0):min(at+2, len(d.text))], "{{"):
		return 0, errorAt(line, unrendered)
	}
	return 0, errorAt(line, "not valid JSON: %v", err)
}

// jsonTokens builds nodes from valid JSON.
type jsonTokens struct {
	decoder *json.Decoder
	rest    document // what follows the last token that a node was built from
	offset  int      // where rest begins
}

func (t *jsonTokens) node() *yaml.Node {
	token, _ := t.decoder.Token() // endOfJSON has checked the syntax
	offset := int(t.decoder.InputOffset())
	t.rest, t.offset = t.rest.from(offset-t.offset), offset
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: t.rest.line}
	switch token := token.(type) {
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for t.decoder.More() {
			node.Content = append(node.Content, t.node())
		}
		_, _ = t.decoder.Token() // the closing bracket
	case string:
		node.Tag, node.Style, node.Value = "!!str", yaml.DoubleQuotedStyle, token
	case nil:
		node.Tag = "!!null"
	default:
		node.Value = fmt.Sprint(token)
		node.Tag = node.ShortTag()
		if node.Tag == "!!str" {
			node.Tag = "!!float" // a number that is out of range
		}
	}
	return node
}
