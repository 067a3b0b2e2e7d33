package resources

import (
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// List is a k8s.io/api type for a list.
type List interface {
	runtime.Object
	metav1.ListInterface
}

// Message is what each k8s.io/api type is: it has a form in protobuf.
type Message interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

// types has empty values of the k8s.io/api types that rules read. Never modify them.
var types = map[schema.GroupVersionResource]struct {
	object runtime.Object
	list   List
}{
	Pods:           {&corev1.Pod{}, &corev1.PodList{}},
	Nodes:          {&corev1.Node{}, &corev1.NodeList{}},
	Events:         {&corev1.Event{}, &corev1.EventList{}},
	PVCs:           {&corev1.PersistentVolumeClaim{}, &corev1.PersistentVolumeClaimList{}},
	ReplicaSets:    {&appsv1.ReplicaSet{}, &appsv1.ReplicaSetList{}},
	StorageClasses: {&storagev1.StorageClass{}, &storagev1.StorageClassList{}},
	EndpointSlices: {&discoveryv1.EndpointSlice{}, &discoveryv1.EndpointSliceList{}},
}

// HasType reports whether rules read the resource's objects as their k8s.io/api type.
func HasType(resource schema.GroupVersionResource) bool { return types[resource].object != nil }

// KindOf returns the kind of a resource that has a type.
func KindOf(resource schema.GroupVersionResource) schema.GroupVersionKind {
	return resource.GroupVersion().WithKind(reflect.TypeOf(types[resource].object).Elem().Name())
}

// New returns an object of a resource that has a type. It has only its kind, which protobuf leaves out.
func New(resource schema.GroupVersionResource) metav1.Object {
	object := types[resource].object.DeepCopyObject()
	object.GetObjectKind().SetGroupVersionKind(KindOf(resource))
	return object.(metav1.Object)
}

// NewList returns an empty list for a resource that has a type.
func NewList(resource schema.GroupVersionResource) List {
	return types[resource].list.DeepCopyObject().(List)
}

// Scheme returns a scheme of those types, and of what every API has.
func Scheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	for resource, t := range types {
		if !scheme.IsVersionRegistered(resource.GroupVersion()) {
			metav1.AddToGroupVersion(scheme, resource.GroupVersion())
		}
		scheme.AddKnownTypes(resource.GroupVersion(), t.object, t.list)
	}
	return scheme
}

// Typed returns u as its k8s.io/api type if the resource has one here and u fits
// it, and otherwise u itself.
func Typed(resource schema.GroupVersionResource, u *unstructured.Unstructured) metav1.Object {
	if !HasType(resource) {
		return u
	}
	object := New(resource)
	if runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, object) != nil {
		return u
	}
	return object
}
