package view

import (
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

const (
	stateWidth = len("Progressing")
	barWidth   = 12
	timeWidth  = len("10:00")
	// widthForTime is the narrowest window that shows times.
	widthForTime = 56
	// roomForMessage is what a bar must leave of a row.
	roomForMessage = 30
	// maxDetailLines bounds the lines below a row.
	maxDetailLines = 3
)

// rowLayout has the columns of the live view: name, state, bar, time and message. Name and state come first in a narrow window.
type rowLayout struct {
	frame
	// namespace is left out of the names.
	namespace         string
	indent, nameWidth int
	hasBar, hasTime   bool
}

func newRowLayout(f frame, rows []row, namespace string, headed bool) rowLayout {
	l := rowLayout{frame: f, namespace: namespace, hasTime: f.width >= widthForTime}
	if headed {
		l.indent = 2
	}
	room := f.width - 1 - l.indent - 2 - stateWidth
	if l.hasTime {
		room -= 2 + timeWidth
	}
	for _, r := range rows {
		l.nameWidth = max(l.nameWidth, widthOf(l.name(r)))
	}
	l.nameWidth = min(l.nameWidth, max(room, 8))
	l.hasBar = room-l.nameWidth >= 2+barWidth+2+roomForMessage
	return l
}

func (l rowLayout) name(r row) string {
	if l.namespace == "" {
		return r.name
	}
	return strings.Replace(r.name, " "+l.namespace+"/", " ", 1)
}

// lines returns the row and, below it, the cause of its trouble. A message that does not fit in the row
// goes there too, unless the object has succeeded or its wait has only just begun.
func (l rowLayout) lines(r row) []string {
	name := l.cut(strings.Repeat(" ", l.indent) + runewidth.FillRight(shorten(l.name(r), l.nameWidth), l.nameWidth) + "  ")
	state := cut(runewidth.FillRight(r.stateOrAction(), stateWidth), l.width-1-widthOf(name))
	rest := ""
	if l.hasBar {
		rest += "  " + bar(r)
	}
	if l.hasTime {
		end := l.elapsed
		if r.finished {
			end = r.changed
		}
		rest += "  " + runewidth.FillLeft(minutes(end-r.began), timeWidth)
	}
	room := l.width - 1 - widthOf(name+state+rest)

	message, detail := r.progress, r.trouble
	if r.severity == bad || r.severity == good {
		message, detail = r.message, ""
	}
	if 2+widthOf(message) <= room {
		rest += "  " + message
	} else if detail == "" && r.severity != good && (r.finished || l.elapsed-r.began >= atOnce) {
		detail = message
	}
	line := name + l.palette.paint(r.severity, state) + cut(rest, l.width-1-widthOf(name+state))
	return append([]string{strings.TrimRight(line, " ")}, l.below(detail)...)
}

func (l rowLayout) below(detail string) []string {
	lines := indented(wrap(detail, l.width-1-l.indent-4), l.indent+4)
	if len(lines) > maxDetailLines {
		lines[maxDetailLines-1] += " …"
		lines = lines[:maxDetailLines]
	}
	for i, line := range lines {
		lines[i] = l.cut(line)
	}
	return lines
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
