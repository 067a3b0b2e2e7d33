package awaiters

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/internal/resources"
)

// Relation names other objects that a rule needs to see.
type Relation struct {
	Resource schema.GroupVersionResource
	// Select says which objects. It must be pure. It is called before each judgement, so
	// it can select nothing, and cost no watch, until the objects are needed.
	Select func(Snapshot) []Selection
	// Importance may be left out. Each resource has a default.
	Importance Importance
}

// Importance says how far a verdict depends on related objects. A watch that has stalled looks just like objects that do
// not change. So before the engine accepts that a [Hold] or a [Trouble] has lasted, it reads the important objects again.
type Importance int

const (
	// ImportanceRequired objects are read again before every such verdict. This is the default for most resources.
	ImportanceRequired Importance = iota + 1
	// ImportancePrimary is ImportanceRequired for the objects that the rule's holds are about. While there are any, no
	// other related objects are read again for a hold. If RBAC hides them, the wait warns. This is the default for Pods.
	ImportancePrimary
	// ImportanceBestEffort objects are read again before a failure, and can delay it by at most 5 s. This is the
	// default for Events, since only an event shows that an image has begun to download.
	ImportanceBestEffort
	// ImportanceDetail objects only add to a message, and are not read again. This is the default for Nodes.
	ImportanceDetail
)

func defaultImportance(resource schema.GroupVersionResource) Importance {
	switch resource {
	case resources.Pods:
		return ImportancePrimary
	case resources.Events:
		return ImportanceBestEffort
	case resources.Nodes:
		return ImportanceDetail
	}
	return ImportanceRequired
}

// Selection picks objects of one resource. All of its fields that are set must match.
type Selection struct {
	// Namespace is empty for a cluster-wide resource. Without a Name, that also stands for all namespaces.
	Namespace string
	Name      string
	Labels    labels.Selector
	// Fields is a field selector, such as "type=Warning".
	Fields string
	// About picks the Events of the object with this UID.
	About types.UID
	// Owner picks the objects with an owner reference to this UID. The API server cannot select by
	// that, so the engine watches all objects that match the other fields. Prefer Labels where they will do.
	Owner types.UID
}

// Related is what is known of one resource's selected objects. The streams of
// different resources are not in step: an object may be absent only because its
// event is late.
type Related struct {
	// Objects are sorted by name within each selection. Pods, ReplicaSets, Nodes,
	// Events, PersistentVolumeClaims, StorageClasses and EndpointSlices are
	// pointers to their k8s.io/api types; all else is *unstructured.Unstructured.
	Objects []metav1.Object
	// First holds the objects as they were when this wait first listed them.
	First map[types.UID]metav1.Object
	// Synced is set once every selection has been listed.
	Synced bool
	// Hidden is set if the objects cannot be had: RBAC forbids it, or there is
	// no cluster. The rule must then decide from the object alone.
	Hidden bool
}

// related returns the objects of a resource as their Go type.
func related[T metav1.Object](s Snapshot, resource schema.GroupVersionResource) []T {
	all := s.Related[resource].Objects
	objects := make([]T, 0, len(all))
	for _, object := range all {
		if typed, ok := object.(T); ok {
			objects = append(objects, typed)
		}
	}
	return objects
}
