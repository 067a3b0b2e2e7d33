package apply_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/internal/annotations"
)

var phases = []string{"pre", "", "post"}

// checkWriteOrder is an error if a run writes an object before its turn.
func (l *ledger) checkWriteOrder(by *progress, k key) error {
	s, listed := by.version[k]
	switch {
	case !listed:
		return fmt.Errorf("%s wrote %s, which is not in its manifests", by.name, k)
	case strings.HasSuffix(s.Hook, "-install") && l.isUpgrade(by):
		return fmt.Errorf("%s ran %s, a hook for an install, in an upgrade", by.name, k)
	}
	for _, other := range by.version.keys() {
		if by.version.precedes(other, k) && !by.wasReady[other] {
			return fmt.Errorf("%s wrote %s before %s was ready", by.name, k, other)
		}
	}
	return nil
}

// precedes reports whether one object must be ready before another is written.
func (v version) precedes(first, second key) bool {
	a, b := v[first], v[second]
	on, depends := v.dependency(second)
	switch {
	case first.Kind == "Namespace" || second.Kind == "Namespace": // the cluster refuses what is too early
		return false
	case a.Hook != "" && !a.alwaysRuns():
		return false
	case a.phase() != b.phase():
		return slices.Index(phases, a.phase()) < slices.Index(phases, b.phase())
	case a.Hook != "":
		return cmp.Or(cmp.Compare(a.Wave, b.Wave), cmp.Compare(first.Name, second.Name)) < 0
	}
	return a.Wave < b.Wave || depends && on == first
}

// isUpgrade reports whether an apply succeeded before this one began, and no deletion has met the release since.
func (l *ledger) isUpgrade(p *progress) bool {
	return slices.ContainsFunc(l.calls, func(earlier *progress) bool {
		isInstalled := earlier.Release == p.Release && !earlier.Delete && earlier.err == nil && earlier.ended != 0 && earlier.ended < p.began
		return isInstalled && !slices.ContainsFunc(l.calls, func(other *progress) bool {
			return other.Release == p.Release && other.Delete && (other.ended == 0 || other.ended > earlier.began)
		})
	})
}

// checkAllWereReady is an error if an object of the run has not been ready yet, or one of its hooks has not run.
func (p *progress) checkAllWereReady(did string) error {
	for _, k := range p.version.keys() {
		if s := p.version[k]; (s.Hook == "" || s.alwaysRuns()) && !p.wasReady[k] {
			return fmt.Errorf("%s %s before %s was ready", p.name, did, k)
		}
	}
	return nil
}

// checkRemovalOrder is an error if a prune, or the deletion of a release, takes an object out of turn.
func (l *ledger) checkRemovalOrder(by *progress, f *fact) error {
	for _, earlier := range by.removed {
		switch {
		case max(f.written, earlier.written) > by.began: // the order is that of the annotations as the run has read them
		case mustGoFirst(f, earlier):
			return fmt.Errorf("%s deleted %s only after %s", by.name, f.key, earlier.key)
		case mustGoFirst(earlier, f) && l.objects[earlier.key] == earlier:
			return fmt.Errorf("%s deleted %s before %s was gone", by.name, f.key, earlier.key)
		}
	}
	by.removed = append(by.removed, f)
	return by.checkAllWereReady("pruned " + f.key.String())
}

func mustGoFirst(a, b *fact) bool {
	for _, f := range []*fact{a, b} {
		if f.key.Kind == "Namespace" || annotations.Get(f.live, hookKey) != "" {
			return false
		}
	}
	waves := cmp.Compare(annotations.Get(a.live, waveKey), annotations.Get(b.live, waveKey))
	return waves > 0 || waves == 0 && annotations.Get(a.live, dependsOnKey) == reference(b.key)
}
