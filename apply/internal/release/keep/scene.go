package keep

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply/internal/core"
)

// scene is the cluster as it would be after the removal, by the reasons found so far.
type scene struct {
	Removal
	objects []*Object
	byKey   map[core.Key]*Object
	byUID   map[types.UID]*Object
	// reasons has an entry for each of the release's objects, and for no other.
	reasons map[*Object]Reason
	// volumes has the candidate that each PVC is bound to.
	volumes map[*Object]core.Key

	going map[*Object]bool // remembers the answers of goes

	// Each of these gives the first object that stays and fits the name.
	neededBy    map[core.Key]*Object
	dependentOf map[types.UID]*Object
	instanceOf  map[schema.GroupKind]*Object
	heldBackIn  map[string]*Object
	protectedIn map[string]*Object
}

func newScene(removal Removal, candidates []Object) *scene {
	s := &scene{
		Removal: removal, byKey: map[core.Key]*Object{}, byUID: map[types.UID]*Object{},
		reasons: map[*Object]Reason{}, volumes: map[*Object]core.Key{},
	}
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
		if volume.boundPVC != nil { // the PVC may be unknown, or known from before it was bound
			s.add(&Object{Ref: *volume.boundPVC})
			s.volumes[s.byKey[core.KeyOf(*volume.boundPVC)]] = volume.key()
		}
	}
	return s
}

// add passes over an object that is known already. One that has since been made anew
// under the name of a deleted one is another object.
func (s *scene) add(o *Object) {
	known := s.byKey[o.key()]
	if known != nil && (!known.Terminating || o.UID == "" || o.UID == known.UID) {
		return
	}
	s.objects, s.byKey[o.key()] = append(s.objects, o), o
	if o.UID != "" {
		s.byUID[o.UID] = o
	}
}

// index notes what the objects that stay need, and where they are.
func (s *scene) index() {
	s.going = map[*Object]bool{}
	s.neededBy, s.dependentOf, s.instanceOf = map[core.Key]*Object{}, map[types.UID]*Object{}, map[schema.GroupKind]*Object{}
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
		for _, key := range s.needs(o) {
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
		if protected[o] || containers[o.kind()] || o.otherOwner(s.Release) != "" || o.Borrowed || o.keepMark(s.Prune) != "" {
			setOnce(s.protectedIn, o.Namespace, o)
		}
	}
}

func setOnce[K comparable](index map[K]*Object, key K, o *Object) {
	if index[key] == nil {
		index[key] = o
	}
}

// needs returns what an object that stays would miss. To drop an optional ConfigMap is a way
// to change a workload, so that counts only for pods which are held back from such a change.
func (s *scene) needs(o *Object) []core.Key {
	needs := o.needs
	if volume, bound := s.volumes[o]; bound {
		needs = append(slices.Clip(needs), volume)
	}
	if o.Kind == "Pod" && (s.owner(o).heldBack || s.owner(s.owner(o)).heldBack) {
		needs = slices.Concat(needs, o.optional)
	}
	return needs
}

// owner returns an object's first owner, or an empty Object.
func (s *scene) owner(o *Object) *Object {
	if len(o.owners) == 0 || s.byUID[o.owners[0]] == nil {
		return &Object{}
	}
	return s.byUID[o.owners[0]]
}

// keeps reports whether a release has written the object, and it stays. A controller's
// copy of our annotations does not make one so.
func (s *scene) keeps(o *Object) bool {
	oursToKeep := s.reasons[o].Stays() && s.reasons[o].Kind != NotOurs
	someoneElses := o.Borrowed || o.otherOwner(s.Release) != ""
	return oursToKeep || o.Written && someoneElses && !o.Terminating
}

// goes reports whether the object is removed, by us or by the garbage collector.
func (s *scene) goes(o *Object) bool {
	if s.keeps(o) {
		return false
	}
	if reason, listed := s.reasons[o]; listed && !reason.Stays() {
		return true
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

// becauseOf returns the reason to stay for another object's sake, or none for nil.
func (s *scene) becauseOf(cause *Object, predicate string) Reason {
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
