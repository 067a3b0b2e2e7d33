// Package owners follows owner references, as the cluster's garbage collector does. It does no I/O.
package owners

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// Object is what the deletion of an object depends on.
type Object struct {
	Resource              schema.GroupVersionResource
	Kind, Namespace, Name string
	UID                   types.UID
	Owners                []types.UID
	Finalizers            []string
	Terminating           bool
}

// Describe takes an object from the cluster. Its metadata alone will do.
func Describe(resource schema.GroupVersionResource, kind string, live metav1.Object) Object {
	o := Object{
		Resource: resource, Kind: kind, Namespace: live.GetNamespace(), Name: live.GetName(), UID: live.GetUID(),
		Finalizers: live.GetFinalizers(), Terminating: live.GetDeletionTimestamp() != nil,
	}
	for _, owner := range live.GetOwnerReferences() {
		o.Owners = append(o.Owners, owner.UID)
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
	// Hidden are the resources that RBAC did not let us list.
	Hidden []schema.GroupVersionResource
}

// NewGraph indexes the objects.
func NewGraph(objects []Object, hidden []schema.GroupVersionResource) Graph {
	g := Graph{byUID: make(map[types.UID]Object, len(objects)), byOwner: map[types.UID][]types.UID{}, Hidden: hidden}
	for _, o := range objects {
		g.byUID[o.UID] = o
		for _, owner := range o.Owners {
			g.byOwner[owner] = append(g.byOwner[owner], o.UID)
		}
	}
	return g
}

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

func (g Graph) has(uid types.UID) bool {
	_, found := g.byUID[uid]
	return found
}
