package keep

import (
	"path"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// filter is one reason to keep an object.
type filter func(*scene, *Object) Reason

// The first filter that finds a reason gives it.
var (
	// ownFilters look at the object alone.
	ownFilters = []filter{disowned, neverWritten, borrowed, marked, holdsData}
	// dependencyFilters look at the objects that stay.
	dependencyFilters = []filter{needed, grantsRights, mayBeNeeded, ownsWhatStays, holdsWhatStays, definesWhatStays, contentsHidden}
)

func (s *scene) reasonFor(candidate *Object) Reason {
	reason := s.ownReason(candidate)
	if reason.Stays() || candidate.Terminating { // a terminating object goes even if it is needed, and must be awaited
		return reason
	}
	return s.firstReason(dependencyFilters, candidate)
}

func (s *scene) ownReason(candidate *Object) Reason {
	switch {
	case s.Replace != nil:
		return s.firstReason(replacementFilters, candidate)
	case s.given != nil:
		return s.given[candidate.key()]
	}
	return s.firstReason(ownFilters, candidate)
}

func (s *scene) firstReason(filters []filter, candidate *Object) Reason {
	for _, filter := range filters {
		reason := filter(s, candidate)
		if reason.Stays() {
			return reason
		}
	}
	return Reason{}
}

func because(kind Kind, applies bool, why string) Reason {
	if !applies {
		return Reason{}
	}
	return Reason{Why: why, Kind: kind}
}

func disowned(s *scene, o *Object) Reason {
	return because(NotOurs, o.annotations[annotations.Release] != s.Release, "it no longer belongs to the release "+path.Base(s.Release))
}

func neverWritten(_ *scene, o *Object) Reason {
	return because(NotOurs, !o.Written, "its managed fields do not show that the release ever wrote it")
}

func borrowed(_ *scene, o *Object) Reason {
	return because(NotOurs, o.Borrowed, "it existed before the release wrote to it, and no apply took ownership")
}

func marked(s *scene, o *Object) Reason { return becauseOfMark(o.keepMark(s.Prune)) }

func becauseOfMark(mark string) Reason { return because(OnPurpose, mark != "", "it is marked "+mark) }

const dataCouldBeLost = "data could be lost with it; annotate it with " + settings.KeepKey + `: "false" to allow that`

// holdsData also keeps such a hook when its release is deleted: charts count on Helm to leave it.
func holdsData(s *scene, o *Object) Reason {
	risky := o.kind() == core.Namespace || o.kind() == core.CRD || o.kind() == pvcKind
	return because(OnPurpose, (s.Prune || o.hook) && risky && o.annotations[settings.KeepKey] == "", dataCouldBeLost)
}

func needed(s *scene, o *Object) Reason {
	return s.becauseOf(s.neededBy[o.key()], "still needs it")
}

// grantsRights keeps the bindings of a service account that stays only because it is needed.
func grantsRights(s *scene, o *Object) Reason {
	for _, subject := range o.subjects {
		account := s.byKey[subject]
		if s.reasons[account].cause != nil {
			return s.becauseOf(account, "still needs it")
		}
	}
	return Reason{}
}

// mayBeNeeded stands in for needed where the pods cannot be seen.
func mayBeNeeded(s *scene, o *Object) Reason {
	if !s.PodsHidden[o.Namespace] || !usedByPods[o.kind()] {
		return Reason{}
	}
	return s.becauseOf(s.oldPodsKeptIn[o.Namespace], "may have pods of an earlier revision that need it, and the role may not list pods")
}

func ownsWhatStays(s *scene, o *Object) Reason {
	return s.becauseOf(s.dependentOf[o.UID], "would go with it")
}

func holdsWhatStays(s *scene, o *Object) Reason {
	if o.kind() != core.Namespace {
		return Reason{}
	}
	return s.becauseOf(s.protectedIn[o.Name], "would go with it")
}

func definesWhatStays(s *scene, o *Object) Reason {
	return s.becauseOf(s.instanceOf[o.defines], "would go with it")
}

func contentsHidden(s *scene, o *Object) Reason {
	why := s.ContentsHidden[o.key()]
	return because(ForNow, why != "", "it may hold other people's objects: "+why)
}
