package secret

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Each language escapes a different set of characters, so a value has too many encoded
// forms to list. The text is decoded instead, and searched again.

// span is a part of a text, in bytes.
type span struct{ start, end int }

// view is a text with one kind of escape undone.
type view struct {
	text string
	// offsets has the place in the source of each byte of text, and then the source's length.
	offsets []int
}

var (
	backslashEscape = regexp.MustCompile(`\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\U\w{8}|\\x\w\w|\\.`)
	percentEscape   = regexp.MustCompile(`%[[:xdigit:]]{2}`)
	queryEscape     = regexp.MustCompile(`%[[:xdigit:]]{2}|\+`)

	base64Run   = regexp.MustCompile(`[\w+/-]{8,}=*`)
	urlAlphabet = strings.NewReplacer("-", "+", "_", "/", "=", "")
)

// unescaped returns the text decoded as a quoted string, as a URL path and as a URL query.
func unescaped(text string) (views []view) {
	for _, kind := range []struct {
		hint   string
		escape *regexp.Regexp
		undo   func(string) (string, error)
	}{{`\`, backslashEscape, unquote}, {"%", percentEscape, url.PathUnescape}, {"+", queryEscape, url.QueryUnescape}} {
		if strings.Contains(text, kind.hint) {
			if v := newView(text, kind.escape, kind.undo); v.text != text {
				views = append(views, v)
			}
		}
	}
	return views
}

func newView(source string, escape *regexp.Regexp, undo func(string) (string, error)) view {
	var text strings.Builder
	offsets := make([]int, 0, len(source)+1)
	next := 0
	copyUpTo := func(end int) {
		text.WriteString(source[next:end])
		for ; next < end; next++ {
			offsets = append(offsets, next)
		}
	}
	for _, match := range escape.FindAllStringIndex(source, -1) {
		decoded, err := undo(source[match[0]:match[1]])
		if err != nil {
			continue
		}
		copyUpTo(match[0])
		text.WriteString(decoded)
		for range len(decoded) {
			offsets = append(offsets, match[0])
		}
		next = match[1]
	}
	copyUpTo(len(source))
	return view{text.String(), append(offsets, len(source))}
}

// unquote undoes one escape of JSON, Go or Python.
func unquote(escape string) (decoded string, err error) {
	if escape == `\'` {
		return "'", nil
	}
	decoded, err = strconv.Unquote(`"` + escape + `"`)
	if err != nil { // Go has no \/ and no surrogate pairs
		err = json.Unmarshal([]byte(`"`+escape+`"`), &decoded)
	}
	return decoded, err
}

// decodeAtEachOffset decodes a run of base64 from each offset at which a group of four may begin.
func decodeAtEachOffset(run string) (decodings [4]string) {
	run = urlAlphabet.Replace(run)
	for i := range decodings {
		decoded, _ := base64.RawStdEncoding.DecodeString(run[i:]) // it keeps all before a stray last character
		decodings[i] = string(decoded)
	}
	return decodings
}
