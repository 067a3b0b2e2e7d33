package view

import (
	"io"
	"os"
	"runtime"
)

// palette says whether to use colour.
type palette bool

// paletteOf honours NO_COLOR. Of the Windows consoles, only Windows Terminal is
// sure to understand colours.
func paletteOf(w io.Writer) palette {
	return palette(isTerminal(w) && os.Getenv("NO_COLOR") == "" && (runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != ""))
}

func (p palette) paint(s severity, text string) string {
	if !p || text == "" {
		return text
	}
	colour := [...]string{good: "32", inProgress: "36", hasProblem: "33", bad: "31"}[s]
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}
