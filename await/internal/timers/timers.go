// Package timers measures how long a rule has reported each hold and each trouble. It reads
// no clock: the time comes with the snapshot, and it returns when to look again.
package timers

import (
	"slices"
	"time"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// Timers belongs to one wait. The zero value has timed nothing.
type Timers struct {
	since map[string]time.Time // by key
}

// Timed returns the function for [awaiters.Snapshot.Timed].
func (t *Timers) Timed(now time.Time) func(awaiters.Hold) (time.Duration, bool) {
	return func(h awaiters.Hold) (time.Duration, bool) {
		since, ok := t.since[h.Key]
		if !ok {
			return 0, false
		}
		return now.Sub(since), true
	}
}

// ByTimestamps is [Timers.Timed] for a single read, which has timed nothing itself.
// It takes a hold to have lasted unless the cluster's clock shows that it has not.
func ByTimestamps(clusterNow time.Time) func(awaiters.Hold) (time.Duration, bool) {
	return func(h awaiters.Hold) (time.Duration, bool) {
		if h.Since.IsZero() || clusterNow.IsZero() {
			return h.For, false
		}
		return clusterNow.Sub(h.Since), false
	}
}

// Track starts the timers of the verdict's new keys, and forgets those that it no longer has. It returns
// the troubles that have lasted long enough to fail the wait, and when the next timer ends.
func (t *Timers) Track(v awaiters.Verdict, values settings.Values, now time.Time) (due []awaiters.Trouble, next time.Time) {
	if v.State == awaiters.Unobserved && len(v.Holds) == 0 && !slices.ContainsFunc(v.Troubles, func(t awaiters.Trouble) bool { return t.Fatal }) {
		return nil, next // no rule has judged, and an autoscaler's write must not restart every timer
	}
	before := t.since
	t.since = make(map[string]time.Time, len(v.Holds)+len(v.Troubles))
	start := func(key string) time.Time {
		t.since[key] = wake.First(before[key], now)
		return t.since[key]
	}
	for _, hold := range v.Holds {
		next = wake.First(next, wake.At(now, start(hold.Key).Add(hold.For)))
	}
	for _, trouble := range v.Troubles {
		after, fatal := FailsAfter(trouble, values)
		switch end := start(trouble.Key).Add(after); {
		case !fatal:
		case now.Before(end):
			next = wake.First(next, end)
		default:
			due = append(due, trouble)
		}
	}
	return due, next
}

// LastHoldEnds returns when the last of the tracked verdict's holds ends, or the zero time.
func (t *Timers) LastHoldEnds(v awaiters.Verdict) (last time.Time) {
	for _, hold := range v.Holds {
		if since, timed := t.since[hold.Key]; timed && hold.For > 0 {
			last = wake.Last(last, since.Add(hold.For))
		}
	}
	return last
}

// FailsAfter says whether the trouble can fail a wait with these settings, and how long it must last.
func FailsAfter(trouble awaiters.Trouble, values settings.Values) (after time.Duration, fatal bool) {
	if values.FailAfter != nil {
		trouble.After = *values.FailAfter
	}
	return trouble.After, trouble.Fatal && !values.NoFailFast
}

// Held turns a Ready verdict into Progressing while one of its holds has not lasted. It reports
// whether there is such a hold, whatever the state.
func Held(v awaiters.Verdict, s awaiters.Snapshot) (awaiters.Verdict, bool) {
	for _, hold := range v.Holds {
		if hold.Message != "" && !s.Lasted(hold) {
			if v.State == awaiters.Ready {
				v.State, v.Message = awaiters.Progressing, hold.Message
			}
			return v, true
		}
	}
	return v, false
}

// FirstDelaying returns the first hold that delays a success, whether or not it has lasted. If the
// success is unconfirmed, that may be one that ran out before the wait began.
func FirstDelaying(v awaiters.Verdict) (awaiters.Hold, bool) {
	for _, hold := range v.Holds {
		if hold.Message != "" && (hold.For > 0 || v.Unconfirmed) {
			return hold, true
		}
	}
	return awaiters.Hold{}, false
}
