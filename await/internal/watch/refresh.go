package watch

import (
	"context"
	"time"
)

// refresh reads the objects anew, and tells the subscribers.
func (s *stream) refresh(ctx context.Context) {
	s.hub.mu.Lock()
	began := s.hub.clock.Now()
	how := s.howToRead(began)
	s.hub.mu.Unlock()
	answer := s.hub.readAsAllowed(ctx, s.query, how)

	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	now := s.hub.clock.Now()
	if answer.err != nil {
		s.readFailed(now, answer.err, how)
		s.signalAll()
		return
	}
	if s.phase == following && s.err == nil && !s.access.polls() && !answer.byGet {
		defer s.signalWaiting()
	} else {
		defer s.signalAll()
	}
	s.noteAllowed(began, answer.byGet, how)
	s.catchUp(answer)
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

// signalWaiting follows a read that has changed nothing about the stream. It wakes those who have asked for one,
// and those whose object is absent, since only a read proves that.
func (s *stream) signalWaiting() {
	for _, sub := range s.allSubscribers() {
		if sub.asked || sub.query.Name != "" && s.objects[objectKey{sub.query.Namespace, sub.query.Name}] == nil {
			sub.asked = false
			sub.signal()
		}
	}
}

// delivery is what the last read that could tell has shown of the watches. A proxy may buffer them.
type delivery int

const (
	unproven delivery = iota
	prompt            // a watch had sent events, and missed none
	withheld          // a watch had missed a change
)

// doubtsSilence reports whether the stream is read again soon. While nothing speaks against the watches, those of awaited objects stand for all.
func (s *stream) doubtsSilence() bool {
	return s.hub.delivery == withheld || s.hub.delivery == unproven && !s.query.Typed
}

// catchUp takes what a read has found, which also shows whether the watch works.
func (s *stream) catchUp(answer reading) {
	watched, missed := s.stopWatch != nil, false
	// A watch that has got further than the read has missed nothing.
	behind, known := Older(s.position, answer.position)
	if !watched || behind || !known {
		missed, s.position = s.replace(answer.objects), answer.position
	}
	if missed || !known {
		s.endWatch() // it may be dead
	}
	if watched && missed {
		s.hub.delivery = withheld
	} else if watched && s.delivered {
		s.hub.delivery = prompt
	}
	s.delivered = false
}

func (s *stream) readFailed(now time.Time, err error, how readPlan) {
	s.hub.log.V(2).Info("read failed", "resource", s.query.Resource.Resource, "namespace", s.query.Namespace, "error", err)
	s.err = err
	if s.noteRefusal(now, err, how) {
		s.refuse()
		return
	}
	s.reads.fail(now, err)
	s.wakeNarrow()
}
