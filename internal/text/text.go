// Package text makes untrusted text harmless to a terminal and a CI system: logs,
// events, names and the messages of controllers. It hides nothing; package secret does.
package text

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxLine is the most bytes that [Line] keeps.
const MaxLine = 1000

var (
	escapes = regexp.MustCompile("(\x1b\\[|\u009b)[0-?]*[ -/]*[@-~]|\x1b\\][^\x07\x1b\n]*(\x07|\x1b\\\\)|\x1b[@-Z\\\\-_]")
	// GitHub obeys "::name::" after any indent and "##[name]" anywhere; Azure and
	// TeamCity have "##vso[" and "##teamcity[".
	commands       = regexp.MustCompile(`##(\w*)\[`)
	leadingCommand = regexp.MustCompile(`::([A-Za-z])`)
)

// Line returns s as one line of valid UTF-8, of at most about MaxLine bytes, with
// no escape sequence or control character, and no CI workflow command.
func Line(s string) string {
	s = Printable(s)
	if len(s) > MaxLine {
		s = strings.ToValidUTF8(s[:MaxLine], "") + "…"
	}
	if strings.HasPrefix(strings.TrimSpace(s), "::") {
		s = strings.Replace(s, "::", ": :", 1)
	}
	if strings.Contains(s, "##") {
		s = commands.ReplaceAllString(s, "##$1 [")
	}
	return strings.TrimRight(s, " ")
}

// Printable returns s as valid UTF-8, without escape sequences and control characters.
// Tabs and line breaks become spaces.
func Printable(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	s = escapes.ReplaceAllString(strings.ToValidUTF8(s, string(utf8.RuneError)), "")
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case isControl(r):
			return -1
		}
		return r
	}, s)
}

// JSON returns JSON that has no indentation with its control characters and CI workflow
// commands written as \u escapes. A parser still reads the same values.
func JSON(encoded string) string {
	var escaped strings.Builder
	for _, r := range encoded {
		if isControl(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return leadingCommand.ReplaceAllString(commands.ReplaceAllString(escaped.String(), `##$1\u005b`), `:\u003a$1`)
}

// List joins the first few items with commas, and counts the rest: "a, b and 3 more".
func List(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// isControl includes the characters that change the direction of text.
func isControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
