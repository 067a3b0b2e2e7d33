package view

import (
	"slices"

	"github.com/kubeawait/kubeawait/apply"
)

// results is all that goes to standard output.
func (v *View) results(items []apply.Item, outcome error) string {
	switch {
	case v.Mode == List:
	case v.JSON:
		return jsonLines(items, recordOf)
	case v.Mode == Diff:
		return textOf(diffs(items, paletteOf(v.Stdout)))
	case outcome == nil || slices.ContainsFunc(items, started):
		return textOf(table{v.Mode, windowWidth(v.Stdout), paletteOf(v.Stdout), v.Clock.Since(v.began)}.lines(items))
	}
	return ""
}

// lastWords follow the results, on standard error.
func (v *View) lastWords(items []apply.Item, outcome, writeErr error) []string {
	lines := failures(items, outcome, v.Mode)
	if v.Mode == Diff && outcome == nil {
		lines = append(reruns(items), lines...)
	}
	if writeErr != nil {
		lines = append(lines, Explain(writeErr))
	}
	return wrapMessages(lines, windowWidth(v.Stderr))
}
