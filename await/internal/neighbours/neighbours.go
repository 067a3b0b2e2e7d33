// Package neighbours puts off a wait's failure while another workload in its namespace may
// still cure it: a database that is starting, a migration that is running. It only ever delays a failure.
package neighbours

import (
	"sync"
	"time"

	"github.com/kubeawait/kubeawait/await/internal/wake"
)

// Registry knows the waits of one Client, by namespace. It is safe for concurrent use, and the zero value is empty.
type Registry struct {
	mu         sync.Mutex
	namespaces map[string]*namespace
	lastEnded  map[string]time.Time // when the wait of a starting workload last ended
}

type namespace struct {
	starting int
	curable  map[wake.Signal]bool // signalled when starting becomes zero, or stops being so
}

// role is what a wait is to the others.
type role int

const (
	uninvolved role = iota
	starting        // a workload with no failure of its own, which may unblock others
	curable         // it has a failure that a starting workload may cure
)

// change moves a member to another role, and reports whether any workload in its namespace is starting.
func (r *Registry) change(m *Member, to role) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.namespaces == nil {
		r.namespaces, r.lastEnded = map[string]*namespace{}, map[string]time.Time{}
	}
	here := r.namespaces[m.namespace]
	if here == nil {
		here = &namespace{curable: map[wake.Signal]bool{}}
		r.namespaces[m.namespace] = here
	}
	before := here.starting
	switch m.role {
	case starting:
		here.starting--
	case curable:
		delete(here.curable, m.changed)
	}
	switch to {
	case starting:
		here.starting++
	case curable:
		here.curable[m.changed] = true
	}
	if (before == 0) != (here.starting == 0) {
		for changed := range here.curable {
			changed.Send()
		}
	}
	if here.starting == 0 && len(here.curable) == 0 {
		delete(r.namespaces, m.namespace)
	}
	return here.starting > 0
}

func (r *Registry) noteEnded(namespace string, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastEnded[namespace] = now
}

func (r *Registry) endedSince(namespace string, t time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lastEnded[namespace].After(t)
}
