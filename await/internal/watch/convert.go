package watch

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/kube/wire"
	"github.com/kubeawait/kubeawait/internal/lazy"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Whole returns all of an object from a query that is not Typed. What is equal in an earlier version, which may be nil, is shared with that.
func Whole(object metav1.Object, earlier *unstructured.Unstructured) *unstructured.Unstructured {
	if partial, ok := object.(*lazy.Object); ok {
		return partial.Decode(earlier)
	}
	return object.(*unstructured.Unstructured)
}

func (h *Hub) lister(q Query) wire.Lister {
	return h.cluster.Lister(q.Resource, q.Namespace, wire.Form{Typed: q.Typed, FieldSets: q.ManagedFields || q.keepsTimes()})
}

// keepsTimes is true for a custom resource, and for the workloads that its operator writes. Rules ask when those were last changed.
func (q Query) keepsTimes() bool {
	return !resources.BuiltIn(q.Resource.Group) || q.Typed && slices.Contains(resources.Workloads, q.Resource)
}

// convert turns what the server sent into what a stream stores. It does not modify an unstructured
// object, since a fake client in a host's test may share that with the test.
func (q Query) convert(sent metav1.Object) metav1.Object {
	object := sent
	switch sent := sent.(type) {
	case *lazy.Object:
		if q.ManagedFields || q.keepsTimes() {
			sent.Unstructured = q.withoutManagedFields(sent.Unstructured)
		} else {
			sent.SetManagedFields(nil)
		}
		if q.Typed {
			object = resources.Typed(q.Resource, sent.Decode(nil))
		}
	case *unstructured.Unstructured:
		u := q.withoutManagedFields(sent)
		object = u
		if q.Typed {
			object = resources.Typed(q.Resource, u)
		}
	default:
		sent.SetManagedFields(nil)
	}
	if node, ok := object.(*corev1.Node); ok {
		node.Status.Images = nil // most of its size
	}
	return object
}

// withoutManagedFields returns an object that shares all else with u.
func (q Query) withoutManagedFields(u *unstructured.Unstructured) *unstructured.Unstructured {
	metadata := status.Map(u.Object, "metadata")
	if _, found := metadata["managedFields"]; !found || q.ManagedFields {
		return u
	}
	slim, metadata := &unstructured.Unstructured{Object: maps.Clone(u.Object)}, maps.Clone(metadata)
	delete(metadata, "managedFields")
	slim.Object["metadata"] = metadata
	if q.keepsTimes() {
		managed.CopyTimes(slim, u)
	}
	return slim
}
