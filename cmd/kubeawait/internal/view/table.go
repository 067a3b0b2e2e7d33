package view

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/internal/text"
)

const (
	// maxPaths bounds the changed fields that a row names.
	maxPaths = 5
	// narrowestMessage is the least room in which a message is wrapped beside its row. With less, it goes below.
	narrowestMessage = 24
	// anyWidth is the width of a file or a pipe.
	anyWidth = math.MaxInt32
)

// table lays out the results: a row per object, and a line that sums up.
type table struct {
	mode    Mode
	width   int
	palette palette
	elapsed time.Duration
}

// lines has the worst rows last. Status keeps the order of its input.
func (t table) lines(items []apply.Item) []string {
	rows := make([]row, len(items))
	for i, item := range items {
		r := rowOf(item)
		if t.mode == DryRun {
			r.action, r.message = dryRunAction(item.Action), join("; ", clean(text.List(item.Paths, maxPaths)), r.message)
		}
		rows[i] = r
	}
	sorted := slices.SortedStableFunc(slices.Values(rows), func(a, b row) int { return cmp.Compare(a.severity, b.severity) })
	if t.mode != Status {
		rows = sorted
	}
	widths := t.columns(rows)
	lines := make([]string, 0, len(rows)+1)
	for _, r := range rows {
		lines = append(lines, t.row(r, widths)...)
	}
	return append(lines, wrap(t.sum(sorted), t.width)...)
}

// columns has the widths of a table's columns but the last, which is the message.
type columns struct{ name, action, state int }

// columns leaves the names no more room than the window has beside an action and a state.
func (t table) columns(rows []row) (c columns) {
	for _, r := range rows {
		c.action, c.state = max(c.action, len(r.action)), max(c.state, len(r.state))
	}
	for _, r := range rows {
		if width := widthOf(r.name); width+2+c.action+2+c.state <= t.width {
			c.name = max(c.name, width)
		}
	}
	return c
}

// row breaks only between words. A name that is too long for its column has a line to itself.
func (t table) row(r row, c columns) (lines []string) {
	name := r.name
	if widthOf(name) > c.name {
		lines, name = wrap(name, t.width), ""
	}
	action, state := runewidth.FillRight(r.action, c.action), runewidth.FillRight(r.state, c.state)
	name = runewidth.FillRight(name, c.name)
	start := join("  ", name, action, t.palette.paint(r.severity, r.state)+state[len(r.state):])
	column := widthOf(join("  ", name, action, state)) + 2

	switch message, room := r.withHook(r.message), t.width-column; {
	case widthOf(message) <= room:
		return append(lines, strings.TrimRight(start+"  "+message, " "))
	case room >= narrowestMessage && !slices.ContainsFunc(strings.Fields(message), func(word string) bool { return widthOf(word) > room }):
		wrapped := wrap(message, room)
		return slices.Concat(lines, []string{start + "  " + wrapped[0]}, indented(wrapped[1:], column))
	case r.needsNoMessage:
		return append(lines, strings.TrimRight(start, " "))
	default:
		return slices.Concat(lines, []string{strings.TrimRight(start, " ")}, indented(wrap(message, t.width-4), 4))
	}
}

func dryRunAction(action apply.Action) string {
	if action == "" || action == apply.Unchanged {
		return string(action)
	}
	return "would be " + string(action)
}

func (t table) sum(rows []row) string {
	outcome := func(r row) string {
		if t.mode == DryRun || r.action == string(apply.Pruned) && r.severity == good {
			return cmp.Or(r.action, r.state, "absent")
		}
		return cmp.Or(r.stateOrAction(), "absent")
	}
	drifted := filter(rows, func(r row) bool { return r.action == outdated })
	sum := cmp.Or(join("; ", tally(rows, outcome), tally(drifted, func(r row) string { return r.action })), "no objects")
	switch t.mode {
	case DryRun:
		return "dry run: " + sum
	case Status:
		return sum
	default:
		return sum + " in " + t.elapsed.Round(100*time.Millisecond).String()
	}
}
