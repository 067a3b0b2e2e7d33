package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/kubeawait/kubeawait/apply"
)

// atOnce is the time within which an object that succeeds gets no row of its own.
const atOnce = time.Second

// frame lays out one redraw of the live view.
type frame struct {
	width, height int
	elapsed       time.Duration
	palette       palette
}

// lines returns the objects that take a wait, under a heading for each wave and each event's hooks, and a line
// that sums up. They leave the last column and two rows free, so that the terminal neither wraps nor scrolls.
func (f frame) lines(rows []row, note string) []string {
	if len(rows) == 0 {
		if note == "" {
			return nil
		}
		return []string{f.cut(stamp(f.elapsed) + note)}
	}
	sections := map[section][]row{}
	for _, r := range rows {
		if r.action != string(apply.Skipped) && r.action != string(apply.Kept) {
			sections[r.section] = append(sections[r.section], r)
		}
	}
	order := slices.SortedFunc(maps.Keys(sections), section.compare)
	headed := !slices.Equal(order, []section{{phase: ordinary}})
	awaited := filter(rows, hasOwnRow)
	layout := newRowLayout(f, awaited, sharedNamespace(rows), headed)
	shown, headings := fit(awaited, layout, order, headed, max(f.height-3, 0))

	var lines []string
	for _, s := range order {
		if headings[s] {
			lines = append(lines, f.cut(s.title()+": "+tally(sections[s], row.stateOrAction)))
		}
		for _, r := range sections[s] {
			lines = append(lines, shown[r.index]...)
		}
	}
	finished := filter(rows, func(r row) bool { return r.finished })
	sum := join(" in ", fmt.Sprintf("%s%d of %d finished", stamp(f.elapsed), len(finished), len(rows)), layout.namespace)
	if folded := filter(rows, func(r row) bool { return shown[r.index] == nil }); len(folded) > 0 && !headed {
		sum += "; not shown: " + tally(folded, row.stateOrAction)
	}
	return append(lines, f.cut(sum))
}

// hasOwnRow is false for an object whose turn has not come, and for one that needed no wait.
func hasOwnRow(r row) bool {
	return (r.started || r.message != "") && (r.severity != good || r.changed-r.began >= atOnce)
}

// fit returns the lines of the rows that there is room for, by index, and the sections whose headings there is room for.
// Trouble comes first, then what is still awaited, then the other headings, and last what has finished.
func fit(rows []row, layout rowLayout, sections []section, headed bool, room int) (map[int][]string, map[section]bool) {
	shown, headings := map[int][]string{}, map[section]bool{}
	addHeading := func(s section) {
		if headed && !headings[s] && room > 0 {
			headings[s], room = true, room-1
		}
	}
	add := func(rows []row) {
		for _, r := range rows {
			if room > 1 {
				addHeading(r.section)
			}
			lines := layout.lines(r)
			if room == 0 || len(lines) > room && len(shown) > 0 {
				return
			}
			shown[r.index] = lines[:min(len(lines), room)]
			room -= len(shown[r.index])
		}
	}
	open := filter(rows, func(r row) bool { return r.severity != good })
	slices.SortStableFunc(open, worstFirst)
	add(open)
	for _, s := range sections {
		addHeading(s)
	}
	add(filter(rows, func(r row) bool { return r.severity == good }))
	return shown, headings
}

// sharedNamespace returns the namespace of all objects that have one, or nothing if they differ.
func sharedNamespace(rows []row) (namespace string) {
	for _, r := range rows {
		if namespace = cmp.Or(namespace, r.namespace); r.namespace != "" && r.namespace != namespace {
			return ""
		}
	}
	return namespace
}

// cut shortens a line to the window.
func (f frame) cut(line string) string { return cut(line, f.width-1) }

func cut(text string, width int) string {
	if width <= 0 {
		return ""
	}
	return runewidth.Truncate(text, width, "…")
}
