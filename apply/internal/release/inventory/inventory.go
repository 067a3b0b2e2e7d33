// Package inventory is the stored list of a release's objects, and the rules by
// which several applies at once change it without losing an entry. It does no I/O.
package inventory

import (
	"slices"
	"time"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
)

// Inventory lists all that a release may have written.
type Inventory struct {
	// Version is the caller's label for what the last apply deployed.
	Version string `json:"version,omitempty"`
	// Holder says who manages the release. It is stored in an annotation, which kubeawait 0.1.0 leaves as it is.
	Holder string `json:"-"`
	// Pruning is the Run of the last apply, if it was to prune and has not done so.
	Pruning string `json:"pruning,omitempty"`
	// Installing says that no apply has succeeded yet, and that the first took over no running application.
	Installing bool `json:"installing,omitempty"`
	// Uninstalled says that, since the last apply, a deletion by manifests has set out to delete the application.
	Uninstalled bool `json:"uninstalled,omitempty"`
	// DeleteHooks are the hooks for a deletion that the last apply was given.
	DeleteHooks []await.Ref `json:"deleteHooks,omitempty"`
	Entries     []Entry     `json:"objects"`
}

// Entry is one object.
type Entry struct {
	await.Ref
	// Hash is that of the manifest, without a Secret's values.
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
	// EarlierUntil has the Until of each apply that a later one has overtaken before its writes were over. It may be killed, or only slow.
	EarlierUntil []int64 `json:"earlierUntil,omitempty"`
	// Token identifies the last run that set out to delete the object. It stays
	// for as long as the entry does, since that run may yet send its request.
	Token string `json:"fence,omitempty"`
	// Manager is the field manager of the last apply that listed the object. kubeawait 0.1.0
	// did not record it. Until that apply's write is recorded, Former has those before it.
	Manager string   `json:"manager,omitempty"`
	Former  []string `json:"former,omitempty"`
	// Borrowed repeats the annotation, which the object's owner may remove.
	Borrowed bool `json:"borrowed,omitempty"`
	// Expires marks a Job with a TTL that the last apply has written. kubeawait 0.1.0 did not record it.
	Expires bool `json:"expires,omitempty"`
	// Hook is the annotation of a hook for an install or an upgrade, whether or not the last apply ran it.
	Hook string `json:"hook,omitempty"`
	// Outcome is known for a hook that the last apply was to run, and for such a Job with a TTL as it saw end.
	Outcome core.Outcome `json:"outcome,omitempty"`
}

// Register records what an apply is about to write, and retires all else. It gives
// the entries what the inventory knows of their objects.
func (inv *Inventory) Register(version string, entries []Entry) {
	registered := Index(entries)
	for i := range entries {
		entries[i].Token, entries[i].Former, entries[i].Borrowed, entries[i].EarlierUntil = "", nil, false, nil
	}
	var retired []Entry
	for _, entry := range inv.Entries {
		if i, ok := registered[core.KeyOf(entry.Ref)]; ok {
			entries[i].Token, entries[i].Borrowed = entry.Token, entry.Borrowed
			entries[i].EarlierUntil = slices.Clone(entry.EarlierUntil)
			if entry.Until != 0 {
				entries[i].EarlierUntil = append(entries[i].EarlierUntil, entry.Until)
			}
			entries[i].Former = slices.DeleteFunc(entry.managers(), func(manager string) bool { return manager == entries[i].Manager })
		} else {
			entry.Retired = true
			retired = append(retired, entry)
		}
	}
	inv.Version, inv.Entries = version, slices.Concat(entries, retired)
}

// Complete records that an apply's writes are over. It leaves alone what a later
// apply has registered, and restores what was dropped meanwhile.
func (inv *Inventory) Complete(entries []Entry) {
	places := Index(inv.Entries)
	for _, entry := range entries {
		i, listed := places[core.KeyOf(entry.Ref)]
		switch {
		case !listed:
			entry.Until = 0
			inv.Entries = append(inv.Entries, entry)
		case inv.Entries[i].Run == entry.Run:
			stored := inv.Entries[i]
			entry.Until, entry.EarlierUntil, entry.Retired, entry.Token = 0, stored.EarlierUntil, stored.Retired, stored.Token
			inv.Entries[i] = entry
		default: // this change also keeps a run that has read the entry from dropping it
			earlier := inv.Entries[i].EarlierUntil
			if n := slices.Index(earlier, entry.Until); n >= 0 {
				inv.Entries[i].EarlierUntil = slices.Concat(earlier[:n], earlier[n+1:])
			}
		}
	}
}

// ForgetExpired forgets the overtaken applies that can write no more.
func (inv *Inventory) ForgetExpired(now time.Time) {
	for i, entry := range inv.Entries {
		inv.Entries[i].EarlierUntil = slices.DeleteFunc(entry.EarlierUntil, func(until int64) bool { return until < now.Unix() })
	}
}

