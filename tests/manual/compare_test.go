package manual

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// varying matches what differs between two runs of a command: UIDs, dates, times, addresses, durations,
// the number of restarts so far, and the ends of generated names.
var varying = regexp.MustCompile(strings.Join([]string{
	`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`,
	`\d{4}-\d\d-\d\d([T ][\d:.]+Z?)?`,
	`\b\d+:\d\d(:\d\d)?\b`,
	`\b\d+\.\d+\.\d+\.\d+(:\d+)?`,
	`\b(\d+(\.\d+)?(h|ms|m|s))+\b`,
	`\d+ times`,
	`(-[bcdfghjklmnpqrstvwxz2-9]{6,10})?-[bcdfghjklmnpqrstvwxz2-9]{5}\b`,
}, "|"))

// optional drops what is printed only at times. A quick failure has no duration, and kubectl logs
// needs --previous only in the moment that a crashing container runs.
var optional = strings.NewReplacer(" after #", "", " --previous", "")

// linesOf returns the lines that are not blank, with single spaces between their words.
func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

func isGap(line string) bool { return line == "..." || line == "// ..." || line == "# ..." }

// fits reports whether the lines are those of the pattern, in which a gap stands for any number of them.
func fits(pattern, lines []string) bool {
	switch {
	case len(pattern) == 0:
		return len(lines) == 0
	case isGap(pattern[0]):
		return fits(pattern[1:], lines) || len(lines) > 0 && fits(pattern, lines[1:])
	}
	return len(lines) > 0 && pattern[0] == lines[0] && fits(pattern[1:], lines[1:])
}

func isExcerpt(excerpt, whole string) bool {
	return fits(linesOf("...\n"+excerpt+"\n..."), linesOf(whole))
}

// showsOutput reports whether a page shows what a command has printed. Each line of progress that it
// shows must have been printed. But a slower run prints more of them, and in another order.
func showsOutput(shown, printed string) bool {
	isProgress := func(line string) bool { return strings.HasPrefix(line, "[#] ") }
	lasting := func(text string) []string { return linesOf(optional.Replace(varying.ReplaceAllString(text, "#"))) }
	pattern, lines := lasting(shown), lasting(printed)
	if slices.ContainsFunc(pattern, func(line string) bool { return isProgress(line) && !slices.Contains(lines, line) }) {
		return false
	}
	return fits(slices.DeleteFunc(pattern, isProgress), slices.DeleteFunc(lines, isProgress))
}

func TestOnlyWhatVariesMayDiffer(t *testing.T) {
	const printed = "[0:00] created\n[0:15] slow\nweb-7d9f8bc44-x2k4q  Ready  2 pods\n1 ready in 15.2s\n"
	for shown, want := range map[string]bool{
		"[0:01] created\nweb-5bc7f9d6b-8zl2m Ready 2 pods\n1 ready in 3s": true,
		"...\n1 ready in 1m2s":                  true,
		"[0:00] updated\n...":                   false,
		"web-5bc7f9d6b-8zl2m Ready 3 pods\n...": false,
		"1 ready in 3s":                         false,
		"":                                      false,
	} {
		assert.Equal(t, want, showsOutput(shown, printed), shown)
	}
	assert.True(t, isExcerpt("b\n// ...\nd", "a\n\tb\nc\nd\ne"))
	assert.False(t, isExcerpt("b\nd", "a\n\tb\nc\nd\ne"))
}
