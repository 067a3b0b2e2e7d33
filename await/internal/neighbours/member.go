package neighbours

import (
	"slices"
	"time"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/awaiters"
)

const (
	// patience is how long a wait that makes no progress goes on putting off the failures of others.
	patience = 2 * time.Minute
	// kubeletRetry is time enough for the kubelet's next try at a container's configuration.
	kubeletRetry = 20 * time.Second
)

// Member is one wait in a Registry. One goroutine at a time may use it.
type Member struct {
	registry         *Registry
	namespace        string
	mayUnblockOthers bool
	changed          wake.Signal
	role             role
	// waited is set once its object has been seen unready. One that was ready all along cures nothing.
	waited bool
	// overdue are the keys of its troubles that have been due, and are still there.
	overdue map[string]bool

	// heard is the last end of a neighbour's wait that this one has taken note of.
	heard time.Time
	// lastTry is given to all curable trouble at that time, if there was any.
	lastTry lastTry
}

// lastTry is the one more try that a container gets after a neighbour's wait has ended.
type lastTry struct {
	given       time.Time
	runsStarted map[string]int // at that time, by the trouble's key
	// counted is set once those numbers are from a read. A watch that lags may not show the run that has begun.
	counted bool
}

// pending reports whether a trouble has yet to have its try, and when that is over if time decides.
func (l lastTry) pending(t awaiters.Trouble, now time.Time) (bool, time.Time) {
	started, given := l.runsStarted[t.Key]
	if given && t.Started == 0 {
		over := l.given.Add(kubeletRetry)
		return now.Before(over), wake.At(now, over)
	}
	return given && (!l.counted || t.Ended <= started), time.Time{} // no run that began since has ended
}

// Join returns the Member for a wait that began at that time.
func (r *Registry) Join(namespace string, began time.Time, mayUnblockOthers bool) *Member {
	return &Member{registry: r, namespace: namespace, heard: began, mayUnblockOthers: mayUnblockOthers, changed: wake.NewSignal()}
}

// Changed is signalled when a failure that was put off may have become final.
func (m *Member) Changed() <-chan struct{} { return m.changed }

// Look is where a wait stands.
type Look struct {
	Verdict awaiters.Verdict
	// Due are the troubles that have lasted long enough to fail it.
	Due []awaiters.Trouble
	// Impatient says that the user has chosen how long that is, so that nothing is put off.
	Impatient bool
	// Progressed is when it last made progress. That is after Now while it is within the time that its probes allow.
	Progressed, Now time.Time
	// ReadSince reports whether the verdict rests on reads since that time. If not, it asks for them.
	ReadSince func(time.Time) bool
}

// Decision says what becomes of the troubles that are due.
type Decision struct {
	// Final is the first that cannot be put off, or nil.
	Final *awaiters.Trouble
	// Warnings tell the user why the wait goes on.
	Warnings []string
	// Wake is when to ask again.
	Wake time.Time
}

// Decide tells the other waits of this one's verdict, and puts off those of the due troubles that they may cure.
func (m *Member) Decide(look Look) (d Decision) {
	curable := slices.DeleteFunc(slices.Clone(look.Verdict.Troubles), func(t awaiters.Trouble) bool { return !t.Curable })
	wasListening := m.role.listening
	m.waited, m.overdue = true, m.stillOverdue(look)
	heard := m.take(role{starting: m.role.starting, listening: len(curable) > 0})
	// The news keeps until there is trouble: crashes that we see late may also be from before the neighbour was ready.
	if heard.lastEnded.After(m.heard) && (wasListening || len(curable) > 0) {
		m.heard = heard.lastEnded
		m.giveLastTry(curable, look.Now)
	}
	if try := &m.lastTry; !try.given.IsZero() && !try.counted {
		m.giveLastTry(curable, try.given)
		try.counted = look.ReadSince(try.given)
	}
	d.Wake = m.startingUntil(look)
	if starting := !d.Wake.IsZero(); starting != m.role.starting {
		m.take(role{starting: starting, listening: m.role.listening})
	}

	for _, trouble := range look.Due {
		switch pending, over := m.lastTry.pending(trouble, look.Now); {
		case !trouble.Curable || look.Impatient || !heard.anyStarting && !pending:
			d.Final = &trouble
			return d
		case heard.anyStarting:
			d.Warnings = []string{"not failing yet: another workload or custom resource, which it may need, is still starting"}
		default:
			d.Wake = wake.First(d.Wake, over)
		}
	}
	return d
}

func (m *Member) stillOverdue(look Look) map[string]bool {
	overdue := map[string]bool{}
	for _, t := range look.Verdict.Troubles {
		if m.overdue[t.Key] {
			overdue[t.Key] = true
		}
	}
	for _, t := range look.Due {
		overdue[t.Key] = true
	}
	return overdue
}

func (m *Member) giveLastTry(troubles []awaiters.Trouble, now time.Time) {
	m.lastTry = lastTry{given: now, runsStarted: map[string]int{}}
	for _, t := range troubles {
		m.lastTry.runsStarted[t.Key] = t.Started
	}
}

// startingUntil says until when the wait puts off the failures of others, or returns the zero time. While its own
// failure is put off, it does so only during a last try. So two waits cannot excuse each other for ever.
func (m *Member) startingUntil(look Look) time.Time {
	if !m.mayUnblockOthers || look.Verdict.State == awaiters.Terminating {
		return time.Time{}
	}
	for _, t := range look.Verdict.Troubles {
		if pending, over := m.lastTry.pending(t, look.Now); pending && m.overdue[t.Key] {
			return wake.At(look.Now, wake.First(over, m.lastTry.given.Add(patience)))
		}
	}
	if len(m.overdue) > 0 || slices.ContainsFunc(look.Verdict.Troubles, func(t awaiters.Trouble) bool { return !t.Since.IsZero() }) {
		return time.Time{}
	}
	return wake.At(look.Now, look.Progressed.Add(patience))
}

func (m *Member) take(to role) news {
	if to == m.role && !to.listening {
		return news{} // most looks need no lock
	}
	return m.registry.change(m, to, time.Time{})
}

// Leave takes the wait out of the Registry, until its next Decide.
func (m *Member) Leave() { m.take(role{}) }

// Succeed is Leave for a wait that has succeeded after some time. Its neighbours' containers get one more try.
func (m *Member) Succeed(now time.Time) {
	if m.waited && m.mayUnblockOthers {
		m.registry.change(m, role{}, now)
	}
}