// SetOutcomes copies the outcomes of an apply's entries, unless a later apply has registered them.
func (inv *Inventory) SetOutcomes(entries []Entry) {
	places := Index(entries)
	for i, stored := range inv.Entries {
		if n, ok := places[core.KeyOf(stored.Ref)]; ok && entries[n].Run == stored.Run {
			inv.Entries[i].Outcome = entries[n].Outcome
		}
	}
}

// DropNamespace corrects the entry of an object whose kind was not served when it was registered, and has proved to be cluster-wide.
func (inv *Inventory) DropNamespace(entry Entry) {
	wrong, right := core.KeyOf(entry.Ref), core.KeyOf(entry.Ref)
	right.Namespace = ""
	inv.Entries = slices.DeleteFunc(inv.Entries, func(stored Entry) bool { return core.KeyOf(stored.Ref) == right && stored.Retired })
	places := Index(inv.Entries)
	_, listed := places[right]
	if i, ok := places[wrong]; ok && !listed {
		inv.Entries[i].Namespace = ""
	}
}

// Overtaken reports whether a later apply has begun since one registered the entries.
func (inv *Inventory) Overtaken(registered []Entry) bool {
	places := Index(registered)
	return slices.ContainsFunc(inv.Entries, func(stored Entry) bool {
		i, ok := places[core.KeyOf(stored.Ref)]
		return ok && (stored.Retired || stored.Run != registered[i].Run)
	})
}

// Contested returns those of an apply's entries that a later apply has registered with other content. If the earlier
// apply was still writing then, its write may have come last. A Secret's values can be compared only once both have written it.
func (inv *Inventory) Contested(written []Entry) []Entry {
	places := Index(inv.Entries)
	return slices.DeleteFunc(slices.Clone(written), func(ours Entry) bool {
		i, listed := places[core.KeyOf(ours.Ref)]
		if !listed || inv.Entries[i].Run == ours.Run {
			return true
		}
		later := inv.Entries[i]
		return later.Hash == ours.Hash && (later.ResourceVersion == "" || later.ResourceVersion == ours.ResourceVersion)
	})
}

// MarkForDeletion gives the token to the entries of objects that are about to be deleted.
func (inv *Inventory) MarkForDeletion(token string, entries []Entry) {
	going := Index(entries)
	for i, entry := range inv.Entries {
		if going.Has(entry) {
			inv.Entries[i].Token = token
		}
	}
}

// RegisteredSince returns the entries that applies have registered since the earlier
// inventory was read. A nil inventory has none.
func (inv *Inventory) RegisteredSince(earlier *Inventory) []Entry {
	if inv == nil {
		return nil
	}
	places := Index(earlier.Entries)
	return slices.DeleteFunc(slices.Clone(inv.Entries), func(entry Entry) bool {
		i, ok := places[core.KeyOf(entry.Ref)]
		return ok && earlier.Entries[i].Run == entry.Run
	})
}

// Lost returns those of an apply's entries that have been marked for deletion, or
// dropped, by another run since it registered them. A nil inventory has lost them all.
func (inv *Inventory) Lost(registered []Entry) []Entry {
	if inv == nil {
		return registered
	}
	places := Index(inv.Entries)
	return slices.DeleteFunc(slices.Clone(registered), func(entry Entry) bool {
		i, ok := places[core.KeyOf(entry.Ref)]
		return ok && (inv.Entries[i].Token == entry.Token || inv.Entries[i].Token == entry.Run)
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
	places := Index(read)
	return func(entry Entry) bool {
		i, ok := places[core.KeyOf(entry.Ref)]
		return ok && read[i].Run == entry.Run && read[i].Until == entry.Until && slices.Equal(read[i].EarlierUntil, entry.EarlierUntil)
	}
}

// Deleted reports whether the inventory lists only what a deletion had to leave.
func (inv *Inventory) Deleted() bool {
	return !slices.ContainsFunc(inv.Entries, func(entry Entry) bool { return !entry.Retired })
}

// HasRetired reports whether the inventory lists anything that the last apply did not.
func (inv *Inventory) HasRetired() bool {
	return slices.ContainsFunc(inv.Entries, func(entry Entry) bool { return entry.Retired })
}

// AwaitsWrite reports whether the last apply that listed the object, if it is still running, may yet write it.
func (e Entry) AwaitsWrite(now time.Time) bool { return e.Until >= now.Unix() }

// MayStillBeWritten is AwaitsWrite for any apply. Then the object's absence proves nothing.
func (e Entry) MayStillBeWritten(now time.Time) bool {
	return e.AwaitsWrite(now) || slices.ContainsFunc(e.EarlierUntil, func(until int64) bool { return until >= now.Unix() })
}

// Places finds entries by their objects' identities.
type Places map[core.Key]int

// Index returns the place of each entry.
func Index(entries []Entry) Places {
	places := make(Places, len(entries))
	for i, entry := range entries {
		places[core.KeyOf(entry.Ref)] = i
	}
	return places
}

// Has reports whether there is an entry for the same object.
func (p Places) Has(entry Entry) bool {
	_, ok := p[core.KeyOf(entry.Ref)]
	return ok
}
