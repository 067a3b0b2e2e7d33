package apply_test

import (
	"errors"
	"fmt"
	"slices"
)

// checkTracked holds at every moment: what a release has created is in the inventory of the release that wrote it last.
func (l *ledger) checkTracked() error {
	for _, f := range l.facts() {
		if f.creator != nil && !f.isInventory() && !l.listed[f.writer.Release][f.key] && !l.isGoing(f) && !l.mayBeUntracked(f) {
			return fmt.Errorf("%s, which %s wrote, is in no inventory", f.key, f.writer.name)
		}
	}
	return nil
}

// mayBeUntracked has the exceptions that docs/releases.md and docs/pruning.md make.
func (l *ledger) mayBeUntracked(f *fact) bool {
	holdsInventory := f.key == namespaceKey(f.writer.Release) && f.writer.registered == 0
	cannotRestore := f.writer.ended == 0 || errors.Is(f.writer.err, errKilled) || f.writer.lostNamespace
	return f.letGo || holdsInventory || f.writer.unlisted[f.key] && cannotRestore
}

// checkDeletion is an error if something is lost by a run's deletion of an object.
func (l *ledger) checkDeletion(by *progress, f *fact) error {
	lost := []*fact{f}
	if f.key.Kind == "Namespace" {
		lost = append(lost, slices.DeleteFunc(l.contents(f.key.Name), func(held *fact) bool { return l.mayGoWith(f, by, held) })...)
	}
	for _, other := range lost {
		if why := l.whyMustStay(by, other); why != "" {
			return fmt.Errorf("%s deleted %s, but %s %s", by.name, f.key, other.key, why)
		}
	}
	return nil
}

// mayGoWith is true of what no release has written. It is also true of what came after the last look
// into the Namespace, unless a later apply has first written that Namespace: docs/releases.md makes this exception.
func (l *ledger) mayGoWith(namespace *fact, by *progress, f *fact) bool {
	if f.writer == nil || l.isGoing(f) {
		return true
	}
	isReclaimed := namespace.writer == f.writer && f.writer.registered > by.registered
	return f.written > by.lastWrite && !isReclaimed
}

func (l *ledger) whyMustStay(by *progress, f *fact) string {
	s, listed := by.version[f.key]
	isReplaceable := s.Hook != "" || f.key.Kind == "Job" && contentOf(f.live) != s.content(f.key)
	switch {
	case f.creator == nil:
		return "is someone else's"
	case f.isKept():
		return "is marked to be kept"
	case !f.belongsTo(by.Release):
		return "belongs to the release " + f.writer.Release
	case f.isInventory(): // checkTracked judges that
	case listed && !isReplaceable:
		return "is in its manifests"
	case !listed && !by.Prune && !by.Delete:
		return "was not to be pruned"
	case f.writer.registered > by.registered && !l.isDroppedSince(f.writer, f.key):
		return "was written by the later " + f.writer.name
	}
	return ""
}

// isDroppedSince reports whether an apply that came after another does not list an object.
func (l *ledger) isDroppedSince(earlier *progress, k key) bool {
	return slices.ContainsFunc(l.calls, func(p *progress) bool {
		_, listed := p.version[k]
		return p.Release == earlier.Release && p.registered > earlier.registered && !p.Delete && !listed
	})
}
