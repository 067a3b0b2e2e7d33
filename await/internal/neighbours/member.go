package neighbours

import (
	"slices"
	"time"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/awaiters"
)

// kubeletRetry is time enough for the kubelet's next try at a container's configuration.
const kubeletRetry = 20 * time.Second

// Member is one wait in a Registry. One goroutine at a time may use it.
type Member struct {
	registry  *Registry
	namespace string
	began     time.Time
	changed   wake.Signal

	role role
	// mayUnblockOthers is false for what is no workload, and once the wait's own failure has
	// been put off. So two waits cannot put off each other's failures for ever.
	mayUnblockOthers bool
	// blocked says that the wait had a curable failure at the last look, while a workload was starting.
	blocked bool
	// lastBlocked is where each trouble stood when the last such workload ended, by key.
	lastBlocked map[string]mark
}

type mark struct {
	at          time.Time
	runsStarted int
}

// Join returns the Member for a wait that began at that time.
func (r *Registry) Join(namespace string, began time.Time, mayUnblockOthers bool) *Member {
	return &Member{registry: r, namespace: namespace, began: began, mayUnblockOthers: mayUnblockOthers, changed: wake.NewSignal()}
}

// Changed is signalled when a failure that was put off may have become final.
func (m *Member) Changed() <-chan struct{} { return m.changed }

// Decision says what becomes of the troubles that have lasted long enough to fail a wait.
type Decision struct {
	// Final is the first that cannot be put off, or nil.
	Final *awaiters.Trouble
	// Warnings tell the user why the wait goes on.
	Warnings []string
	// Wake is when to ask again.
	Wake time.Time
}

// Decide tells the other waits of this one's verdict, and puts off those of the due troubles that they may cure.
// After the last such wait has ended, a container gets one more try.
func (m *Member) Decide(v awaiters.Verdict, due []awaiters.Trouble, now time.Time) (d Decision) {
	m.update(v, now)
	for _, trouble := range due {
		mark, wasBlocked := m.lastBlocked[trouble.Key]
		if !trouble.Curable || !wasBlocked {
			d.Final = &trouble
			break
		}
		m.mayUnblockOthers = false
		switch retried := mark.at.Add(kubeletRetry); {
		case m.blocked:
			d.Warnings = []string{"not failing yet: another workload in the namespace is still starting"}
		case trouble.Started > 0 && trouble.Ended <= mark.runsStarted: // no run that began since has ended
		case trouble.Started == 0 && now.Before(retried):
			d.Wake = wake.First(d.Wake, retried)
		default:
			d.Final = &trouble
			return d
		}
	}
	return d
}

func (m *Member) update(v awaiters.Verdict, now time.Time) {
	fatal := slices.ContainsFunc(v.Troubles, func(t awaiters.Trouble) bool { return t.Fatal })
	to := uninvolved
	switch {
	case slices.ContainsFunc(v.Troubles, func(t awaiters.Trouble) bool { return t.Curable }):
		to = curable
	case m.mayUnblockOthers && !fatal && v.State != awaiters.Terminating:
		to = starting
	}
	// If another workload's wait ended after ours began, crashes that we see late and all at once
	// may be from while it was starting.
	seenLate := to == curable && fatal && m.role != curable && m.lastBlocked == nil && m.registry.endedSince(m.namespace, m.began)
	wasBlocked := m.blocked
	m.blocked = m.take(to)
	if !m.blocked && !wasBlocked && !seenLate {
		return
	}
	if m.lastBlocked == nil {
		m.lastBlocked = map[string]mark{}
	}
	for _, trouble := range v.Troubles {
		m.lastBlocked[trouble.Key] = mark{at: now, runsStarted: trouble.Started}
	}
}

// take gives the member a role, and reports whether it now waits for a starting workload.
func (m *Member) take(to role) (blocked bool) {
	if to == m.role && to != curable {
		return false // most looks need no lock
	}
	anyStarting := m.registry.change(m, to)
	m.role = to
	return to == curable && anyStarting
}

// Leave takes the wait out of the Registry, until its next Decide.
func (m *Member) Leave(now time.Time) {
	if m.role == starting {
		m.registry.noteEnded(m.namespace, now)
	}
	m.take(uninvolved)
}
