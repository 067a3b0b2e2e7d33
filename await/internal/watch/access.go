package watch

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeawait/kubeawait/await/internal/wake"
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

func notAllowed(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsMethodNotSupported(err)
}

// refusal is what a stream remembers of the lists that were not allowed.
type refusal struct {
	// since is the first of the failed reads in a row, and last is the last list in whose place a get was allowed.
	since, last time.Time
}

// readPlan says how a read deals with RBAC.
type readPlan struct {
	// skipsList says that the role is known to allow only a get.
	skipsList bool
	// witness names an object of a wide stream. If the list is refused, a get of it shows whether anything is allowed.
	witness string
	// witnessed says that the server has allowed another read since it first refused this one.
	witnessed bool
}

func (s *stream) howToRead(now time.Time) readPlan {
	how := readPlan{skipsList: s.access == mayOnlyGet && now.Before(s.refusal.last.Add(maxSilence))}
	if s.refusal.since.IsZero() {
		return how
	}
	how.witnessed = !s.hub.lastAllowed.Before(s.refusal.since)
	if s.isWide() && !how.witnessed {
		for _, sub := range s.allSubscribers() {
			how.witness = max(how.witness, sub.query.Name)
		}
	}
	return how
}

// readAsAllowed lists, and falls back to a get if the query has a name.
func (h *Hub) readAsAllowed(ctx context.Context, q Query, how readPlan) reading {
	answer := h.read(ctx, q, how.skipsList)
	switch {
	case how.skipsList || !notAllowed(answer.err):
	case q.Name != "":
		return h.read(ctx, q, true)
	case how.witness != "":
		began := h.clock.Now()
		q.Name = how.witness
		if h.read(ctx, q, true).err == nil {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.lastAllowed = wake.Last(h.lastAllowed, began)
		}
	}
	return answer
}

func (s *stream) noteAllowed(began time.Time, byGet bool, how readPlan) {
	s.hub.lastAllowed, s.refusal.since = wake.Last(s.hub.lastAllowed, began), time.Time{}
	switch {
	case byGet && !how.skipsList:
		s.access, s.refusal.last = mayOnlyGet, began
		s.endWatch()
	case !byGet && s.access == mayOnlyGet: // the role has got the right back
		s.access = untried
	}
}

// noteRefusal reports whether a failed read means that the objects cannot be had. A restarting API server says Forbidden
// until it has loaded its roles. So if the same read has been allowed before, a refusal counts only once the server allows others.
// An object that is wanted by name is then still tried again, since a wait cannot do without its own.
func (s *stream) noteRefusal(now time.Time, err error, how readPlan) (counts bool) {
	if !notAllowed(err) {
		s.refusal.since = time.Time{}
		return false
	}
	s.refusal.since = wake.First(s.refusal.since, now)
	return s.phase == listing || how.witnessed && s.query.Name == ""
}

// refuse ends a stream whose objects cannot be had.
func (s *stream) refuse() {
	s.access, s.phase = refused, listing
	s.endWatch()
	s.replace(nil)
	if s.isWide() {
		s.hub.splitWide(s)
	}
}
