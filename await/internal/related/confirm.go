package related

import (
	"time"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
)

// bestEffortLimit is how long objects of [awaiters.ImportanceBestEffort] may delay a failure.
const bestEffortLimit = 5 * time.Second

// Confirmer guards the verdicts that rest on "nothing changed for a while". A watch that has gone
// silent or fallen behind looks just the same. So such a verdict is only proposed at first, and is given
// once it also follows from views that are known to be newer than the proposal.
type Confirmer struct {
	object  *stream
	watches *Watches

	proposed   awaiters.State
	proposedAt time.Time
	// When the two reads before the deadline were asked for.
	probed, lastRead time.Time
}

// NewConfirmer returns a Confirmer for a wait's object and related watches.
func NewConfirmer(object *watch.Subscription, watches *Watches) *Confirmer {
	return &Confirmer{object: &stream{Subscription: object}, watches: watches}
}

// Withdraw drops the proposal, once the verdict no longer holds.
func (c *Confirmer) Withdraw() { c.proposed = "" }

func (c *Confirmer) propose(state awaiters.State, object watch.View, now time.Time) time.Time {
	if c.proposed != state {
		c.proposed, c.proposedAt = state, now
	}
	c.object.view = object
	return c.proposedAt
}

// Success proposes that a hold has lasted, and reports whether that is confirmed. Most healthy waits for pods
// without a probe get here, so it checks as little as it can: only the primary objects, if the rule saw them.
func (c *Confirmer) Success(object watch.View, now time.Time) (confirmed bool) {
	since := c.propose(awaiters.Ready, object, now)
	var primary []*stream
	anyHidden := false
	for _, st := range c.watches.streams {
		anyHidden = anyHidden || isRequired(st.relation) && st.view.Hidden()
		if st.relation.Importance == awaiters.ImportancePrimary && len(st.view.Objects) > 0 {
			primary = append(primary, st)
		}
	}
	if len(primary) == 0 || anyHidden { // the rule then holds the object's own status
		primary = c.required()
	}
	confirmed = true
	for _, st := range primary {
		if !st.view.CompleteAt(since) {
			st.RequestComplete(since)
			confirmed = false
		}
	}
	return confirmed
}

// Failure proposes that trouble has lasted, and reports whether that is confirmed, or else when to ask again.
func (c *Confirmer) Failure(object watch.View, now time.Time) (confirmed bool, next time.Time) {
	since := c.propose(awaiters.Failed, object, now)
	confirmed = c.ReadAll(object, since)
	limit := since.Add(bestEffortLimit)
	for _, st := range c.watches.streams {
		if st.relation.Importance == awaiters.ImportanceBestEffort && now.Before(limit) && !st.view.Hidden() && !st.view.ReadSince(since) {
			st.RequestRead(since)
			confirmed, next = false, wake.At(now, limit)
		}
	}
	return confirmed, next
}

// ReadAll reports whether all the views that a verdict can rest on were read at or after since.
// It asks for a read of those that were not.
func (c *Confirmer) ReadAll(object watch.View, since time.Time) (done bool) {
	c.object.view, done = object, true
	for _, st := range c.required() {
		if !st.view.ReadSince(since) {
			st.RequestRead(since)
			done = false
		}
	}
	return done
}

// required lists the streams that a verdict can rest on, and that can be read.
func (c *Confirmer) required() []*stream {
	streams := []*stream{c.object}
	for _, st := range c.watches.streams {
		if isRequired(st.relation) && !st.view.Hidden() {
			streams = append(streams, st)
		}
	}
	return streams
}
