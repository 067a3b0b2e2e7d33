package watch

import (
	"context"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/internal/flight"
)

// ownedLifetime is how long a list that is searched by owner also serves the reads of other objects.
const ownedLifetime = 2 * time.Second

// Reads answers queries with no stream, and makes each request once. One goroutine at a time may use it.
type Reads struct {
	hub   *Hub
	views map[Key]View
	// Err is that of the last read that failed, other than for objects that cannot be had at all.
	Err error
}

// NewReads returns Reads that have read nothing.
func (h *Hub) NewReads() *Reads { return &Reads{hub: h, views: map[Key]View{}} }

// View returns a query's objects.
func (r *Reads) View(ctx context.Context, q Query) View {
	view, known := r.views[q.Key()]
	switch {
	case known:
	case q.Owner != "":
		view = r.hub.lookByOwner(ctx, q)
	default:
		view = r.hub.look(ctx, q)
	}
	r.views[q.Key()] = view
	if view.Err != nil && !view.Hidden() {
		r.Err = view.Err
	}
	return view
}

func (h *Hub) look(ctx context.Context, q Query) View {
	answer := h.read(ctx, q, q.Name != "")
	sortByName(answer.objects)
	return View{Objects: answer.objects, Position: answer.position, Synced: answer.err == nil, Refused: notAllowed(answer.err), Err: answer.err}
}

// ownedLists shares the lists that are searched by owner. Each has all of a namespace, so a status of many
// objects would otherwise cost their number times its size.
type ownedLists struct {
	recent sync.Map // Key to ownedList
	reads  flight.Group[Key, ownedList]
}

type ownedList struct {
	view    View
	byOwner map[types.UID][]metav1.Object
}

func (h *Hub) lookByOwner(ctx context.Context, q Query) View {
	all := q
	all.Owner = ""
	key := all.Key()
	list, err := h.owned.reads.Do(ctx, key, func() (ownedList, error) {
		cached, _ := h.owned.recent.Load(key)
		if list, ok := cached.(ownedList); ok {
			return list, nil
		}
		list := ownedList{view: h.look(ctx, all), byOwner: map[types.UID][]metav1.Object{}}
		if list.view.Err != nil && !list.view.Hidden() {
			return list, list.view.Err
		}
		for _, object := range list.view.Objects {
			for _, owner := range object.GetOwnerReferences() {
				list.byOwner[owner.UID] = append(list.byOwner[owner.UID], object)
			}
		}
		h.owned.recent.Store(key, list)
		h.clock.AfterFunc(ownedLifetime, func() { h.owned.recent.Delete(key) })
		return list, nil
	})
	if err != nil {
		return View{Err: err}
	}
	list.view.Objects = list.byOwner[q.Owner]
	return list.view
}
