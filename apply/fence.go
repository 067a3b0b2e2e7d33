package apply

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/kubeawait/kubeawait/apply/internal/inventory"
	"github.com/kubeawait/kubeawait/apply/internal/keep"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
)

// mostRereads bounds the tries to delete an object that keeps changing.
const mostRereads = 100

const reclaimed = "a later apply has claimed it"

// fence keeps a prune, or the deletion of a release, from taking what an overlapping
// apply writes. It needs no lock and no clock:
//
//  1. The remover reads the objects, and then puts a new token in their entries.
//  2. An apply that claims such an entry writes the token into the object. So its
//     write changes the object, even if the manifest is the same.
//  3. The remover deletes only the very version that it has judged.
//
// An apply that claimed before the first step finds the token when it ends, and fails.
type fence struct {
	release *release
	action  Action

	mu     sync.Mutex
	spared map[*target]bool
}

// fenceOff takes the first step for objects that have been read and may go.
func (r *removal) fenceOff(ctx context.Context, doomed []*target) (*fence, error) {
	f := &fence{release: r.release, action: r.action, spared: map[*target]bool{}}
	keys := map[inventory.Key]bool{}
	for _, t := range doomed {
		keys[t.key()] = true
	}
	if len(keys) == 0 || r.options.DryRun {
		return f, nil
	}
	token, claimed := rand.String(8), map[inventory.Key]bool{}
	err := r.release.edit(ctx, false, func(inv *inventory.Inventory) {
		for _, entry := range inv.ClaimedSince(r.read) {
			claimed[inventory.KeyOf(entry.Ref)] = true
		}
		inv.Fence(token, func(key inventory.Key) bool { return keys[key] && !claimed[key] })
	})
	for _, t := range doomed {
		t.fence = f
		if claimed[t.key()] {
			f.spared[t] = true
		}
	}
	return f, err
}

// remove is [Client.remove], but may spare the object, and then says why.
func (f *fence) remove(ctx context.Context, t *target) (requested bool, why string, err error) {
	defer func() {
		if why != "" {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.spared[t] = true
		}
	}()
	f.mu.Lock()
	claimed := f.spared[t]
	f.mu.Unlock()
	if claimed {
		return false, reclaimed, nil
	}
	for range mostRereads {
		if requested, err := f.release.remove(ctx, t, ""); requested || err != nil {
			return requested, "", err
		}
		now, err := f.release.get(ctx, t)
		if err != nil || now == nil {
			return false, "", err
		}
		switch {
		case annotations.Get(now, annotations.DeletionToken) != annotations.Get(t.live, annotations.DeletionToken):
			return false, reclaimed, nil
		case now.GetUID() != t.live.GetUID():
			return false, "", nil
		}
		t.live = now
		if reason := f.release.reasonToKeep(t, f.action); reason.Stays() {
			return false, reason.Why, nil
		}
	}
	return false, "", &Error{Ref: t.ref, Reason: ErrRefused, Message: "it changed before each try to delete it; try again"}
}

// sparedObjects returns what the fence has spared so far and, with any, the inventory that lists them.
func (f *fence) sparedObjects() (objects []keep.Object) {
	for t := range f.spared {
		objects = append(objects, t.described(), keep.Listed(f.release.store.ref, f.release.owner))
	}
	return objects
}

// intact is nil unless another run has set out to remove what this apply claimed.
func (r *release) intact(inv *inventory.Inventory) error {
	var names []string
	for _, entry := range inv.Lost(r.entries) {
		names = append(names, entry.String())
	}
	if names == nil {
		return nil
	}
	return &Error{Reason: await.ErrSuperseded, Message: "this apply was superseded: another run pruned or deleted " + some(names) + " of the release " + r.name + " meanwhile"}
}
