// Package inventory is the stored list of a release's objects, and the rules by
// which several applies at once change it without losing an entry. It does no I/O.
package inventory

import (
	"slices"
	"time"

	"github.com/kubeawait/kubeawait/await"
)

// Inventory lists all that a release may have written.
type Inventory struct {
	// Version is the caller's word for what the last apply deployed.
	Version string `json:"version,omitempty"`
	// Pruning is the Run of the last apply, if it was to prune and has not done so.
	Pruning string  `json:"pruning,omitempty"`
	Entries []Entry `json:"objects"`
}

// Entry is one object.
type Entry struct {
	await.Ref
	// Hash is that of the manifest, less a Secret's values.
	Hash string `json:"hash"`
	// Secret marks a Secret whose manifest holds values, and ResourceVersion is the
	// one that its write gave it.
	Secret          bool   `json:"secret,omitempty"`
	ResourceVersion string `json:"resourceVersion,omitempty"`
	// Retired says that the last apply did not list the object.
	Retired bool `json:"retired,omitempty"`
	// Run identifies the last apply that listed the object.
	Run string `json:"run"`
	// Until is the Unix time up to which that apply may yet write the object, or 0
	// once its writes are over.
	Until int64 `json:"until,omitempty"`
	// Fence is the token of the last run that set out to delete the object. It stays
	// for as long as the entry does, since that run may yet send its request.
	Fence string `json:"fence,omitempty"`
	// Manager is the field manager of the last apply that listed the object. Release 0.1.0
	// did not record it. Until that apply's write is recorded, Former has those before it.
	Manager string   `json:"manager,omitempty"`
	Former  []string `json:"former,omitempty"`
	// Borrowed repeats [annotations.Borrowed], which the object's owner may remove.
	Borrowed bool `json:"borrowed,omitempty"`
}

// Key is an object's identity, which no version of its API group changes.
type Key struct{ Group, Kind, Namespace, Name string }

// KeyOf returns the identity behind a reference.
func KeyOf(ref await.Ref) Key {
	return Key{ref.GroupVersionKind().Group, ref.Kind, ref.Namespace, ref.Name}
}

// Claim records what an apply is about to write, and retires all else. It gives
// the entries what the inventory knows of their objects.
func (inv *Inventory) Claim(version string, entries []Entry) {
	claimed := index(entries)
	for i := range entries {
		entries[i].Fence, entries[i].Former, entries[i].Borrowed = "", nil, false
	}
	var retired []Entry
	for _, entry := range inv.Entries {
		if i, ok := claimed[KeyOf(entry.Ref)]; ok {
			entries[i].Fence, entries[i].Borrowed = entry.Fence, entry.Borrowed
			entries[i].Former = slices.DeleteFunc(entry.managers(), func(manager string) bool { return manager == entries[i].Manager })
		} else {
			entry.Retired = true
			retired = append(retired, entry)
		}
	}
	inv.Version, inv.Entries = version, slices.Concat(entries, retired)
}

// Settle records that an apply's writes are over. It leaves alone what a later
// apply has claimed, and restores what was dropped meanwhile.
func (inv *Inventory) Settle(entries []Entry) {
	places := index(inv.Entries)
	for _, entry := range entries {
		entry.Until = 0
		if i, ok := places[KeyOf(entry.Ref)]; !ok {
			inv.Entries = append(inv.Entries, entry)
		} else if inv.Entries[i].Run == entry.Run {
			entry.Retired, entry.Fence = inv.Entries[i].Retired, inv.Entries[i].Fence
			inv.Entries[i] = entry
		}
	}
}

// Fence gives the token to the entries of objects that are about to be deleted.
func (inv *Inventory) Fence(token string, doomed func(Key) bool) {
	for i, entry := range inv.Entries {
		if doomed(KeyOf(entry.Ref)) {
			inv.Entries[i].Fence = token
		}
	}
}

// ClaimedSince returns the entries that applies have claimed since the earlier
// inventory was read. A nil inventory has none.
func (inv *Inventory) ClaimedSince(earlier *Inventory) []Entry {
	if inv == nil {
		return nil
	}
	places := index(earlier.Entries)
	return slices.DeleteFunc(slices.Clone(inv.Entries), func(entry Entry) bool {
		i, ok := places[KeyOf(entry.Ref)]
		return ok && earlier.Entries[i].Run == entry.Run
	})
}

// Lost returns those of an apply's entries that have been fenced or dropped since
// its claim. A nil inventory has lost them all.
func (inv *Inventory) Lost(claimed []Entry) []Entry {
	if inv == nil {
		return claimed
	}
	places := index(inv.Entries)
	return slices.DeleteFunc(slices.Clone(claimed), func(entry Entry) bool {
		i, ok := places[KeyOf(entry.Ref)]
		return ok && inv.Entries[i].Fence == entry.Fence
	})
}

// Drop removes the entries of objects that were found gone or disowned, unless an
// apply has touched them since they were read.
func (inv *Inventory) Drop(entries []Entry) {
	inv.Entries = slices.DeleteFunc(inv.Entries, untouched(entries))
}

// Retire is Drop for objects that outlast the deletion of their release, and stay listed
// for a later one to take.
func (inv *Inventory) Retire(entries []Entry) {
	retired := untouched(entries)
	for i, entry := range inv.Entries {
		inv.Entries[i].Retired = entry.Retired || retired(entry)
	}
}

func untouched(read []Entry) func(Entry) bool {
	places := index(read)
	return func(entry Entry) bool {
		i, ok := places[KeyOf(entry.Ref)]
		return ok && read[i].Run == entry.Run && read[i].Until == entry.Until
	}
}

// Deleted reports whether the inventory lists only what a deletion had to leave.
func (inv *Inventory) Deleted() bool {
	return !slices.ContainsFunc(inv.Entries, func(entry Entry) bool { return !entry.Retired })
}

// Pending reports whether an apply, if it still lives, may yet write the object.
// Then its absence proves nothing.
func (e Entry) Pending(now time.Time) bool { return e.Until >= now.Unix() }

func index(entries []Entry) map[Key]int {
	places := make(map[Key]int, len(entries))
	for i, entry := range entries {
		places[KeyOf(entry.Ref)] = i
	}
	return places
}
