package watch

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/retry"
)

const (
	// maxSilence is how long an open watch may send nothing before the objects are read again.
	maxSilence = 20 * time.Second
	// wideGap is the least time between two reads of a wide stream.
	wideGap = time.Second
	// maxBacklog is how far behind a wide stream may seem, while it has listeners, before it is read.
	maxBacklog = 4 * time.Second
	// linger is how long a wide stream waits for its next subscriber.
	linger = 5 * time.Second
	// pollInterval grows by pollShare for each stream or object, which bounds the load.
	pollInterval = time.Second
	pollShare    = 20 * time.Millisecond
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

	stopWatch      context.CancelFunc // nil unless a watch is running
	reads, watches backOff
}

// phase says whether a stream has a position to watch from.
type phase int

const (
	listing   phase = iota // it has not been read yet
	following              // it is watched, or polled, from its position
	relisting              // its position is of no use, so it must be read again
)

// access is what RBAC is known to allow.
type access int

const (
	untried access = iota
	mayWatch
	mayOnlyList
	mayOnlyGet
	refused
)

func (a access) polls() bool { return a == mayOnlyList || a == mayOnlyGet }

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
		due = s.heard.Add(min(pollInterval+pollShare*time.Duration(max(len(s.group.streams), len(s.objects), 1)-1), maxSilence))
	case len(s.listeners) > 0:
		due = s.complete.Add(maxBacklog)
	}
	if due.Before(s.reads.next) {
		return s.reads.next
	}
	return due
}

// refresh reads the objects anew, and tells every subscriber.
func (s *stream) refresh(ctx context.Context) {
	s.hub.mu.Lock()
	began, byGet := s.hub.clock.Now(), s.access == mayOnlyGet
	s.hub.mu.Unlock()
	objects, position, err := s.hub.read(ctx, s.query, byGet)

	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	defer s.signalAll()
	now := s.hub.clock.Now()
	if err != nil {
		s.readFailed(now, err)
		return
	}
	// A watch that has got further than the read has missed nothing.
	behind, known := Older(s.position, position)
	if s.stopWatch == nil || behind || !known {
		if s.replace(objects) || !known {
			s.endWatch() // it has missed something, so it may be dead
		}
		s.position = position
	}
	s.phase, s.err, s.reads.failures = following, nil, 0
	s.lastRead.began, s.lastRead.took, s.heard = began, now.Sub(began), now
	s.listeners = nil
	if began.After(s.complete) {
		s.complete = began
	}
	if s.isWide() {
		s.reads.next = now.Add(wideGap)
		s.hub.absorbNarrow(s)
	}
}

func (s *stream) readFailed(now time.Time, err error) {
	s.hub.log.V(2).Info("read failed", "resource", s.query.Resource.Resource, "namespace", s.query.Namespace, "error", err)
	// A restarting API server says Forbidden until it has loaded its roles, so a
	// refusal counts only if the same request has never been allowed.
	switch refusal := notAllowed(err) && s.phase == listing; {
	case refusal && s.access != mayOnlyGet && s.query.Name != "":
		s.access = mayOnlyGet
	case refusal:
		s.access, s.err = refused, err
		if s.isWide() {
			s.hub.splitWide(s)
		}
	default:
		s.err = err
		s.reads.fail(now, err)
		s.wakeNarrow()
	}
}

func notAllowed(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsMethodNotSupported(err)
}
