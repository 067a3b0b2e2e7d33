package view

import (
	"strings"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/internal/text"
)

// maxNamed bounds the objects that a note names.
const maxNamed = 5

// diffs has each change under a line that says what would be done.
func diffs(items []apply.Item, palette palette) (lines []string) {
	for _, item := range items {
		if item.Diff == "" {
			continue
		}
		r := rowOf(item)
		lines = append(lines, join("; ", "# "+r.name+" "+dryRunAction(item.Action), r.withHook(r.message)))
		for i, line := range strings.Split(strings.TrimSuffix(item.Diff, "\n"), "\n") {
			switch {
			case i < 2: // they name the two sides
			case strings.HasPrefix(line, "-"):
				line = palette.paint(bad, line)
			case strings.HasPrefix(line, "+"):
				line = palette.paint(good, line)
			case strings.HasPrefix(line, "@"):
				line = palette.paint(inProgress, line)
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// reruns names what an apply would do although it shows no change.
func reruns(items []apply.Item) (lines []string) {
	var hooks, replaced []string
	for _, item := range items {
		switch name := clean(item.Ref.String()); {
		case item.Diff != "" || item.Err != nil || item.Action == apply.Skipped:
		case item.Hook != "":
			hooks = append(hooks, name)
		case item.Action == apply.Replaced:
			replaced = append(replaced, name)
		}
	}
	if hooks != nil {
		lines = append(lines, "note: an apply would run these hooks: "+text.List(hooks, maxNamed))
	}
	if replaced != nil {
		lines = append(lines, "note: an apply would replace these, although they are unchanged: "+text.List(replaced, maxNamed))
	}
	return lines
}
