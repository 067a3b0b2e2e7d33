package view

import (
	"io"
	"os"
	"slices"
	"time"

	"github.com/vbauerster/mpb/v8/cwriter"
)

const refresh = 100 * time.Millisecond

// screen is a terminal on which the last lines can be drawn anew. The view uses
// mpb's writer and bars but not its container, which has a goroutine per bar and
// cannot choose the rows that fit.
type screen struct {
	*cwriter.Writer
	out     io.Writer
	palette palette
	shown   []string
	begun   bool
}

func newScreen(w io.Writer) *screen {
	return &screen{Writer: cwriter.New(w), out: w, palette: paletteOf(w)}
}

func isTerminal(w io.Writer) bool { return cwriter.New(w).IsTerminal() && os.Getenv("TERM") != "dumb" }

// windowWidth returns the columns of a terminal, or anyWidth.
func windowWidth(w io.Writer) int {
	if width, _, _ := cwriter.New(w).GetTermSize(); isTerminal(w) && width > 0 {
		return width
	}
	return anyWidth
}

// runLive draws until the view is closed, and then clears its rows away.
func (v *View) runLive(s *screen) {
	ticker := v.Clock.NewTicker(refresh)
	defer ticker.Stop()
	for {
		select {
		case <-v.stop:
			s.draw(wrapMessages(v.take(), windowWidth(s.out)), nil)
			return
		case <-ticker.Chan():
		}
		f := frame{elapsed: v.Clock.Since(v.began), palette: s.palette}
		f.width, f.height, _ = s.GetTermSize()
		if f.width <= 0 || f.height <= 0 {
			f.width, f.height = 80, 24 // a terminal that does not know its size
		}
		v.mu.Lock()
		lines := f.lines(v.rows, v.note)
		v.mu.Unlock()
		s.draw(wrapMessages(v.take(), f.width), lines)
	}
}

// draw writes lines that stay, and below them lines that the next call replaces.
func (s *screen) draw(permanent, temporary []string) {
	if len(permanent) == 0 && slices.Equal(temporary, s.shown) {
		return
	}
	// If an erase begins on the top row, tmux treats it as a cleared screen, and saves each
	// frame in its history. An empty line keeps the frames below that row.
	if !s.begun {
		permanent = append(permanent, "")
	}
	s.shown, s.begun = temporary, true
	_, _ = io.WriteString(s.out, "\r") // an echoed ^C has moved the cursor
	_ = writeLines(s, append(permanent, temporary...))
	_ = s.Flush(len(temporary)) // lost progress changes no verdict
}
