package keep

import (
	"cmp"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// Replacement is the deletion of a hook, or of an object that is to be made anew. The input names
// the object, so it need not be a release's.
type Replacement struct {
	// TakeOwnership lets it delete what others made or own.
	TakeOwnership bool
	// Dependents are the objects that would be deleted with it.
	Dependents []Object
}

// replacementFilters stand in for ownFilters in a Replacement.
var replacementFilters = []filter{holdsOthers, ownedByAnother, markedForEither, holdsVolume, ownsData}

// HoldsVolume reports whether the object is a PVC or a PersistentVolume.
func (o *Object) HoldsVolume() bool { return o.kind() == pvcKind || o.kind() == volumeKind }

func holdsOthers(_ *scene, o *Object) Reason {
	return because(OnPurpose, o.kind() == core.Namespace || o.kind() == core.CRD, "all that it holds would go with it")
}

func ownedByAnother(s *scene, o *Object) Reason {
	switch owner := o.otherOwner(s.Release); {
	case s.Replace.TakeOwnership:
		return Reason{}
	case owner != "":
		return because(NotOurs, true, "it belongs to "+owner)
	}
	return because(NotOurs, o.Borrowed, "someone else created it")
}

func markedForEither(_ *scene, o *Object) Reason {
	mark := cmp.Or(o.keepMark(true), o.keepMark(false))
	return because(OnPurpose, mark != "", "it is marked "+mark)
}

func holdsVolume(_ *scene, o *Object) Reason {
	return because(OnPurpose, (o.HoldsVolume() || o.deletesClaims) && o.annotations[settings.KeepKey] == "", dataCouldBeLost)
}

func ownsData(s *scene, o *Object) Reason {
	for i := range s.Replace.Dependents {
		dependent := &s.Replace.Dependents[i]
		if marked := markedForEither(s, dependent); marked.Stays() {
			return because(OnPurpose, true, dependent.String()+" would go with it, and "+marked.Why)
		}
		if holdsVolume(s, dependent).Stays() && o.annotations[settings.KeepKey] == "" {
			return because(OnPurpose, true, "it owns "+dependent.String()+", so "+dataCouldBeLost)
		}
	}
	return Reason{}
}
