package manifest

import (
	"encoding/json"
	"errors"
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
		tokens := jsonTokens{document{d.text[:end], d.line}}
		for tokens.more() {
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

// jsonTokens builds nodes from valid JSON. The tokens of a [json.Decoder] would take several times as long.
type jsonTokens struct{ rest document }

// more moves to the next token, and reports whether that begins a value.
func (t *jsonTokens) more() bool {
	t.take(t.span(" \t\n,:"))
	return t.rest.text != "" && t.rest.text[0] != '}' && t.rest.text[0] != ']'
}

// span returns how many of the next bytes are in the set.
func (t *jsonTokens) span(set string) int {
	return len(t.rest.text) - len(strings.TrimLeft(t.rest.text, set))
}

func (t *jsonTokens) take(size int) string {
	token := t.rest.text[:size]
	t.rest = t.rest.from(size)
	return token
}

func (t *jsonTokens) node() *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: t.rest.line}
	switch t.rest.text[0] {
	case '{', '[':
		node.Kind = yaml.SequenceNode
		if t.take(1) == "{" {
			node.Kind = yaml.MappingNode
		}
		for t.more() {
			node.Content = append(node.Content, t.node())
		}
		t.take(1)
	case '"':
		node.Tag, node.Style, node.Value = "!!str", yaml.DoubleQuotedStyle, t.quoted()
	case 'n':
		node.Tag, node.Value = "!!null", t.take(len("null"))
	case 't':
		node.Tag, node.Value = "!!bool", t.take(len("true"))
	case 'f':
		node.Tag, node.Value = "!!bool", t.take(len("false"))
	default:
		node.Value = t.take(t.span("+-.0123456789Ee"))
		node.Tag = node.ShortTag()
		if node.Tag == "!!str" {
			node.Tag = "!!float" // a number that is out of range
		}
	}
	return node
}

func (t *jsonTokens) quoted() string {
	end, escaped := 1, false
	for ; t.rest.text[end] != '"'; end++ {
		if t.rest.text[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	token := t.take(end + 1)
	if !escaped {
		return strings.Clone(token[1:end]) // so that an object does not keep all of its file in memory
	}
	var text string
	_ = json.Unmarshal([]byte(token), &text) // endOfJSON has checked the syntax
	return text
}
