package watch

import (
	"context"
	"sync"
	"time"

	"github.com/go-logr/logr"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
)

// Up to this many queries in a scope get narrow streams. One wait in trouble asks
// for the events of several objects, and must not need a wide stream by itself.
const (
	narrowStreams      = 4
	narrowEventStreams = 6
)

// Hub owns the streams of one cluster. It is safe for concurrent use.
type Hub struct {
	cluster *kube.Cluster
	clock   clock.Clock
	log     logr.Logger
	times   changeTimes
	owned   ownedLists

	mu       sync.Mutex // guards all groups, streams and subscriptions
	groups   map[scope]*group
	users    int
	delivery delivery
	// lastAllowed is when the last good read began.
	lastAllowed time.Time
}

// group is the streams of one scope. The wide one has the zero narrowing.
type group struct {
	streams         map[narrowing]*stream
	namesStayNarrow bool // RBAC forbids the wide stream, but may allow objects by name
}

func (g *group) wide() *stream { return g.streams[narrowing{}] }

// NewHub returns a hub with no stream.
func NewHub(cluster *kube.Cluster, c clock.Clock, log logr.Logger) *Hub {
	return &Hub{cluster: cluster, clock: c, log: log, groups: map[scope]*group{}}
}

// Use marks the hub as busy until the returned function is called. While it is
// busy, a wide stream lingers for the next wait; then every stream ends at once.
func (h *Hub) Use() (done func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.users++
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.users--
		if h.users > 0 {
			return
		}
		h.times.reset()
		for _, g := range h.groups {
			for _, s := range g.streams {
				h.stop(s)
			}
		}
	}
}

// IsCrowded reports whether there are more than [kube.ManyWaits].
func (h *Hub) IsCrowded() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.users > kube.ManyWaits
}

// Subscribe starts following a query, between Use and its done. Each change is signalled on changed.
func (h *Hub) Subscribe(q Query, changed wake.Signal) *Subscription {
	h.mu.Lock()
	defer h.mu.Unlock()
	sub := &Subscription{hub: h, query: q, changed: changed}
	sub.join(h.streamFor(q))
	return sub
}

func (h *Hub) streamFor(q Query) *stream {
	q.Owner = ""
	key := q.Key()
	g := h.groups[key.scope]
	if g == nil {
		g = &group{streams: map[narrowing]*stream{}}
		h.groups[key.scope] = g
	}
	limit := narrowStreams
	if q.Resource == resources.Events {
		limit = narrowEventStreams
	}
	// A wide stream of Secrets would read values that no wait is about.
	mayShare := q.Resource != resources.Secrets && (q.Name == "" || !g.namesStayNarrow)
	if g.streams[key.narrowing] == nil && mayShare && (g.wide() != nil || len(g.streams) >= limit) {
		q, key.narrowing = q.widened(), narrowing{}
	}
	if g.streams[key.narrowing] == nil {
		ctx, cancel := context.WithCancel(logr.NewContext(context.Background(), h.log))
		s := &stream{hub: h, group: g, key: key, query: q, cancel: cancel, store: newStore(q.Resource), woken: wake.NewSignal()}
		g.streams[key.narrowing] = s
		go s.run(ctx)
	}
	return g.streams[key.narrowing]
}

func (h *Hub) stop(s *stream) {
	s.cancel()
	if s.group.streams[s.key.narrowing] != s {
		return
	}
	delete(s.group.streams, s.key.narrowing)
	if len(s.group.streams) == 0 {
		delete(h.groups, s.key.scope)
	}
	s.wakeNarrow()
}

// absorbNarrow moves every subscriber in the scope to its wide stream, which has synced.
func (h *Hub) absorbNarrow(wide *stream) {
	for _, s := range wide.group.streams {
		if s == wide {
			continue
		}
		for _, sub := range s.allSubscribers() {
			sub.leave()
			sub.join(wide)
			sub.signal()
		}
	}
}

// splitWide moves queries by name off a forbidden wide stream: a role may allow
// objects by name, though never by label.
func (h *Hub) splitWide(wide *stream) {
	wide.group.namesStayNarrow = true
	for _, sub := range wide.allSubscribers() {
		if s := h.streamFor(sub.query); s != wide {
			sub.leave()
			sub.join(s)
			sub.signal()
		}
	}
	wide.wakeNarrow()
}

// wakeNarrow lets narrow streams open the watches that they held back for a wide one.
func (s *stream) wakeNarrow() {
	if !s.isWide() {
		return
	}
	for _, other := range s.group.streams {
		if other != s {
			other.woken.Send()
		}
	}
}
