package related

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/resources"
)

const (
	// slowAfter is when a wait that has met no trouble starts to look for the reason of the delay.
	slowAfter = 10 * time.Second
	// maxSubjects is how many objects' events a wait reads, beside its own.
	maxSubjects = 4
	// subjectsLifetime keeps a large rollout from asking for one pod's events after another.
	subjectsLifetime = 10 * time.Second
)

// Watches is what one wait watches beside its object. One goroutine at a time may use it.
type Watches struct {
	hub       *watch.Hub
	relations []awaiters.Relation
	changed   []wake.Signal
	streams   map[watch.Key]*stream
	first     firstSeen
	// answered keeps that field of the streams that have been closed.
	answered map[watch.Key]bool

	onlyWhenSlow bool
	always       []awaiters.Relation
	// A slow wait also watches the Warning events of its object and its subjects.
	slow           bool
	subjects       []awaiters.Subject
	subjectsChosen time.Time
}

// stream is a subscription, and the view of it that the last snapshot had.
type stream struct {
	*watch.Subscription
	view     watch.View
	relation awaiters.Relation
	used     bool
	// answered is set once a snapshot has had a synced view.
	answered bool
}

// New returns Watches that watch nothing yet. Each relation's changes are signalled on the channel
// at its position, or else on the last. With onlyWhenSlow, the relations do no more than explain a delay.
func New(hub *watch.Hub, relations []awaiters.Relation, onlyWhenSlow bool, changed ...wake.Signal) *Watches {
	return &Watches{
		hub: hub, relations: relations, onlyWhenSlow: onlyWhenSlow, changed: changed, streams: map[watch.Key]*stream{},
		first: firstSeen{}, answered: map[watch.Key]bool{},
	}
}

// Always adds relations that are watched whether or not the wait is slow.
func (w *Watches) Always(relations []awaiters.Relation) { w.always = relations }

// Sync opens the watches that the relations now select and closes all others. It returns the snapshot
// with what they hold.
func (w *Watches) Sync(s awaiters.Snapshot) awaiters.Snapshot {
	w.slow = w.slow || s.Now.Sub(s.Began) >= slowAfter
	s.Slow = w.slow
	relations := w.relations
	if w.slow {
		relations = append(slices.Clip(relations), warningEvents(w.subjects))
	} else if w.onlyWhenSlow {
		relations = nil
	}
	relations = append(slices.Clip(relations), w.always...)
	s = w.first.gather(s, relations, func(i int, query watch.Query) (watch.View, bool) {
		key := query.Key()
		st := w.streams[key]
		if st == nil {
			st = &stream{Subscription: w.hub.Subscribe(query, w.changed[min(i, len(w.changed)-1)]), relation: relations[i], answered: w.answered[key]}
			w.streams[key] = st
		}
		if !st.used {
			st.view, st.used = st.View(), true
		}
		isFirst := !st.answered
		st.answered = st.answered || st.view.Synced
		return st.view, isFirst
	})
	for key, st := range w.streams {
		if !st.used {
			st.Close()
			delete(w.streams, key)
			w.answered[key] = st.answered
		}
		st.used = false
	}
	return s
}

// warningEvents selects the Warning events of the awaited object and of the subjects. It goes by UID,
// so that those of an earlier object of the same name stay out.
func warningEvents(subjects []awaiters.Subject) awaiters.Relation {
	return awaiters.Relation{Resource: resources.Events, Importance: awaiters.ImportanceDetail, Select: func(s awaiters.Snapshot) []awaiters.Selection {
		namespace := cmp.Or(s.Live.GetNamespace(), metav1.NamespaceDefault) // where events on cluster-wide objects go
		selections := []awaiters.Selection{{Namespace: namespace, Fields: "type=Warning", About: s.Live.GetUID()}}
		for _, subject := range subjects {
			if subject.UID != s.Live.GetUID() {
				selections = append(selections, awaiters.Selection{Namespace: namespace, Fields: "type=Warning", About: subject.UID})
			}
		}
		return selections
	}}
}

// Follow takes from a verdict what else to watch. It reports whether another Sync would now show more,
// and when that may next change by time alone.
func (w *Watches) Follow(v awaiters.Verdict, s awaiters.Snapshot) (more bool, next time.Time) {
	if !w.slow && len(v.Troubles) == 0 {
		return false, s.Began.Add(slowAfter)
	}
	wasSlow, before := w.slow, w.subjects
	w.slow = true
	// New subjects are added while there is room, and old ones give way after a while.
	if s.Now.Sub(w.subjectsChosen) >= subjectsLifetime {
		w.subjects, w.subjectsChosen = nil, s.Now
	}
	for _, subject := range v.Subjects[:min(len(v.Subjects), maxSubjects)] {
		switch {
		case slices.Contains(w.subjects, subject):
		case len(w.subjects) < maxSubjects:
			w.subjects = append(w.subjects, subject)
		default:
			next = wake.At(s.Now, w.subjectsChosen.Add(subjectsLifetime))
		}
	}
	return !wasSlow || !slices.Equal(before, w.subjects), next
}

// WatchAll has the next Sync and Follow watch all that could explain a failure.
func (w *Watches) WatchAll() { w.slow, w.subjectsChosen = true, time.Time{} }

// Rest lets go of the objects of the last Sync, so that a large watch can keep them packed between looks.
func (w *Watches) Rest() {
	for _, st := range w.streams {
		st.view.Objects = nil
	}
}

// Reset forgets the objects that were seen first, when the wait goes on with another object.
func (w *Watches) Reset() {
	w.first = firstSeen{}
	clear(w.answered)
	for _, st := range w.streams {
		st.answered = false
	}
}

// Pending reports whether any query had no answer yet at the last Sync.
func (w *Watches) Pending() bool {
	for _, st := range w.streams {
		if !st.view.Synced && st.view.Err == nil {
			return true
		}
	}
	return false
}

// Warnings names the primary objects that RBAC hid at the last Sync, for a wait on that kind.
func (w *Watches) Warnings(kind string) (warnings []string) {
	for _, st := range w.streams {
		if st.view.Refused && st.relation.Importance == awaiters.ImportancePrimary {
			warnings = append(warnings, "no right to list "+st.relation.Resource.Resource+": judging by the "+kind+"'s own status")
		}
	}
	return warnings
}

// Close ends all the watches.
func (w *Watches) Close() {
	for _, st := range w.streams {
		st.Close()
	}
}
