package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/internal/text"
)

// rewrites are the ways in which a file may break up a secret, each with the text that it stands for.
var rewrites = []struct {
	hint    string
	pattern *regexp.Regexp
	means   string
}{
	{"\n", regexp.MustCompile(`\\?\r?\n[ \t]*`), ""}, // wrapped base64, or a continued line
	{"\n", regexp.MustCompile(`\r?\n[ \t]*`), " "},   // YAML's folding
	{"''", regexp.MustCompile(`''`), "'"},            // YAML's and SQL's quoting
}

// Whole is [Redactor.Hide] for a text of any length that is shown line by line, such as a file in a
// ConfigMap. It also finds a secret that is wrapped over several lines, and every line keeps its place.
func (r Redactor) Whole(s string) string {
	found := r.find(s, maxEscapes)
	for _, rewrite := range rewrites {
		if len(r.sets) == 0 || !strings.Contains(s, rewrite.hint) {
			continue
		}
		v := newView(s, rewrite.pattern, func(string) (string, error) { return rewrite.means, nil })
		for _, inner := range r.findValues(v.text) {
			found = append(found, span{v.offsets[inner.start], v.offsets[inner.end]})
		}
	}
	lines := strings.Split(cover(s, withinLines(s, found)), "\n")
	for i, line := range lines {
		// A colour code may have split a secret.
		if printable := text.Printable(line); printable != line && r.Hide(printable) != printable {
			lines[i] = r.Hide(printable)
		}
	}
	return strings.Join(lines, "\n")
}

// withinLines splits spans at line breaks. A span that goes on in a later line spares its indent.
func withinLines(s string, spans []span) (parts []span) {
	slices.SortFunc(spans, byStart)
	done := 0
	for _, whole := range spans {
		start := max(whole.start, done)
		done = max(done, whole.end)
		for start < whole.end {
			line, _, _ := strings.Cut(s[start:whole.end], "\n")
			end := start + len(line)
			if start > 0 && s[start-1] == '\n' {
				start = end - len(strings.TrimLeft(line, " \t"))
			}
			if start < end {
				parts = append(parts, span{start, end})
			}
			start = end + 1
		}
	}
	return parts
}
