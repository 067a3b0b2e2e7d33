package view

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/internal/text"
)

const (
	// slowAfter is the silence after which the log first says what is slow.
	slowAfter = 10 * time.Second
	// maxWithSameTrouble is how many objects get a line for one kind of trouble.
	maxWithSameTrouble = 3
	// maxNamedChanges is how many changed objects a line names. More are counted by kind.
	maxNamedChanges = 4
	// maxCountedKinds is how many kinds such a line counts.
	maxCountedKinds = 6
)

// briefLog says what changed, what is slow and what is in trouble. Its length does not grow with the number of healthy objects.
type briefLog struct {
	// changes are held back until their wave is written, so that they share a line.
	changes []row
	// unwritten counts, for each section, the objects that nothing has happened to yet.
	unwritten map[section]int
	// told has what was said about an object that is slow, in trouble or a hook. The log also says when such an object is done.
	told map[int][]string
	// troubles counts the lines about each kind of trouble.
	troubles map[string]int
}

func newBriefLog() *briefLog {
	return &briefLog{unwritten: map[section]int{}, told: map[int][]string{}, troubles: map[string]int{}}
}

func (l *briefLog) changed(before, now row) (lines []string) {
	if before.name != "" && before.isUnwritten() {
		l.unwritten[before.section]--
	}
	if now.isUnwritten() {
		l.unwritten[now.section]++
	}
	wrote := now.action != before.action && isChange(now.action)
	if wrote && now.hook == "" {
		l.changes = append(l.changes, now)
	}

	var news string
	switch told := l.told[now.index]; {
	case now.finished:
		if told != nil && now.severity == good {
			news = now.text()
		}
		delete(l.told, now.index)
	case wrote && now.hook != "" && (now.kind == "Job" || now.kind == "Pod"):
		news, l.told[now.index] = "running the "+now.hook+" hook "+now.name, []string{}
	case now.troubleKey != "" && !slices.Contains(told, now.troubleKey) && l.troubles[now.troubleKey] < maxWithSameTrouble:
		l.troubles[now.troubleKey]++
		news, l.told[now.index] = join(": ", now.name, now.trouble), append(told, now.troubleKey)
	}
	if news != "" {
		return append(l.flush(), news)
	}
	if before.isUnwritten() && !now.isUnwritten() && l.unwritten[before.section] == 0 {
		return l.flush()
	}
	return nil
}

func isChange(action string) bool {
	return slices.Contains([]apply.Action{apply.Created, apply.Updated, apply.Replaced, apply.Deleted, apply.Pruned}, apply.Action(action))
}

func (l *briefLog) firstSilence() time.Duration { return slowAfter }

// silent says where the last few objects stand, if that is news. Otherwise it names the worst of them.
func (l *briefLog) silent(unfinished []row) []string {
	active := filter(unfinished, func(r row) bool { return r.started || r.trouble != "" })
	if len(active) == 0 {
		active = unfinished
	}
	var news []string
	for _, r := range active {
		if len(active) <= namesInHeartbeat && r.message != "" && !slices.Contains(l.told[r.index], r.text()) {
			l.told[r.index], news = append(l.told[r.index], r.text()), append(news, r.text())
		}
	}
	if news == nil {
		slices.SortStableFunc(active, worstFirst)
		news = []string{stillWaiting(active)}
	}
	return append(l.flush(), news...)
}

// flush has a line for each action in each wave.
func (l *briefLog) flush() (lines []string) {
	slices.SortFunc(l.changes, func(a, b row) int {
		return cmp.Or(a.section.compare(b.section), cmp.Compare(a.action, b.action), cmp.Compare(a.index, b.index))
	})
	for rest := l.changes; len(rest) > 0; {
		first := rest[0]
		end := slices.IndexFunc(rest, func(r row) bool { return r.section != first.section || r.action != first.action })
		if end < 0 {
			end = len(rest)
		}
		line := first.action + " " + describe(rest[:end])
		if first.section.phase == inWave {
			line = first.section.title() + ": " + line
		}
		lines, rest = append(lines, line), rest[end:]
	}
	l.changes = nil
	return lines
}

// describe names a few objects, and counts more: "5 objects: 3 deployments, 2 services".
func describe(rows []row) string {
	if len(rows) <= maxNamedChanges {
		return text.List(names(rows), maxNamedChanges)
	}
	kinds, counts := count(rows, func(r row) string { return r.kind })
	slices.SortStableFunc(kinds, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	var parts []string
	rest := len(rows)
	for _, kind := range kinds[:min(len(kinds), maxCountedKinds)] {
		word, singular := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
		if counts[kind] == 1 {
			word = singular
		}
		parts, rest = append(parts, fmt.Sprintf("%d %s", counts[kind], word.Resource)), rest-counts[kind]
	}
	if len(kinds) == 1 {
		return parts[0]
	}
	counted := join(", ", parts...)
	if rest > 0 {
		counted += fmt.Sprintf(" and %d more", rest)
	}
	return fmt.Sprintf("%d objects: %s", len(rows), counted)
}
