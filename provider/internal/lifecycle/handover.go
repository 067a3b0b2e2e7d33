package lifecycle

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"
)

// handover orders the operations of one run on one object, and records what a Create did with it.
//
// Terraform creates one resource and destroys another for the same object after a rename, or with
// create_before_destroy. A Delete that came second would end a successful run with nothing in the cluster.
type handover struct {
	sync.Mutex
	adopted, refused bool
	// created is set for a release once a Create has set out to apply it.
	created bool
}

// lock returns the object's handover, locked.
func (c *Client) lock(uid types.UID) *handover {
	entry, _ := c.handovers.LoadOrStore(uid, &handover{})
	h := entry.(*handover)
	h.Lock()
	return h
}
