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
	return new(gatherer).gather(s, relations, func(_ int, q watch.Query) watch.View { return view(q) })
}

// gatherer remembers each object as it was in the first answer to a query.
type gatherer struct {
	first    map[schema.GroupVersionResource]map[types.UID]metav1.Object
	answered map[watch.Key]bool
}

// gather fills in the snapshot's related objects. Each relation sees those before it.
func (g *gatherer) gather(s awaiters.Snapshot, relations []awaiters.Relation, view func(relation int, q watch.Query) watch.View) awaiters.Snapshot {
	s.Related = map[schema.GroupVersionResource]awaiters.Related{}
	for i, relation := range relations {
		related, seen := s.Related[relation.Resource]
		related.Synced = related.Synced || !seen
		// One that only adds detail must not make it seem that a required one of the same resource is hidden.
		counts := isRequired(relation) || !slices.ContainsFunc(relations, func(r awaiters.Relation) bool { return r.Resource == relation.Resource && isRequired(r) })
		earlier := map[types.NamespacedName]bool{}
		latest := related.Objects
		for _, selection := range relation.Select(s) {
			query := watch.Query{Resource: relation.Resource, Typed: true, Selection: selection}
			answer := view(i, query)
			for _, object := range latest {
				earlier[nameOf(object)] = true
			}
			related.Objects, latest = appendNew(related.Objects, answer.Objects, earlier), answer.Objects
			if counts {
				related.Synced, related.Hidden = related.Synced && answer.Synced, related.Hidden || answer.Hidden()
			}
			if answer.Synced {
				g.rememberFirst(query, answer.Objects)
			}
		}
		related.First = g.first[relation.Resource]
		s.Related[relation.Resource] = related
	}
	return s
}

func isRequired(r awaiters.Relation) bool {
	return r.Role == awaiters.RoleRequired || r.Role == awaiters.RolePrimary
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

func (g *gatherer) rememberFirst(query watch.Query, objects []metav1.Object) {
	if g.first == nil {
		g.first, g.answered = map[schema.GroupVersionResource]map[types.UID]metav1.Object{}, map[watch.Key]bool{}
	}
	key := query.Key()
	if g.answered[key] {
		return
	}
	g.answered[key] = true
	for _, object := range objects {
		if g.first[query.Resource] == nil {
			g.first[query.Resource] = map[types.UID]metav1.Object{}
		}
		if g.first[query.Resource][object.GetUID()] == nil {
			g.first[query.Resource][object.GetUID()] = object
		}
	}
}
