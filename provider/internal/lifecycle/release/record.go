package release

import (
	"cmp"
	"slices"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
	"github.com/kubeawait/kubeawait/provider/internal/outputs"
)

// Record is what a host stores of a release beside its inputs, as JSON. It holds no secret.
type Record struct {
	// Holder is what the inventory says for as long as the release is this resource's.
	Holder string `json:"holder"`
	// Imported says that no apply has succeeded since an import, which found ImportedFrom in the inventory.
	Imported     bool   `json:"imported,omitempty"`
	ImportedFrom string `json:"importedFrom,omitempty"`
	// Predecessors are those of a resource that has yet to succeed. To revert it is to go back to one of their releases.
	Predecessors []Predecessor `json:"predecessors,omitempty"`
	// Manager is the field manager of the last apply that succeeded. It is empty while an install has not.
	Manager string `json:"manager,omitempty"`
	// Failed makes the next run apply again. Unready makes it wait again, since a refresh has found
	// an object unready. Only a run clears them: a crashing pod can look healthy for a moment.
	Failed  bool `json:"failed,omitempty"`
	Unready bool `json:"unready,omitempty"`
	// Confirmed says that no verdict rests on silence or on skip.
	Confirmed bool `json:"confirmed,omitempty"`
	// Members has neither hooks nor objects whose names are generated.
	Members []Member `json:"members"`
}

// Ready reports whether the cluster holds the release as it was asked for, and every object is ready.
func (r Record) Ready() bool {
	return !r.Failed && !r.Unready && !slices.ContainsFunc(r.Members, func(m Member) bool { return m.State != Ready })
}

// NeedsRun reports whether there is something to do, even if no input has changed.
func (r Record) NeedsRun() bool { return r.Imported || !r.Ready() }

// Addresses returns those of the release's Services and Ingresses, by key.
func (r Record) Addresses() map[string][]string {
	all := map[string][]string{}
	for _, m := range r.Members {
		if outputs.HasAddresses(m.Ref) {
			all[m.Key] = m.Addresses
		}
	}
	return all
}

// holds reports whether a release in the cluster is the resource's.
func (r Record) holds(found *apply.Release) bool {
	return found.Holder == r.Holder || r.Imported && found.Holder == r.ImportedFrom
}

// objects returns all that the release is known to hold, given its stored manifests.
func (r Record) objects(held contents.Contents) []await.Ref {
	refs := held.Refs()
	for _, m := range r.Members {
		refs = append(refs, m.Ref)
	}
	return refs
}

// drifted returns the objects that were last seen to differ from their manifests, or to have none.
func (r Record) drifted() (refs []await.Ref) {
	for _, m := range r.Members {
		if m.Drift != "" {
			refs = append(refs, m.Ref)
		}
	}
	return refs
}

// recordAfter returns the record after an apply or a wait.
func recordAfter(before Record, planned Resource, held contents.Contents, report apply.Report, err error) *Record {
	record := Record{Holder: before.Holder, Manager: planned.Manager(), Confirmed: true}
	if err != nil {
		record = before
		record.Failed, record.Confirmed, record.Members = true, false, nil
	}
	earlier, listed := membersByObject(before.Members), map[string]bool{}
	for _, item := range report.Items {
		o, old := held.Find(item.Ref), earlier[objectKey(item.Ref)]
		if o == nil && item.Action == apply.Pruned && item.Err == nil && !item.Unfinished {
			delete(earlier, objectKey(item.Ref))
		}
		if o == nil || !o.Lasts() || listed[held.Key(o)] {
			continue
		}
		m := memberOf(item, held, planned.Namespace)
		switch {
		case err == nil, item.Err == nil && !item.Unfinished && item.Result.State != "":
			m.WaitSkipped, record.Confirmed = item.Result.Rule == "skip", record.Confirmed && item.Result.Confirmed
		case item.Result.Object != nil:
			m.State = string(item.Result.State)
		case old.Key == "":
			m.State = missing
		default:
			m.State, m.Drift, m.Addresses = outdated, cmp.Or(old.Drift, "the last apply did not get to it"), old.Addresses
		}
		record.Members, listed[m.Key] = append(record.Members, m), true
		delete(earlier, objectKey(item.Ref))
	}
	for _, m := range before.Members { // after a failure, those that are yet to be pruned
		if _, left := earlier[objectKey(m.Ref)]; left && err != nil && !listed[m.Key] {
			record.Members = append(record.Members, m)
		}
	}
	return &record
}
