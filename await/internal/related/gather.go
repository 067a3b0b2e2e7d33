// Package related provides the other objects that a rule needs to see, such as a Deployment's
// ReplicaSets and Pods, and the reads which confirm that a watch's silence means no change.
package related

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
)

// Once returns the snapshot with its related objects, each query answered by view.
func Once(s awaiters.Snapshot, relations []awaiters.Relation, view func(watch.Query) watch.View) awaiters.Snapshot {
	return firstSeen{}.gather(s, relations, func(_ int, q watch.Query) (watch.View, bool) { return view(q), true })
}

// firstSeen holds each object as it was in the first answer to a query.
type firstSeen map[schema.GroupVersionResource]map[types.UID]metav1.Object

// answer gives the view of one of a relation's queries, and says whether no earlier one was synced.
type answer func(relation int, q watch.Query) (view watch.View, isFirst bool)

// gather fills in the snapshot's related objects. Each relation sees those before it.
func (first firstSeen) gather(s awaiters.Snapshot, relations []awaiters.Relation, answer answer) awaiters.Snapshot {
	s.Related = map[schema.GroupVersionResource]awaiters.Related{}
	for i, relation := range relations {
		related, seen := s.Related[relation.Resource]
		related.Synced = related.Synced || !seen
		// One that only adds detail must not make it seem that a required one of the same resource is hidden.
		counts := isRequired(relation) || !slices.ContainsFunc(relations, func(r awaiters.Relation) bool { return r.Resource == relation.Resource && isRequired(r) })
		earlier := map[types.NamespacedName]bool{}
		latest := related.Objects
		for _, selection := range relation.Select(s) {
			view, isFirst := answer(i, watch.Query{Resource: relation.Resource, Typed: true, Selection: selection})
			for _, object := range latest {
				earlier[nameOf(object)] = true
			}
			related.Objects, latest = appendNew(related.Objects, view.Objects, earlier), view.Objects
			if counts {
				related.Synced, related.Hidden = related.Synced && view.Synced, related.Hidden || view.Hidden()
			}
			if view.Synced && isFirst {
				first.add(relation.Resource, view.Objects)
			}
		}
		related.First = first[relation.Resource]
		s.Related[relation.Resource] = related
	}
	return s
}

func isRequired(r awaiters.Relation) bool {
	return r.Importance == awaiters.ImportanceRequired || r.Importance == awaiters.ImportancePrimary
}

// appendNew leaves out what an earlier selection has found, so that a rule never counts a pod twice.
func appendNew(objects, more []metav1.Object, earlier map[types.NamespacedName]bool) []metav1.Object {
	objects = slices.Grow(objects, len(more))
	for _, object := range more {
		if !earlier[nameOf(object)] {
			objects = append(objects, object)
		}
	}
	return objects
}

func nameOf(object metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

func (first firstSeen) add(resource schema.GroupVersionResource, objects []metav1.Object) {
	for _, object := range objects {
		if first[resource] == nil {
			first[resource] = map[types.UID]metav1.Object{}
		}
		if first[resource][object.GetUID()] == nil {
			first[resource][object.GetUID()] = object
		}
	}
}
