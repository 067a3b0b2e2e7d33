// Package keep decides which objects a prune, or the deletion of a release, must leave
// in the cluster, and says why. It does no I/O.
package keep

import (
	"slices"

	"github.com/kubeawait/kubeawait/apply/internal/core"
)

// Removal is a prune or the deletion of a release, with what is known of the cluster.
// The less is known, the fewer objects stay.
type Removal struct {
	// Release is the release's "namespace/name".
	Release string
	// Prune is false for the deletion of the whole release.
	Prune bool
	// Replace is set if this is neither, but the deletion of one object of the input.
	Replace *Replacement
	// given is set only by [AmongManifests]. It has each candidate's own reason to stay, if any.
	given map[core.Key]Reason
	// Staying are the release's objects that are not up for removal.
	Staying []Object
	// Others are the other known objects in the cluster. Of two with one name, the first counts.
	Others []Object
	// PodsHidden has the namespaces whose pods RBAC does not let us list.
	PodsHidden map[string]bool
	// ContentsHidden says, for a Namespace or CRD, why what it holds could not be listed.
	ContentsHidden map[core.Key]string
}

// Reason is why an object stays. The zero Reason lets it go.
type Reason struct {
	Why  string
	Kind Kind

	cause *Object // the object because of which it stays, if there is one
}

// Kind sorts the reasons by what becomes of the object later.
type Kind int

const (
	// NotOurs means that the release has no right to delete the object.
	NotOurs Kind = iota + 1
	// OnPurpose means that it stays by its user's choice, or because of an object that does.
	OnPurpose
	// ForNow means that a later run may be able to delete it.
	ForNow
)

// Stays reports whether there is a reason.
func (r Reason) Stays() bool { return r.Kind != 0 }

// OwnReason judges a candidate by its own marks and owner, whatever else is in the cluster.
func (r Removal) OwnReason(candidate Object) Reason {
	return (&scene{Removal: r}).ownReason(&candidate)
}

// Reasons returns a Reason for each candidate.
func (r Removal) Reasons(candidates []Object) []Reason {
	s := newScene(r, candidates)
	// An object that stays may keep others, and those keep more.
	for more := true; more; {
		s.index()
		more = false
		for i := range candidates {
			candidate := &candidates[i]
			if !s.reasons[candidate].Stays() {
				s.reasons[candidate] = s.reasonFor(candidate)
				more = more || s.reasons[candidate].Stays()
			}
		}
	}
	reasons := make([]Reason, len(candidates))
	for i := range candidates {
		reasons[i] = s.reasons[&candidates[i]]
	}
	return reasons
}

// PodNamespaces returns the namespaces whose pods and workloads may need a candidate. For a
// PriorityClass or RuntimeClass that is "", meaning all. In case RBAC forbids that list, it
// then adds the namespaces in which the release's own workloads keep old pods.
func (r Removal) PodNamespaces(candidates []Object) []string {
	var namespaces []string
	classes := false
	for _, candidate := range candidates {
		if usedByPods[candidate.kind()] {
			namespaces, classes = append(namespaces, candidate.Namespace), classes || candidate.Namespace == ""
		}
	}
	for _, object := range r.Staying {
		if classes && object.keepsOldPods {
			namespaces = append(namespaces, object.Namespace)
		}
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}
