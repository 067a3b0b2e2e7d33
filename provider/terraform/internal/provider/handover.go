package provider

import (
	"cmp"
	"sync"

	"k8s.io/apimachinery/pkg/types"
)

// A handover is a run that creates one resource and destroys another, both for the
// same object: the resource was renamed, or it has create_before_destroy. Create
// adopts the object, since our field manager wrote it, so a Delete that came after
// would end a successful run with nothing in the cluster.
//
// So the two take turns, and Delete leaves an object that Create has written or refused.
type handover struct {
	sync.Mutex
	created, refused types.UID
}

// lock returns the locked handover for the object that a manifest names.
func (r objectResource) lock(a attributes) *handover {
	manifest := manifestOf(a)
	key := [...]string{
		manifest.GroupVersionKind().GroupKind().String(), cmp.Or(manifest.GetNamespace(), r.provider.namespace()), manifest.GetName(),
	}
	entry, _ := r.provider.handovers.LoadOrStore(key, &handover{})
	h := entry.(*handover)
	h.Lock()
	return h
}
