package watch

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/resources"
)

// entry is one object of a store. A k8s.io/api type can be packed as protobuf, in which it takes a
// fifth of the memory and no time of the garbage collector's.
type entry struct {
	terms   termList
	version string
	// One of these is set.
	object metav1.Object
	packed []byte
}

func (e *entry) pack() {
	if typed, ok := e.object.(resources.Message); ok {
		if packed, err := typed.Marshal(); err == nil {
			e.object, e.packed = nil, packed
		}
	}
}

// unpacked returns the object, and leaves the entry as it is.
func (e *entry) unpacked(resource schema.GroupVersionResource) metav1.Object {
	if e.object != nil {
		return e.object
	}
	object := resources.New(resource)
	_ = object.(resources.Message).Unmarshal(e.packed) // it is what Marshal gave
	return object
}
