package owners

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/status"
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

// leftoverValues finds kubectl's last-applied annotation on a Secret, if that holds a value which the manifest changes or drops.
// The annotation would keep a rotated password readable for ever.
func (d decision) leftoverValues() []managed.Path {
	if kindOf(d.object) != "Secret" {
		return nil
	}
	for key, old := range status.Map(d.lastAppliedByKubectl().Object, "data") {
		path := managed.PathOf("data", key)
		if d.drops(path) || d.manifest.has(path) && !fields.Equal(d.manifest.at(path), old) {
			return []managed.Path{managed.PathOf("metadata", "annotations", corev1.LastAppliedConfigAnnotation)}
		}
	}
	return nil
}
