package apply_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

// checkEnd judges what a run has reported.
func (l *ledger) checkEnd(p *progress) error {
	mayFail := len(p.version.withoutFailures()) > 0
	switch {
	case p.err == nil && p.undisturbed:
		return cmp.Or(p.checkAllWereReady("succeeded"), l.checkHooksLeft(p), l.checkNothingElseLeft(p))
	case p.err == nil:
		return p.checkAllWereReady("succeeded")
	case errors.Is(p.err, await.ErrTimeout):
		return fmt.Errorf("%s waited until its deadline: %w", p.name, p.err)
	case !p.undisturbed || l.lacksNamespace(p):
		return nil
	case errors.Is(p.err, apply.ErrRefused) && len(p.wrote) == 0 && l.hookMeetsOtherRelease(p):
		return nil
	case !mayFail:
		return fmt.Errorf("%s failed for no reason: %w", p.name, p.err)
	}
	return l.checkHooksLeft(p)
}

// lacksNamespace is true if the release blog has an object in the Namespace of shop, which is not there.
func (l *ledger) lacksNamespace(p *progress) bool {
	return p.Release == blog && l.objects[namespaceKey(shop)] == nil &&
		slices.ContainsFunc(p.version.keys(), func(k key) bool { return k.Namespace == shop })
}

// hookMeetsOtherRelease is true if a hook has the name of another release's object.
func (l *ledger) hookMeetsOtherRelease(p *progress) bool {
	return slices.ContainsFunc(l.facts(), func(f *fact) bool {
		return p.version[f.key].Hook != "" && f.creator != nil && !f.belongsTo(p.Release)
	})
}

// checkHooksLeft is an error unless the delete policies have been followed.
func (l *ledger) checkHooksLeft(p *progress) error {
	for _, k := range p.version.keys() {
		f, policy := l.objects[k], p.version[k].Policy
		switch {
		case p.version[k].Hook == "":
		case f == nil && p.wasReady[k] && !strings.Contains(policy, "hook-succeeded"):
			return fmt.Errorf("%s deleted the hook %s against its policy", p.name, k)
		case f == nil || f.writer != p || f.creator != p:
		case f.isReady() && strings.Contains(policy, "hook-succeeded"), jobOutcome(f.live) == "Failed" && strings.Contains(policy, "hook-failed"):
			return fmt.Errorf("%s left the hook %s against its policy", p.name, k)
		}
	}
	return nil
}

// checkNothingElseLeft is an error if a prune, or the deletion of a release, has left an object with no reason.
func (l *ledger) checkNothingElseLeft(p *progress) error {
	if !p.Prune && !p.Delete {
		return nil
	}
	for _, f := range l.facts() {
		if _, listed := p.version[f.key]; f.belongsTo(p.Release) && !listed && !l.mayStay(p, f) {
			return fmt.Errorf("%s succeeded, and left %s", p.name, f.key)
		}
	}
	return nil
}

// mayStay has the reasons of docs/pruning.md.
func (l *ledger) mayStay(p *progress, f *fact) bool {
	switch {
	case f.isInventory(): // it stays for a Namespace that a repeat may take
		return !p.Delete || slices.ContainsFunc(l.facts(), func(other *fact) bool {
			return other.key.Kind == "Namespace" && other.belongsTo(p.Release)
		})
	case f.isKept(), !l.listed[p.Release][f.key] && l.mayBeUntracked(f):
		return true
	}
	return l.holdsWhatStays(p, f)
}

// holdsWhatStays is true of a Namespace with an object that is kept, another release's, or someone else's that the release lists.
func (l *ledger) holdsWhatStays(p *progress, f *fact) bool {
	return f.key.Kind == "Namespace" && slices.ContainsFunc(l.contents(f.key.Name), func(held *fact) bool {
		return held.isKept() || held.isBorrowed() || held.creator == nil && p.found[held.key] || held.creator != nil && !held.belongsTo(p.Release)
	})
}

// checkRound is an error if the release's last run has succeeded, and the cluster does not hold its objects. Another
// run that wrote one of them afterwards decides its content, and another release may delete it.
func (l *ledger) checkRound() error {
	for _, p := range l.round {
		isOvertaken := slices.ContainsFunc(l.round, func(other *progress) bool {
			return other.Release == p.Release && other.registered > p.registered
		})
		if p.err != nil || isOvertaken {
			continue
		}
		for _, k := range p.version.keys() {
			switch f := l.objects[k]; {
			case p.version[k].Hook != "", l.isListedByOtherRelease(p, k), l.wentWithNamespace(p, k):
			case f == nil || l.isGoing(f):
				return fmt.Errorf("%s came last and succeeded, but %s is deleted", p.name, k)
			case contentOf(f.live) != p.version[k].content(k) && (f.writer == p || !slices.Contains(l.round, f.writer)):
				return fmt.Errorf("%s came last and succeeded, but %s is not as its manifest says", p.name, k)
			}
		}
	}
	return nil
}

// wentWithNamespace is true if another release has deleted an object's Namespace in this round. checkDeletion has judged that.
func (l *ledger) wentWithNamespace(p *progress, k key) bool {
	return slices.ContainsFunc(l.round, func(other *progress) bool {
		return other.Release != p.Release && slices.ContainsFunc(other.removed, func(f *fact) bool { return f.key == namespaceKey(k.Namespace) })
	})
}

func (l *ledger) isListedByOtherRelease(p *progress, k key) bool {
	return slices.ContainsFunc(l.round, func(other *progress) bool {
		_, listed := other.version[k]
		return listed && other.Release != p.Release
	})
}
