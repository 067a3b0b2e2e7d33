// Package owners follows owner references, as the cluster's garbage collector does. It does no I/O.
package owners

import (
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// Object is what the deletion of an object depends on.
type Object struct {
	Resource              schema.GroupVersionResource
	Kind, Namespace, Name string
	UID                   types.UID
	Owners                []types.UID
	Finalizers            []string
	Terminating           bool
	// OwnerNames has the kind and name of each of the Owners.
	OwnerNames []Name
	// Deleted is when its deletion was asked for, on the cluster's clock, and Grace how long it was given to stop.
	Deleted time.Time
	Grace   time.Duration
}

// Name is how an owner reference names an owner, apart from its UID.
type Name struct {
	Kind schema.GroupKind
	Name string
}

// Describe takes an object from the cluster. Its metadata alone will do.
func Describe(resource schema.GroupVersionResource, kind string, live metav1.Object) Object {
	o := Object{
		Resource: resource, Kind: kind, Namespace: live.GetNamespace(), Name: live.GetName(), UID: live.GetUID(),
		Finalizers: live.GetFinalizers(), Terminating: live.GetDeletionTimestamp() != nil,
	}
	for _, owner := range live.GetOwnerReferences() {
		o.Owners = append(o.Owners, owner.UID)
		o.OwnerNames = append(o.OwnerNames, Name{schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind(), owner.Name})
	}
	if o.Terminating {
		o.Grace = time.Duration(ptr.Deref(live.GetDeletionGracePeriodSeconds(), 0)) * time.Second
		o.Deleted = live.GetDeletionTimestamp().Add(-o.Grace)
	}
	return o
}

// Lineage is a deleted object, and all that it has been seen to own at any depth. It must be known from before
// the deletion: once a StatefulSet has gone, nothing in the cluster links its pods to the StatefulSet's owner.
type Lineage map[types.UID]bool

// Graph is a set of objects that exist. It never changes.
type Graph struct {
	byUID   map[types.UID]Object
	byOwner map[types.UID][]types.UID
	// named has the UIDs that owner references give for each name.
	named map[Name][]types.UID
	// Listed are the kinds of which the graph has every object.
	Listed []schema.GroupKind
	// Hidden are the resources that RBAC did not let us list.
	Hidden []schema.GroupVersionResource
}

// NewGraph indexes the objects.
func NewGraph(objects []Object, hidden []schema.GroupVersionResource) Graph {
	g := Graph{byUID: make(map[types.UID]Object, len(objects)), byOwner: map[types.UID][]types.UID{}, named: map[Name][]types.UID{}, Hidden: hidden}
	for _, o := range objects {
		g.byUID[o.UID] = o
		for _, owner := range o.Owners {
			g.byOwner[owner] = append(g.byOwner[owner], o.UID)
		}
		for i, name := range o.OwnerNames {
			if !slices.Contains(g.named[name], o.Owners[i]) {
				g.named[name] = append(g.named[name], o.Owners[i])
			}
		}
	}
	return g
}

// OwnersNamed returns the owners that the objects refer to by a name, whether or not those exist.
func (g Graph) OwnersNamed(name Name) []types.UID { return slices.Clone(g.named[name]) }

// Beneath returns the objects that have one of these owners, at any depth.
func (g Graph) Beneath(owners ...types.UID) (found []Object) {
	queue, seen := slices.Clone(owners), Lineage{}
	for _, owner := range owners {
		seen[owner] = true
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, uid := range g.byOwner[queue[0]] {
			if !seen[uid] {
				seen[uid], queue, found = true, append(queue, uid), append(found, g.byUID[uid])
			}
		}
	}
	return found
}

// Left returns what the garbage collector has still to remove, now that the lineage's first object is gone.
// That is nothing that has been orphaned, or that has another owner which stays. It adds what it finds to the lineage.
func (g Graph) Left(lineage Lineage) []Object {
	gone := slices.DeleteFunc(slices.Collect(maps.Keys(lineage)), g.has)
	left, going := g.Beneath(gone...), Lineage{}
	for _, o := range left {
		lineage[o.UID], going[o.UID] = true, true
	}
	stays := func(uid types.UID) bool { return g.has(uid) && !going[uid] }
	for before := -1; before != len(left); { // an object that stays keeps those beneath it
		before = len(left)
		left = slices.DeleteFunc(left, func(o Object) bool {
			going[o.UID] = o.Terminating || !slices.ContainsFunc(o.Owners, stays)
			return !going[o.UID]
		})
	}
	return left
}

// Strays returns what the garbage collector has still to remove because an owner has gone, whoever's that owner was.
func (g Graph) Strays() []Object {
	gone := Lineage{}
	for _, o := range g.byUID {
		for i, owner := range o.OwnerNames {
			if !g.has(o.Owners[i]) && slices.Contains(g.Listed, owner.Kind) {
				gone[o.Owners[i]] = true
			}
		}
	}
	return g.Left(gone)
}

func (g Graph) has(uid types.UID) bool {
	_, found := g.byUID[uid]
	return found
}
