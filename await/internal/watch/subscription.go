package watch

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/internal/kube"
)

// Subscription is one wait's interest in a query. One goroutine at a time may use it.
type Subscription struct {
	hub     *Hub
	query   Query
	changed wake.Signal

	stream  *stream
	term    term
	deleted metav1.Object
	// asked says that it awaits a read, or an event in its place.
	asked bool
	// While kept is set, objects are those of the last view, and serve for the next.
	objects []metav1.Object
	kept    bool
}

// View is what is known of a query's objects.
type View struct {
	// Objects are sorted by name.
	Objects []metav1.Object
	// Deleted is the object of the last delete event, for a query by name.
	Deleted metav1.Object
	// Position is the resourceVersion that the stream has reached, or "" if unknown.
	Position string
	// Synced is set once the objects have been listed.
	Synced bool
	// Polled is set if the role allows no watch, so the objects are read again and again.
	Polled bool
	// Refused is set if the objects cannot be had at all. Err then says why.
	Refused bool
	// Err is the failure of the last read, if it failed.
	Err error
	// Read is when the last good read began, and Heard when the server last answered
	// or sent an event.
	Read, Heard time.Time
	// ReadTook is how long the last good read took.
	ReadTook time.Duration

	complete time.Time // every change made before this has arrived
}

// ReadSince reports whether the view rests on a read that began at or after t, or can never have one.
func (v View) ReadSince(t time.Time) bool { return v.Refused || v.Synced && !v.Read.Before(t) }

// CompleteAt reports whether the view has every change that was made before t, or can never have them.
func (v View) CompleteAt(t time.Time) bool {
	return v.ReadSince(t) || v.Synced && !v.complete.Before(t)
}

// Hidden reports whether the objects cannot be had, now or later.
func (v View) Hidden() bool { return v.Refused || !v.Synced && kube.IsAbsent(v.Err) }

// View returns the present state.
func (sub *Subscription) View() View {
	sub.hub.mu.Lock()
	view := sub.stream.view()
	view.Objects, view.Deleted = sub.objects, sub.deleted
	sorted := sub.kept
	if !sub.kept {
		sub.objects = nil
		view.Objects, sub.kept = sub.stream.selected(sub)
	}
	if sub.kept {
		sub.objects = view.Objects
	}
	sub.hub.mu.Unlock()
	if !sorted {
		sortByName(view.Objects)
	}
	return view
}

func sortByName(objects []metav1.Object) {
	slices.SortFunc(objects, func(a, b metav1.Object) int { return strings.Compare(a.GetName(), b.GetName()) })
}

// RequestRead asks for a read that begins at or after t, and has the subscriber signalled when
// there has been one. Waits that ask together share the read.
func (sub *Subscription) RequestRead(t time.Time) {
	sub.hub.mu.Lock()
	defer sub.hub.mu.Unlock()
	sub.requestRead(t)
}

func (sub *Subscription) requestRead(t time.Time) {
	sub.asked = true
	switch s := sub.stream; {
	case s.view().ReadSince(t):
		sub.signal()
	case t.After(s.wanted):
		s.wanted = t
		s.woken.Send()
	}
}

// RequestComplete has the subscriber signalled when its view may be complete at t. It is RequestRead, except
// that on a wide stream, which is costly to read, the event of any change made at or after t will do.
func (sub *Subscription) RequestComplete(t time.Time) {
	sub.hub.mu.Lock()
	defer sub.hub.mu.Unlock()
	switch s := sub.stream; {
	case !s.isWide():
		sub.requestRead(t)
	case s.view().CompleteAt(t):
		sub.signal()
	default:
		sub.asked, s.listeners = true, append(s.listeners, sub)
		if len(s.listeners) == 1 {
			s.woken.Send()
		}
	}
}

// Close ends the subscription, and its stream if no one else needs it.
func (sub *Subscription) Close() {
	sub.hub.mu.Lock()
	defer sub.hub.mu.Unlock()
	sub.leave()
}

func (sub *Subscription) join(s *stream) {
	sub.stream, sub.kept = s, false
	s.subscribe(sub)
}

func (sub *Subscription) leave() {
	s := sub.stream
	s.unsubscribe(sub)
	switch {
	case s.count > 0:
	case s.isWide():
		s.unused = sub.hub.clock.Now()
		s.woken.Send()
	default:
		sub.hub.stop(s)
	}
}

func (sub *Subscription) signal() { sub.changed.Send() }

func (sub *Subscription) noteChange() {
	sub.kept = false
	sub.signal()
}
