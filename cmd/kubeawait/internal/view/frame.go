package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

const (
	stateWidth = len("Progressing")
	barWidth   = 12
	timeWidth  = len("10:00")
	// In a window narrower than these, rows do without the bar, and then the time.
	widthForBar  = 76
	widthForTime = 56
)

// frame lays out one redraw of the live view.
type frame struct {
	width, height int
	elapsed       time.Duration
	palette       palette
}

// lines returns a row per object that fits, and a line that sums up. They leave the
// last column and two rows free, so that the terminal neither wraps nor scrolls.
func (f frame) lines(rows []row, note string) []string {
	if len(rows) == 0 {
		if note == "" {
			return nil
		}
		return []string{f.cut(stamp(f.elapsed)+note, 0)}
	}
	nameWidth, finished := 0, 0
	for _, r := range rows {
		nameWidth = max(nameWidth, runewidth.StringWidth(r.name))
		if r.finished {
			finished++
		}
	}
	nameWidth = min(nameWidth, max(f.width*2/5, 8))
	shown, folded := fold(rows, max(f.height-3, 0))
	var lines []string
	for _, r := range shown {
		lines = append(lines, f.row(r, nameWidth))
	}
	sum := fmt.Sprintf("%s%d of %d finished", stamp(f.elapsed), finished, len(rows))
	if len(folded) > 0 {
		sum += "; not shown: " + tally(folded)
	}
	return append(lines, f.cut(sum, 0))
}

// fold keeps the rows that most need attention, in their order, and returns the
// states of the others.
func fold(rows []row, room int) (shown []row, folded []string) {
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rows[b].severity, rows[a].severity) })
	room = min(room, len(rows))
	slices.Sort(order[:room])
	for _, i := range order[:room] {
		shown = append(shown, rows[i])
	}
	for _, i := range slices.Backward(order[room:]) {
		folded = append(folded, cmp.Or(rows[i].state, rows[i].action))
	}
	return shown, folded
}

func (f frame) row(r row, nameWidth int) string {
	name := runewidth.FillRight(shorten(r.name, nameWidth), nameWidth) + "  "
	state := f.cut(runewidth.FillRight(cmp.Or(r.state, r.action), stateWidth), nameWidth+2)
	rest := ""
	if f.width >= widthForBar {
		rest += "  " + bar(r)
	}
	if f.width >= widthForTime {
		elapsed := f.elapsed
		if r.finished {
			elapsed = r.changed
		}
		rest += "  " + runewidth.FillLeft(minutes(elapsed), timeWidth)
	}
	used := nameWidth + 2 + stateWidth + len(rest)
	message := r.message
	if _, trouble, found := strings.Cut(message, "; "); found && r.severity == hasProblem && f.cut(r.withHook(message), used+2) != r.withHook(message) {
		message = trouble // it says more than the count before it
	}
	return strings.TrimRight(f.cut(name, 0)+f.palette.paint(r.severity, state)+rest+f.cut("  "+r.withHook(message), used), " ")
}

// cut shortens text to what is left of a line.
func (f frame) cut(text string, used int) string {
	if room := f.width - 1 - used; room > 0 {
		return runewidth.Truncate(text, room, "…")
	}
	return ""
}

// shorten cuts out the middle of a name, since its kind and its end tell it apart.
func shorten(name string, width int) string {
	excess := runewidth.StringWidth(name) - width
	if excess <= 0 {
		return name
	}
	head := runewidth.Truncate(name, width/3, "")
	return head + runewidth.TruncateLeft(name[len(head):], excess+runewidth.StringWidth("…"), "…")
}

func bar(r row) string {
	progress := decor.Statistics{AvailableWidth: barWidth, Total: int64(max(r.total, 1)), Current: int64(min(r.done, r.total))}
	if r.severity == good {
		progress.Current, progress.Completed = progress.Total, true
	}
	var drawn strings.Builder
	_ = mpb.BarStyle().Build().Fill(&drawn, progress) // a Builder takes every write
	return drawn.String()
}
