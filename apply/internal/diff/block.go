package diff

import "strings"

const (
	// windowSize is about how many bytes of a long text are searched for secrets at a time.
	windowSize = 32 << 10
	// windowMargin is how many more are searched on each side, for a secret that spans lines. It is many times
	// the size of the pieces in which secrets are found.
	windowMargin = 2 << 10
)

// block is a string of several lines.
type block struct {
	lines []string
	// shown has the lines from the place first on, without their secrets.
	shown []string
	first int
}

// show returns a line without its secrets. Ask for lines in order, so that each is searched about once.
func (b *block) show(index int, hide Hide) string {
	if index < b.first || index >= b.first+len(b.shown) {
		end := b.skip(index, 1, windowSize)
		from, to := b.skip(index-1, -1, windowMargin)+1, b.skip(end, 1, windowMargin)
		b.first, b.shown = index, strings.Split(hide(strings.Join(b.lines[from:to], "\n")), "\n")[index-from:end-from]
	}
	return b.shown[index-b.first]
}

// skip passes lines in one direction until they hold that many bytes, and returns the place of the next.
func (b *block) skip(index, step, bytes int) int {
	for ; bytes > 0 && index >= 0 && index < len(b.lines); index += step {
		bytes -= len(b.lines[index]) + 1
	}
	return index
}
