// Package neighbours puts off a wait's failure while another wait may still cure it: one for a
// database that is starting, or a migration that is running. It only ever delays a failure.
package neighbours

import (
	"maps"
	"sync"
	"time"

	"github.com/kubeawait/kubeawait/await/internal/wake"
)

// endLifetime is how long the end of a wait is remembered, at least. It is for a neighbour that sees its own crashes late.
const endLifetime = 10 * time.Minute

// Registry knows the waits of one Client, by namespace. A wait for a cluster-wide object is a neighbour
// of all. It is safe for concurrent use, and the zero value is empty.
type Registry struct {
	mu        sync.Mutex
	starting  map[string]int
	lastEnded map[string]time.Time // when a wait that may have cured others last ended
	swept     time.Time            // when old ends were last forgotten
	// listeners have trouble that a neighbour may cure.
	listeners map[*Member]bool
}

// role is what a wait is to the others. The zero value is nothing.
type role struct{ starting, listening bool }

// news is what a member needs to know of its neighbours.
type news struct {
	anyStarting bool
	lastEnded   time.Time
}

// change gives a member another role. ended is set if its wait has just ended, in a way that may have cured others.
func (r *Registry) change(m *Member, to role, ended time.Time) news {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.listeners == nil {
		r.starting, r.lastEnded, r.listeners = map[string]int{}, map[string]time.Time{}, map[*Member]bool{}
	}
	if m.role.starting {
		r.starting[m.namespace]--
	}
	others := r.starting[m.namespace] + r.starting[""]
	if to.starting {
		r.starting[m.namespace]++
	}
	if r.starting[m.namespace] == 0 {
		delete(r.starting, m.namespace)
	}
	if !ended.IsZero() {
		r.noteEnd(m.namespace, ended)
	}
	delete(r.listeners, m)
	if m.role.starting && !to.starting || !ended.IsZero() {
		for listener := range r.listeners {
			if m.namespace == "" || m.namespace == listener.namespace {
				listener.changed.Send()
			}
		}
	}
	if to.listening {
		r.listeners[m] = true
	}
	m.role = to
	return news{anyStarting: others > 0, lastEnded: wake.Last(r.lastEnded[m.namespace], r.lastEnded[""])}
}

// noteEnd needs the mutex. It forgets old ends, since a Client may see any number of namespaces.
func (r *Registry) noteEnd(namespace string, now time.Time) {
	r.lastEnded[namespace] = now
	if now.Sub(r.swept) >= endLifetime {
		r.swept = now
		maps.DeleteFunc(r.lastEnded, func(_ string, ended time.Time) bool { return now.Sub(ended) >= endLifetime })
	}
}
