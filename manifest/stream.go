package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var newline = []byte("\n")

func (r *reader) stream(input io.Reader, name string) error {
	raw, err := io.ReadAll(io.LimitReader(input, MaxBytes-r.bytes+1))
	if err != nil {
		return fileError(name, err)
	}
	if r.bytes += int64(len(raw)); r.bytes > MaxBytes {
		return tooLarge(name)
	}
	r.file = name
	text, err := decode(raw, name)
	if err != nil {
		return err
	}
	before := len(r.objects)
	for offset, document := range documents(text) {
		r.offset = offset
		if err := r.document(document); err != nil {
			return err
		}
	}
	if len(r.objects) == before && r.onEmpty != nil {
		r.onEmpty(name)
	}
	return nil
}

func tooLarge(name string) error {
	return &Error{File: name, Err: fmt.Errorf("the input is larger than the limit of %d MiB", MaxBytes>>20)}
}

// decode returns UTF-8 text whose lines end in "\n". So does the last, as in kubectl, or
// a block scalar there would lose its final newline.
func decode(raw []byte, name string) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, &Error{File: name, Err: err}
	}
	// Files that were joined have byte-order marks in the middle.
	for _, ending := range []string{"\r\n", "\r", "\n\ufeff"} {
		if bytes.Contains(text, []byte(ending)) {
			text = bytes.ReplaceAll(text, []byte(ending), newline)
		}
	}
	if !bytes.HasSuffix(text, newline) {
		text = append(text, '\n')
	}
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, &Error{File: name, Line: number, Err: errors.New("this is not UTF-8 text: save the file as UTF-8")}
		}
	}
	return text, nil
}

// documents cuts text before each "---" line, which no YAML scalar can hold. It
// yields the number of lines before each part, and the part.
func documents(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		var start, end, before, lines int
		for line := range bytes.Lines(text) {
			if isMarker(line) && end > start {
				if !yield(before, text[start:end]) {
					return
				}
				start, before = end, lines
			}
			end += len(line)
			lines++
		}
		yield(before, text[start:])
	}
}

func isMarker(line []byte) bool {
	rest, found := bytes.CutPrefix(line, []byte("---"))
	return found && (len(rest) == 0 || rest[0] == '\n' || rest[0] == ' ' || rest[0] == '\t')
}

// content returns where a document's first value begins: after its marker, comments
// and directives. That is its end if it has no value.
func content(document []byte) int {
	at := 0
	for line := range bytes.Lines(document) {
		rest := line
		if isMarker(line) || string(bytes.TrimSpace(line)) == "..." {
			rest = line[3:]
		}
		rest = bytes.TrimLeft(rest, " \t\n")
		if at += len(line); len(rest) > 0 && rest[0] != '#' && line[0] != '%' {
			return at - len(rest)
		}
	}
	return at
}

// document reads JSON as JSON, and anything else as YAML.
func (r *reader) document(text []byte) error {
	start := content(text)
	if start == len(text) {
		return nil
	}
	if text[start] != '{' && text[start] != '[' {
		return r.yaml(text)
	}
	end, notJSON := r.checkJSON(text, start)
	if notJSON == nil {
		return r.json(text[:end], start)
	}
	// YAML's flow style begins like JSON. If it is neither, a quoted key shows what was meant.
	if _, notYAML := parseYAML(text); notYAML != nil && bytes.HasPrefix(bytes.TrimLeft(text[start:], "{[ \t\n"), []byte(`"`)) {
		return notJSON
	}
	return r.yaml(text)
}
