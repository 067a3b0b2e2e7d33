package text

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var commandAtStart = regexp.MustCompile(`^([\s\p{Z}]*):(:[A-Za-z])`)

// Escaped is [Line] for text in which every character matters, as in a diff. It cuts and drops
// nothing: what a terminal would obey or not show is written as an escape, such as \x1b. Tabs stay.
func Escaped(s string) string {
	if strings.ContainsFunc(s, needsEscape) {
		var escaped strings.Builder
		for _, r := range s {
			if needsEscape(r) {
				escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
			} else {
				escaped.WriteRune(r)
			}
		}
		s = escaped.String()
	}
	if strings.Contains(s, "::") {
		s = commandAtStart.ReplaceAllString(s, "$1: $2")
	}
	if strings.Contains(s, "##") {
		s = commands.ReplaceAllString(s, "##$1 [")
	}
	return s
}

func needsEscape(r rune) bool {
	return r != '\t' && (!unicode.IsGraphic(r) || r == unicode.ReplacementChar)
}
