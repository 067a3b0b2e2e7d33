package tracker

import (
	"context"
	"time"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
)

// successorGrace is how long a deleted object that is followed by name has to be made again.
const successorGrace = 15 * time.Second

// successor is the state of the wait for a deleted object to be made again.
type successor struct {
	due     time.Time // zero if there is no limit
	checked time.Time // when the read that confirms its absence was asked for
}

// replay recovers the last state of an object whose deletion the watch has missed, such as
// the outcome of a Job that its TTL removed.
func (t *Tracker) replay(ctx context.Context) {
	if !t.options.NeedsLastState {
		return
	}
	if last := t.source.Hub.Replay(ctx, t.query(), t.live); last != nil {
		t.take(last)
	}
}

// noteDeletion lets go of an object that is followed by name, so that the next of that name counts.
func (t *Tracker) noteDeletion() Observation {
	seen := absent(awaiters.Gone, "it no longer exists")
	seen.Deleted = true
	if t.options.ByName {
		now := t.source.Clock.Now()
		t.found, t.liveRead.checked, t.successor = false, "", successor{}
		if t.written.GetDeletionTimestamp() == nil { // or else it was being deleted before the wait began
			t.successor.due = now.Add(successorGrace)
		}
		seen.Wake = now // the cache may have the successor already
	}
	return seen
}

// awaitAppearance gives the verdict while no object has the name, and when to look again.
func (t *Tracker) awaitAppearance(view watch.View) (awaiters.Verdict, time.Time) {
	now, due := t.source.Clock.Now(), t.successor.due
	v := awaiters.Verdict{State: awaiters.Missing, Message: "it was deleted", Wanted: "it to exist"}
	switch {
	case !view.Synced:
		v = awaiters.Verdict{State: awaiters.Unobserved, Message: "looking for it"}
	case due.IsZero():
		v.Message = "it does not exist yet"
	case !now.Before(due): // a silent watch looks the same, so check with a read
		t.successor.checked = wake.First(t.successor.checked, now)
		if view.ReadSince(t.successor.checked) {
			v = awaiters.Verdict{State: awaiters.Gone, Message: "nothing has taken its place"}
		} else {
			t.stream.RequestRead(t.successor.checked)
		}
	}
	return v, wake.At(now, due)
}
