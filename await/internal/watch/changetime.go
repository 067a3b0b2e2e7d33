package watch

import (
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/internal/status"
)

// changeTimes estimates when a change was made, which shows how far a stream has got without any request.
// The time at which an event arrives does not show that, since a stream may be falling behind. But the
// API server puts a timestamp on each change, in managedFields, and a stream delivers changes in order.
//
// The server's clock may differ from ours, so only the differences between timestamps are used. They
// are counted from a reference: the change that took the least time to arrive. If the server's clock
// jumps ahead, the next change becomes the reference.
type changeTimes struct {
	mu             sync.Mutex
	stamp, arrival time.Time // of the reference
}

// stampPrecision is what a timestamp loses by rounding.
const stampPrecision = time.Second

// estimate returns when, on our clock, an object that has just arrived was changed, or else the zero time.
// If any change had arrived by t, one that is estimated at t+d was made at least d after that one.
func (c *changeTimes) estimate(object metav1.Object, now time.Time) time.Time {
	stamp := lastStamp(object)
	if stamp.IsZero() {
		return time.Time{}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stamp.IsZero() || stamp.Sub(c.stamp) > now.Sub(c.arrival) {
		c.stamp, c.arrival = stamp, now
	}
	return c.arrival.Add(stamp.Sub(c.stamp) - stampPrecision)
}

// reset drops the reference, so that one from a wrong clock cannot make all later changes look old.
func (c *changeTimes) reset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stamp = time.Time{}
}

func lastStamp(object metav1.Object) (last time.Time) {
	u, generic := object.(runtime.Unstructured)
	if !generic {
		for _, entry := range object.GetManagedFields() {
			if entry.Time != nil {
				last = wake.Last(last, entry.Time.Time)
			}
		}
		return last
	}
	entries, _ := status.Field(u.UnstructuredContent(), "metadata", "managedFields").([]any) // its GetManagedFields is costly
	var text string                                                                          // they are all in UTC, and so sort as text
	for _, entry := range entries {
		stamp, _ := status.Field(entry, "time").(string)
		text = max(text, stamp)
	}
	last, _ = time.Parse(time.RFC3339, text)
	return last
}
