package apply_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/fakecluster"
	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/status"
)

// ledger follows the events of a history. It knows whose an object is by who has written it, and not by kubeawait's annotations.
type ledger struct {
	// now counts the events.
	now     int
	objects map[key]*fact
	// listed has the objects in each release's inventory.
	listed map[string]map[key]bool
	// calls are all that have begun, and round those of this round.
	calls, round []*progress
}

// fact is what is known of an object that exists.
type fact struct {
	key  key
	live *unstructured.Unstructured
	// creator is nil if no release may delete it. writer is the last run that wrote it, if any has.
	creator, writer *progress
	// created and written are the ledger's time.
	created, written int
	// letGo says that the deletion of its release has rightly left it for good.
	letGo bool
}

// progress is what a call has done so far.
type progress struct {
	*call
	// began, registered and ended are the ledger's time, or 0. A run has registered once it has written the inventory.
	began, registered, ended int
	// lastWrite is the time of its last write, or else of its beginning. What it has judged since then, it must have read since then.
	lastWrite int
	// found is what the inventory listed when it began, and wrote has the objects that it has written.
	found map[key]bool
	wrote map[key]*fact
	// wasReady has the objects that have been ready as its manifests give them: a hook, once this call has written it.
	wasReady map[key]bool
	// removed are the objects that it has pruned, or deleted with the release.
	removed []*fact
	// unlisted has its objects whose entries a deletion of the release has dropped too soon to see its write.
	unlisted map[key]bool
	// lostNamespace says that the inventory's Namespace was deleted in its round.
	lostNamespace bool
}

func inventoryKey(release string) key {
	return key{Kind: "ConfigMap", Namespace: release, Name: inventory.Name(release)}
}

func (f *fact) isInventory() bool { return f.key == inventoryKey(f.key.Namespace) }

func (f *fact) isKept() bool { return annotations.Get(f.live, keepKey) == "true" }

func (f *fact) isBorrowed() bool { return f.creator == nil && f.writer != nil }

// belongsTo is true of an object that some release created, and this one wrote last.
func (f *fact) belongsTo(release string) bool { return f.creator != nil && f.writer.Release == release }

func (f *fact) isReady() bool {
	return f.live.GetDeletionTimestamp() == nil && (f.key.Kind != "Job" || jobOutcome(f.live) == "Complete")
}

func jobOutcome(job *unstructured.Unstructured) (outcome string) {
	if conditions, _ := status.Field(job.Object, "status", "conditions").([]any); len(conditions) > 0 {
		outcome, _ = status.Field(conditions[0], "type").(string)
	}
	return outcome
}

// describe returns how a Job has ended, or what an inventory lists.
func describe(object *unstructured.Unstructured) string {
	inv, err := inventory.Load(object)
	if err != nil {
		return jobOutcome(object)
	}
	var names []string
	for _, entry := range inv.Entries {
		name := strings.TrimPrefix(entry.Namespace+"/"+entry.Name, "/")
		if entry.Retired {
			name = "(" + name + ")"
		}
		names = append(names, name)
	}
	return fmt.Sprint(names)
}

func (l *ledger) callOf(user string) *progress {
	for _, p := range l.calls {
		if p.name == user {
			return p
		}
	}
	return nil
}

func (l *ledger) facts() []*fact {
	return slices.SortedFunc(maps.Values(l.objects), func(a, b *fact) int { return a.key.Compare(b.key) })
}

func (l *ledger) contents(namespace string) []*fact {
	return slices.DeleteFunc(l.facts(), func(f *fact) bool { return f.key.Namespace != namespace })
}

// isGoing reports whether an object or its Namespace is being deleted.
func (l *ledger) isGoing(f *fact) bool {
	namespace := l.objects[namespaceKey(f.key.Namespace)]
	return f.live.GetDeletionTimestamp() != nil || namespace != nil && l.isGoing(namespace)
}

func (l *ledger) begin(c *call) {
	p := &progress{
		call: c, began: l.now, lastWrite: l.now, found: l.listed[c.Release], wrote: map[key]*fact{}, wasReady: map[key]bool{}, unlisted: map[key]bool{},
	}
	l.calls, l.round = append(l.calls, p), append(l.round, p)
	for _, f := range l.objects {
		p.noteReady(f)
	}
}

func (p *progress) noteReady(f *fact) {
	s, listed := p.version[f.key]
	hasRun := p.wrote[f.key] == f && (f.key.Kind != "Job" || f.created > p.began)
	if listed && f.isReady() && contentOf(f.live) == s.content(f.key) && (s.Hook == "" || hasRun) {
		p.wasReady[f.key] = true
	}
}

func (l *ledger) note(write *fakecluster.Write) (err error) {
	k, by := fakecluster.KeyOf(write.Object), l.callOf(write.User)
	if write.Effect == fakecluster.Created {
		l.objects[k] = &fact{key: k, creator: by, created: l.now}
	}
	f := l.objects[k]
	f.live = write.Object
	switch {
	case write.Effect == fakecluster.Removed:
		delete(l.objects, k)
	case write.Effect != fakecluster.Terminating && by != nil:
		f.writer, f.written, f.letGo, by.wrote[k] = by, l.now, false, f
	}
	for _, p := range l.round {
		p.noteReady(f)
	}
	if f.isInventory() {
		err = l.noteInventory(f, by)
	}
	if by != nil {
		if write.Effect == fakecluster.Terminating && k == namespaceKey(by.Release) {
			for _, p := range l.round {
				p.lostNamespace = p.lostNamespace || p.Release == by.Release
			}
			l.noteDropped(by, l.listed[by.Release])
		}
		by.lastWrite = l.now
	}
	return err
}

func (l *ledger) noteInventory(f *fact, by *progress) error {
	release, listed := f.key.Namespace, map[key]bool{}
	if l.objects[f.key] != nil && f.live.GetDeletionTimestamp() == nil {
		inv, err := inventory.Load(f.live)
		if err != nil {
			return err
		}
		for _, entry := range inv.Entries {
			listed[key{Kind: entry.Kind, Namespace: entry.Namespace, Name: entry.Name}] = true
		}
	}
	if by != nil && by.registered == 0 {
		by.registered = l.now
		if l.isGoing(f) && !by.Delete { // it lists its objects in an inventory that is about to go with its Namespace
			by.lostNamespace, by.unlisted = true, maps.Clone(listed)
		}
	}
	if by != nil && by.Delete {
		dropped := maps.Clone(l.listed[release])
		maps.DeleteFunc(dropped, func(k key, _ bool) bool { return listed[k] })
		l.noteDropped(by, dropped)
	}
	l.listed[release] = listed
	return nil
}

// noteDropped is told that the deletion of a release has taken objects out of the inventory, or has deleted its Namespace.
func (l *ledger) noteDropped(by *progress, dropped map[key]bool) {
	for k := range dropped {
		f := l.objects[k]
		if f != nil && f.belongsTo(by.Release) {
			holdsKept := k.Kind == "Namespace" && slices.ContainsFunc(l.contents(k.Name), (*fact).isKept)
			f.letGo = f.isKept() || holdsKept || by.lostNamespace && l.holdsWhatStays(by, f)
		}
		for _, p := range l.round {
			couldBeSeen := f != nil && p.wrote[k] == f && f.written < by.lastWrite
			if p.Release == by.Release && p.registered != 0 && !couldBeSeen {
				p.unlisted[k] = true
			}
		}
	}
}
