// Package packed unpacks gzipped JSON from the cluster, where anyone may have written it. A few kilobytes
// can hold millions of values, so it measures the content before it keeps any of it.
package packed

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
)

// Limits bounds a JSON object.
type Limits struct {
	Bytes int
	// Items bounds the items of the lists that are the object's own fields, all together. NestedItems bounds those of deeper lists.
	Items, NestedItems int
}

// The errors for content that is past a limit.
var (
	ErrTooLarge     = errors.New("it is too large")
	ErrTooManyItems = errors.New("its lists are too long")
)

// Measure returns the unpacked size. It takes constant memory, and stops at the first limit.
func Measure(compressed []byte, limits Limits) (int, error) {
	content, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(&meter{left: limits}, content)
	return int(size), err
}

// Unpack returns the content, unless it is past a limit. It does not check that the content is valid JSON.
func Unpack(compressed []byte, limits Limits) ([]byte, error) {
	size, err := Measure(compressed, limits)
	if err != nil {
		return nil, err
	}
	content, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	unpacked := make([]byte, size)
	_, err = io.ReadFull(content, unpacked)
	return unpacked, err
}

// maxDepth is that of encoding/json.
const maxDepth = 10_000

// meter takes the JSON that is written to it from what is left of the limits.
type meter struct {
	left Limits
	// open has the brackets and braces that have not been closed.
	open              []byte
	inString, escaped bool
}

func (m *meter) Write(text []byte) (int, error) {
	m.left.Bytes -= len(text)
	for _, character := range text {
		m.read(character)
	}
	switch {
	case m.left.Bytes < 0 || len(m.open) > maxDepth:
		return 0, ErrTooLarge
	case m.left.Items < 0 || m.left.NestedItems < 0:
		return 0, ErrTooManyItems
	}
	return len(text), nil
}

func (m *meter) read(character byte) {
	switch {
	case m.escaped:
		m.escaped = false
	case character == '"':
		m.inString = !m.inString
	case m.inString:
		m.escaped = character == '\\'
	case character == '{' || character == '[':
		m.open = append(m.open, character)
		m.countItem()
	case len(m.open) == 0:
	case character == '}' || character == ']':
		m.open = m.open[:len(m.open)-1]
	case character == ',':
		m.countItem()
	}
}

// countItem counts the value that comes next, if it is in a list. So an empty list counts as one item.
func (m *meter) countItem() {
	switch depth := len(m.open); {
	case m.open[depth-1] != '[':
	case depth <= 2:
		m.left.Items--
	default:
		m.left.NestedItems--
	}
}
