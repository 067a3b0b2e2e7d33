package keep

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply/internal/inventory"
)

// scene is the cluster as it would be after the removal, by the reasons found so far.
type scene struct {
	Removal
	objects []*Object
	byKey   map[inventory.Key]*Object
	byUID   map[types.UID]*Object
	// reasons has an entry for each of the release's objects, and for no other.
	reasons map[*Object]Reason

	going map[*Object]bool // remembers the answers of goes

	// Each of these gives the first object that stays and fits the name.
	neededBy    map[inventory.Key]*Object
	dependentOf map[types.UID]*Object
	instanceOf  map[schema.GroupKind]*Object
	heldBackIn  map[string]*Object
	protectedIn map[string]*Object
}

func newScene(removal Removal, candidates []Object) *scene {
	s := &scene{Removal: removal, byKey: map[inventory.Key]*Object{}, byUID: map[types.UID]*Object{}, reasons: map[*Object]Reason{}}
	for i := range candidates {
		s.add(&candidates[i])
		s.reasons[&candidates[i]] = Reason{}
	}
	for i := range removal.Staying {
		s.add(&removal.Staying[i])
		s.reasons[&removal.Staying[i]] = Reason{Kind: ForNow}
	}
	for i := range removal.Around {
		s.add(&removal.Around[i])
	}
	for _, volume := range candidates {
		if volume.boundClaim != nil {
			s.add(&Object{Ref: *volume.boundClaim, needs: []inventory.Key{volume.key()}})
		}
	}
	return s
}

// add passes over an object that is known already. One that has since been made anew
// under the name of a deleted one is another object.
func (s *scene) add(o *Object) {
	known := s.byKey[o.key()]
	if known != nil && (!known.Terminating || o.uid == "" || o.uid == known.uid) {
		return
	}
	s.objects, s.byKey[o.key()] = append(s.objects, o), o
	if o.uid != "" {
		s.byUID[o.uid] = o
	}
}

// index notes what the objects that stay need, and where they are.
func (s *scene) index() {
	s.going = map[*Object]bool{}
	s.neededBy, s.dependentOf, s.instanceOf = map[inventory.Key]*Object{}, map[types.UID]*Object{}, map[schema.GroupKind]*Object{}
	s.heldBackIn, s.protectedIn = map[string]*Object{}, map[string]*Object{}
	protected := map[*Object]bool{} // those for whose sake another stays
	containers := map[schema.GroupKind]bool{}
	for o, reason := range s.reasons {
		protected[o], protected[reason.cause], containers[o.defines] = true, true, true
	}
	for _, o := range s.objects {
		if s.goes(o) {
			continue
		}
		for _, key := range o.needs {
			setOnce(s.neededBy, key, o)
		}
		if s.keeps(o) {
			for _, owner := range o.owners {
				setOnce(s.dependentOf, owner, o)
			}
		}
		if o.heldBack {
			setOnce(s.heldBackIn, o.Namespace, o)
		}
		setOnce(s.instanceOf, o.kind(), o)
		if protected[o] || containers[o.kind()] || o.otherOwner(s.Release) != "" || o.annotations[inventory.BorrowedKey] != "" || o.keepMark(s.Prune) != "" {
			setOnce(s.protectedIn, o.Namespace, o)
		}
	}
}

func setOnce[K comparable](index map[K]*Object, key K, o *Object) {
	if index[key] == nil {
		index[key] = o
	}
}

// keeps reports whether the object is the release's own, and stays.
func (s *scene) keeps(o *Object) bool { return s.reasons[o].Stays() && s.reasons[o].Kind != NotOurs }

// goes reports whether the object is removed, by us or by the garbage collector.
func (s *scene) goes(o *Object) bool {
	if reason, listed := s.reasons[o]; listed && reason.Kind != NotOurs {
		return !reason.Stays()
	}
	if goes, known := s.going[o]; known {
		return goes
	}
	s.going[o] = false // for owner references that form a circle
	outlasted, comesBack := len(o.owners) == 0, false
	for _, uid := range o.owners {
		owner := s.byUID[uid]
		if owner == nil || owner.Orphans || !owner.rollsOut && !s.goes(owner) {
			outlasted = true
			// Below its partition, a StatefulSet makes a pod anew from the same revision.
			comesBack = comesBack || owner != nil && owner.heldBack && owner.Kind == "StatefulSet"
		}
	}
	s.going[o] = !outlasted || o.Terminating && !comesBack
	return s.going[o]
}

// forTheSakeOf returns the reason to stay for another object's sake, or none for nil.
func (s *scene) forTheSakeOf(cause *Object, predicate string) Reason {
	if cause == nil {
		return Reason{}
	}
	name := cause.String()
	if owner := cause.otherOwner(s.Release); owner != "" {
		name += " of " + owner
	}
	reason := Reason{Why: name + " " + predicate, Kind: ForNow, cause: cause}
	if s.reasons[cause].Kind == OnPurpose {
		reason.Kind = OnPurpose
	}
	return reason
}
