// Package diff describes the change to an object as a unified diff of its YAML. It does no I/O.
//
// Lines are compared as they are, and only then hidden and escaped. So a change that cannot
// be shown still counts, and no secret is searched for in a text that quoting has altered.
package diff

import (
	"fmt"
	"strings"

	"github.com/kubeawait/kubeawait/internal/text"
)

// contextLines is how many unchanged lines stand around a change.
const contextLines = 3

// Hide returns a text without its secrets. Each line of the text must keep its place.
type Hide func(string) string

// Side is one state of an object. The Object is nil if there is none.
type Side struct {
	Label  string
	Object map[string]any
}

// Unified returns the difference between two states, or "" if there is none.
// The result is safe to print, and each of its lines ends with a line break.
func Unified(name string, before, after Side, hide Hide) string {
	ids := identities{}
	old, next := linesOf(before.Object, ids), linesOf(after.Object, ids)
	changes := changesBetween(idsOf(old), idsOf(next))
	if len(changes) == 0 {
		return ""
	}
	p := printer{old: old, next: next, renderer: newRenderer(hide)}
	name = text.Escaped(hide(name))
	p.write("--- ", name+" ("+before.Label+")")
	p.write("+++ ", name+" ("+after.Label+")")
	for len(changes) > 0 {
		count := 1
		for count < len(changes) && changes[count].old.start-changes[count-1].old.end <= 2*contextLines {
			count++
		}
		p.hunk(changes[:count])
		changes = changes[count:]
	}
	return p.out.String()
}

type printer struct {
	old, next []line
	renderer  renderer
	out       strings.Builder
}

// hunk writes changes that are close to one another, with the lines around them.
func (p *printer) hunk(changes []change) {
	first, last := changes[0], changes[len(changes)-1]
	lead, trail := min(contextLines, first.old.start), min(contextLines, len(p.old)-last.old.end)
	p.write("@@ ", fmt.Sprintf("-%s +%s @@",
		position(first.old.start-lead, last.old.end+trail), position(first.next.start-lead, last.next.end+trail)))
	done := first.old.start - lead
	for _, c := range changes {
		p.write(" ", p.renderer.render(p.old[done:c.old.start])...)
		removed, added := p.renderer.render(p.old[c.old.start:c.old.end]), p.renderer.render(p.next[c.next.start:c.next.end])
		markHiddenChanges(removed, added)
		p.write("-", removed...)
		p.write("+", added...)
		done = c.old.end
	}
	p.write(" ", p.renderer.render(p.old[done:done+trail])...)
}

func (p *printer) write(prefix string, lines ...string) {
	for _, line := range lines {
		p.out.WriteString(prefix + line + "\n")
	}
}

func position(start, end int) string {
	if start == end {
		return fmt.Sprintf("%d,0", start)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}

// markHiddenChanges tells apart the lines that differ only in what is hidden.
func markHiddenChanges(removed, added []string) {
	sides := map[string]int{}
	for side, lines := range [][]string{removed, added} {
		for _, line := range lines {
			if strings.Contains(line, redacted) {
				sides[line] |= 1 << side
			}
		}
	}
	for side, lines := range [][]string{removed, added} {
		for i, line := range lines {
			if sides[line] == 0b11 {
				lines[i] += []string{" # before", " # after"}[side]
			}
		}
	}
}
