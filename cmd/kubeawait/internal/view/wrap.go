package view

import (
	"strings"

	"github.com/mattn/go-runewidth"
)

// widthOf is the number of columns that a text takes on a terminal.
func widthOf(text string) int { return runewidth.StringWidth(text) }

// wrap breaks a text between its words into lines of at most this width. A longer word has a line to itself.
func wrap(text string, width int) (lines []string) {
	used := 0
	for word := range strings.FieldsSeq(text) {
		if lines == nil || used+1+widthOf(word) > width {
			lines, used = append(lines, word), widthOf(word)
			continue
		}
		lines[len(lines)-1] += " " + word
		used += 1 + widthOf(word)
	}
	return lines
}

// wrapMessages wraps warnings and errors. The lines of a log, which are indented further, stay as
// they were written. So does a line that may hold a command to paste.
func wrapMessages(messages []string, width int) (lines []string) {
	for _, message := range messages {
		for line := range strings.SplitSeq(message, "\n") {
			indent := len(line) - len(strings.TrimLeft(line, " "))
			if widthOf(line) <= width || indent > 2 || strings.Contains(line, "kubectl ") {
				lines = append(lines, line)
				continue
			}
			margin := strings.Repeat(" ", indent)
			for _, part := range wrap(line, width-indent-4) {
				lines, margin = append(lines, margin+part), strings.Repeat(" ", indent+4)
			}
		}
	}
	return lines
}

// indented puts spaces before each line.
func indented(lines []string, spaces int) []string {
	result := make([]string, len(lines))
	for i, line := range lines {
		result[i] = strings.Repeat(" ", spaces) + line
	}
	return result
}

// shorten cuts out the middle of a name, since its kind and its end tell it apart.
func shorten(name string, width int) string {
	excess := widthOf(name) - width
	if excess <= 0 {
		return name
	}
	head := runewidth.Truncate(name, width/3, "")
	return head + runewidth.TruncateLeft(name[len(head):], excess+widthOf("…"), "…")
}
