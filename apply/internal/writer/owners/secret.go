package owners

import (
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/managed"
)

// foldStringData gives a Secret's keys to the manager that has applied them as stringData, unless they are ours already.
// The server records those under stringData, which it does not store, and so knows no owner of the values. It also
// returns the conflicts that the server cannot see for that reason.
func (d decision) foldStringData(entry managed.Entry) (_ managed.Set, unseen []core.Conflict) {
	given := managed.PathOf("stringData")
	if kindOf(d.object) != "Secret" || !entry.Fields.Reaches(given) {
		return entry.Fields, nil
	}
	paths := entry.Fields.Paths()
	for i, path := range paths {
		stored := managed.PathOf("data", path.Name())
		if len(path) != 2 || !path.Within(given) || !d.live.has(stored) || d.ours.Has(stored) {
			continue
		}
		paths[i] = stored
		if d.manifest.has(stored) && d.manifest.at(stored) != d.live.at(stored) {
			unseen = append(unseen, core.Conflict{Manager: entry.Manager, Field: stored.String()})
		}
	}
	return managed.SetOf(paths...), unseen
}
