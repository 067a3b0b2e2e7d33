package watch

import (
	"context"
	"time"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/retry"
)

const (
	// maxSilence is how long an open watch may send nothing before the objects are read again.
	maxSilence = 20 * time.Second
	// doubtedSilence takes its place while watches are not known to deliver.
	doubtedSilence = 3 * time.Second
	// wideGap is the least time between two reads of a wide stream.
	wideGap = time.Second
	// maxBacklog is how far behind a wide stream may seem, while it has listeners, before it is read.
	maxBacklog = 4 * time.Second
	// linger is how long a wide stream waits for its next subscriber.
	linger = 5 * time.Second
	// pollInterval and doubtedSilence grow by pollShare for each stream or object, which bounds the load.
	pollInterval = time.Second
	pollShare    = 20 * time.Millisecond
	// kindsPerWait is about how many resources one wait watches.
	kindsPerWait = 3
	// After this many failed watches in a row, each further one is preceded by a read.
	watchFailuresBeforeRead = 3
)

// stream keeps a store up to date. The hub's mutex guards all that changes.
type stream struct {
	hub    *Hub
	group  *group
	key    Key
	query  Query
	cancel context.CancelFunc
	woken  wake.Signal
	store

	phase    phase
	access   access
	position string // the resourceVersion that it has reached
	err      error  // of the last read

	lastRead struct {
		began time.Time
		took  time.Duration
	}
	heard     time.Time       // the last sign of life from the server
	wanted    time.Time       // a subscriber needs a read that begins at or after this
	complete  time.Time       // every change made before this has arrived
	listeners []*Subscription // they need complete to advance
	unused    time.Time       // when the last subscriber left
	refusal   refusal

	stopWatch      context.CancelFunc // nil unless a watch is running
	delivered      bool               // the watch has sent something since the last read
	reads, watches backOff
}

// phase says whether a stream has a position to watch from.
type phase int

const (
	listing   phase = iota // it has not been read yet
	following              // it is watched, or polled, from its position
	relisting              // its position is of no use, so it must be read again
)

// backOff spaces the requests that follow a failure.
type backOff struct {
	failures int // in a row
	next     time.Time
}

func (b *backOff) fail(now time.Time, err error) {
	b.failures++
	b.next = now.Add(retry.Delay(b.failures, err))
}

// view returns the stream's state, without any objects.
func (s *stream) view() View {
	view := View{
		Position: s.position, Synced: s.phase != listing, Polled: s.access.polls(), Refused: s.access == refused, Err: s.err,
		Read: s.lastRead.began, ReadTook: s.lastRead.took, Heard: s.heard,
	}
	if s.isWide() {
		view.complete = s.complete
	}
	return view
}

func (s *stream) isWide() bool { return s.key.narrowing == narrowing{} }

func (s *stream) run(ctx context.Context) {
	for ctx.Err() == nil {
		pause := s.step(ctx)
		if pause <= 0 {
			s.refresh(ctx)
			continue
		}
		timer := s.hub.clock.NewTimer(pause)
		select {
		case <-ctx.Done():
		case <-s.woken:
		case <-timer.Chan():
		}
		timer.Stop()
	}
}

// step does what is due and needs no answer from the server. It returns how long
// there is nothing to do: none, if a read is due.
func (s *stream) step(ctx context.Context) time.Duration {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	now := s.hub.clock.Now()
	if s.count == 0 && !now.Before(s.unused.Add(linger)) {
		s.hub.stop(s)
	}
	if s.access == refused || ctx.Err() != nil {
		return maxSilence
	}
	pause := s.readDue().Sub(now)
	if s.count == 0 {
		pause = min(pause, s.unused.Add(linger).Sub(now))
	}
	wide := s.group.wide()
	aboutToBeAbsorbed := wide != nil && wide != s && wide.phase == listing && wide.err == nil
	switch {
	case s.phase != following || s.access.polls() || s.stopWatch != nil || aboutToBeAbsorbed:
	case now.Before(s.watches.next):
		pause = min(pause, s.watches.next.Sub(now))
	default:
		s.startWatch(ctx)
	}
	return pause
}

func (s *stream) readDue() time.Time {
	due := s.heard.Add(maxSilence)
	switch {
	case s.phase != following:
		due = s.watches.next
	case s.wanted.After(s.lastRead.began):
		due = s.wanted
	case s.access.polls() && s.count > 0:
		due = s.heard.Add(s.spaced(pollInterval))
	case len(s.listeners) > 0:
		due = s.complete.Add(maxBacklog)
	case s.count > 0 && s.doubtsSilence():
		due = s.heard.Add(s.spaced(doubtedSilence))
	}
	if due.Before(s.reads.next) {
		return s.reads.next
	}
	return due
}

// spaced lengthens the time between reads that nothing has asked for.
func (s *stream) spaced(interval time.Duration) time.Duration {
	load := max(len(s.hub.groups)/kindsPerWait, len(s.group.streams), len(s.objects), 1)
	return min(interval+pollShare*time.Duration(load-1), maxSilence)
}
