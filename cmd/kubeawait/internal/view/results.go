package view

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/text"
)

const (
	// maxExplained bounds the failures that are explained in full.
	maxExplained = 10
	// maxPaths bounds the changed fields that a row names.
	maxPaths = 5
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
		return textOf(v.table(items))
	}
	return ""
}

// lastWords follow the results, on standard error.
func (v *View) lastWords(items []apply.Item, outcome, writeErr error) []string {
	lines := v.failures(items, outcome)
	if v.Mode == Diff && outcome == nil {
		lines = append(reruns(items), lines...)
	}
	if writeErr != nil {
		lines = append(lines, Explain(writeErr))
	}
	return lines
}

// table has a line per object, the worst last, and a line that sums up. Status keeps
// the order of its input.
func (v *View) table(items []apply.Item) []string {
	rows := make([]row, len(items))
	var widths [3]int
	for i, item := range items {
		r := rowOf(item)
		if v.Mode == DryRun {
			r.action, r.message = dryRunAction(item.Action), join("; ", clean(text.List(item.Paths, maxPaths)), r.message)
		}
		for column, cell := range []string{r.name, r.action, r.state} {
			widths[column] = max(widths[column], runewidth.StringWidth(cell))
		}
		rows[i] = r
	}
	bySeverity := func(a, b row) int { return cmp.Compare(a.severity, b.severity) }
	sorted := slices.Clone(rows)
	slices.SortStableFunc(sorted, bySeverity)
	if v.Mode != Status {
		rows = sorted
	}
	palette := paletteOf(v.Stdout)
	lines := make([]string, 0, len(rows)+1)
	for _, r := range rows {
		line := join("  ", runewidth.FillRight(r.name, widths[0]), runewidth.FillRight(r.action, widths[1]),
			palette.paint(r.severity, r.state)+strings.Repeat(" ", widths[2]-len(r.state)), r.withHook(r.message))
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return append(lines, v.sum(sorted))
}

func dryRunAction(action apply.Action) string {
	if action == "" || action == apply.Unchanged {
		return string(action)
	}
	return "would be " + string(action)
}

func (v *View) sum(rows []row) string {
	var words, drifted []string
	for _, r := range rows {
		if v.Mode == DryRun || r.action == string(apply.Pruned) && r.severity == good {
			words = append(words, cmp.Or(r.action, r.state, "absent"))
		} else {
			words = append(words, cmp.Or(r.state, r.action, "absent"))
		}
		if r.action == outdated {
			drifted = append(drifted, r.action)
		}
	}
	sum := cmp.Or(join("; ", tally(words), tally(drifted)), "no objects")
	switch v.Mode {
	case DryRun:
		return "dry run: " + sum
	case Status:
		return sum
	default:
		return sum + " in " + v.Clock.Since(v.began).Round(100*time.Millisecond).String()
	}
}

// failures explains what went wrong, the worst first. For Status, it leaves out what would only repeat a row.
func (v *View) failures(items []apply.Item, outcome error) (lines []string) {
	if !slices.ContainsFunc(items, started) && errors.Is(outcome, await.ErrUnobservable) {
		return []string{Explain(outcome)} // every object has this same error
	}
	var failures []error
	ofTheCall := outcome
	for _, item := range items {
		isOutcome := item.Err != nil && errors.Is(outcome, item.Err)
		if isOutcome {
			ofTheCall = nil
		}
		switch {
		case item.Err == nil, v.Mode == Status && repeatsRow(item):
		case isOutcome:
			failures = slices.Insert(failures, 0, outcome)
		default:
			failures = append(failures, item.Err)
		}
	}
	slices.SortStableFunc(failures, await.WorstFirst)
	for _, failure := range failures[:min(len(failures), maxExplained)] {
		lines = append(lines, Explain(failure))
	}
	if more := len(failures) - maxExplained; more > 0 {
		lines = append(lines, fmt.Sprintf("error: %d more objects are not explained here; -o json has them all", more))
	}
	if ofTheCall != nil {
		lines = append(lines, Explain(ofTheCall))
	}
	return lines
}

func repeatsRow(item apply.Item) bool {
	var failure *await.Error
	hasCauses := errors.As(item.Err, &failure) && len(failure.Causes) > 0
	return errors.Is(item.Err, await.ErrGone) || errors.Is(item.Err, await.ErrNotReady) && !hasCauses
}

// Explain returns an error as the user sees it, in one line or several.
func Explain(err error) string {
	var (
		failure *await.Error
		refusal *apply.Error
	)
	switch {
	case errors.As(err, &failure) && !errors.Is(err, await.ErrInvalid):
		return "error: " + failure.Explain()
	case errors.As(err, &refusal) && errors.Is(err, apply.ErrConflict):
		return "error: " + clean(err.Error()) + "\n  try: --force-conflicts to take these fields over, or leave them out of the manifest"
	}
	return "error: " + clean(strings.Join(strings.Fields(err.Error()), " "))
}
