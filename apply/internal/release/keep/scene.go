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

	// These indexes hold only objects that stay, and for each key the first.
	neededBy      map[core.Key]*Object
	dependentOf   map[types.UID]*Object
	instanceOf    map[schema.GroupKind]*Object
	oldPodsKeptIn map[string]*Object
	protectedIn   map[string]*Object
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
	for i := range removal.Others {
		s.add(&removal.Others[i])
	}
	for _, volume := range candidates {
		if volume.boundPVC != nil { // the PVC may be unknown, or known from before it was bound
			s.add(&Object{Ref: *volume.boundPVC})
			s.volumes[s.byKey[core.KeyOf(*volume.boundPVC)]] = volume.key()
		}
	}
	return s
}

// add ignores an object that is known already. One that has since been created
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
	s.oldPodsKeptIn, s.protectedIn = map[string]*Object{}, map[string]*Object{}
	protected := map[*Object]bool{} // the release's objects, and those because of which one stays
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
		if o.keepsOldPods {
			setOnce(s.oldPodsKeptIn, o.Namespace, o)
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
// to change a workload, so that counts only for pods that their workload will not update.
func (s *scene) needs(o *Object) []core.Key {
	needs := o.needs
	if volume, bound := s.volumes[o]; bound {
		needs = append(slices.Clip(needs), volume)
	}
	if o.Kind == "Pod" && (s.owner(o).keepsOldPods || s.owner(s.owner(o)).keepsOldPods) {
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
			// Below its partition, a StatefulSet recreates a pod from the same revision.
			comesBack = comesBack || owner != nil && owner.keepsOldPods && owner.Kind == "StatefulSet"
		}
	}
	s.going[o] = !outlasted || o.Terminating && !comesBack
	return s.going[o]
}

// becauseOf returns the reason to stay because of another object, or none for nil.
func (s *scene) becauseOf(cause *Object, predicate string) Reason {
	if cause == nil {
		return Reason{}
	}
	name := cause.String()
	owner := cause.otherOwner(s.Release)
	if owner != "" {
		name += " of " + owner
	}
	reason := Reason{Why: name + " " + predicate, Kind: ForNow, cause: cause}
	if s.reasons[cause].Kind == OnPurpose {
		reason.Kind = OnPurpose
	}
	return reason
}
