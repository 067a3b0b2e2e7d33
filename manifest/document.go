package manifest

import (
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// quotedStart tells broken JSON from broken YAML in flow style.
var quotedStart = regexp.MustCompile(`\A[{\[ \t\n]+"`)

// normalize returns UTF-8 text whose lines end in "\n". So does the last, as in kubectl, or
// a block scalar there would lose its final newline.
func normalize(raw string) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return "", err
	}
	// Files that were joined have byte-order marks in the middle.
	for _, ending := range []string{"\r\n", "\r", "\n\ufeff"} {
		text = strings.ReplaceAll(text, ending, "\n")
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	// To kubectl "---# comment" is a separator. YAML wants a space before the comment.
	text = strings.ReplaceAll("\n"+text, "\n---#", "\n--- #")[1:]
	number := 1
	for line := range strings.Lines(text) {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", errorAt(number, "this is not UTF-8 text: save the file as UTF-8")
		}
		number++
	}
	return text, nil
}

// document is a part of a file, and the number of the line that it begins on.
type document struct {
	text string
	line int
}

// documents cuts text before each "---" line, which no YAML scalar can hold.
func documents(text string) iter.Seq[document] {
	return func(yield func(document) bool) {
		rest, end := document{text, 1}, 0
		for line := range strings.Lines(text) {
			if isMarker(line) {
				if !yield(document{rest.text[:end], rest.line}) {
					return
				}
				rest, end = rest.from(end), 0
			}
			end += len(line)
		}
		yield(rest)
	}
}

func isMarker(line string) bool {
	return strings.HasPrefix(line, "---") && strings.ContainsAny(line[3:4], " \t\n") // every line ends in one of them
}

// firstValue returns the offset after any markers, comments and directives that the text begins with.
func firstValue(text string) int {
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		rest := line
		if isMarker(line) || strings.TrimSpace(line) == "..." {
			rest = line[3:]
		}
		rest = strings.TrimLeft(rest, " \t\n")
		if rest != "" && rest[0] != '#' && line[0] != '%' {
			return end - len(rest)
		}
	}
	return end
}

// from returns what is left of the document from a byte offset on.
func (d document) from(offset int) document {
	return document{d.text[offset:], d.line + strings.Count(d.text[:offset], "\n")}
}

// parse returns the document's top-level values. YAML's parser cannot stand in for JSON's: it
// refuses streams, surrogate pairs and some characters that JSON allows.
func (d document) parse() (iter.Seq[*yaml.Node], error) {
	body := d.from(firstValue(d.text))
	if body.text != "" && !strings.ContainsAny(body.text[:1], "{[") {
		return parseYAML(d)
	}
	values, jsonErr := parseJSON(body)
	if jsonErr == nil {
		return values, nil
	}
	values, err := parseYAML(d)
	if err != nil && quotedStart.MatchString(body.text) {
		return nil, jsonErr
	}
	return values, err
}
