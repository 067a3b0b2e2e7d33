package related

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/internal/kube"
)

const (
	// lastReadLead is how long before the deadline everything is read once more.
	lastReadLead = time.Second
	// maxSilence is how long the API server may fail to answer before a timeout is put down to that.
	maxSilence = kube.FirstContact
)

// answerTime is how long a read may take before the server counts as gone. That of
// a large namespace takes many seconds on a healthy one.
func answerTime(view watch.View) time.Duration { return maxSilence + 2*view.ReadTook }

// BeforeDeadline has every stream read once more just before the deadline, so that a silent one cannot
// turn a success into a timeout. That is too late to tell a slow server from one that is gone, so a
// read of the object probes it earlier. It returns when the next of the two is due.
func (c *Confirmer) BeforeDeadline(object watch.View, began, deadline, now time.Time) time.Time {
	probeAt := deadline.Add(-answerTime(object) - time.Second)
	if c.probed.IsZero() && !now.Before(probeAt) {
		c.probed = now
		c.object.RequestRead(now)
	}
	readAt := deadline.Add(-min(lastReadLead, deadline.Sub(began)/4))
	if c.lastRead.IsZero() && !now.Before(readAt) {
		c.lastRead = now
		c.ReadAll(object, now)
	}
	return wake.First(wake.At(now, probeAt), wake.At(now, readAt))
}

// NoteLastRead has [Confirmer.AtDeadline] go by a later read, which the caller asks for.
func (c *Confirmer) NoteLastRead(now time.Time) { c.lastRead = now }

// AtDeadline says how far a timeout can be trusted. It returns an error if the object could not be
// seen, or else the reason why the last verdict may be out of date, if there is one.
func (c *Confirmer) AtDeadline(now time.Time) (doubt string, err error) {
	view := c.object.View()
	silent := now.Sub(view.Heard) >= maxSilence
	switch {
	case silent && view.Err != nil:
		return "", view.Err
	case view.Heard.Before(c.probed) && now.Sub(c.probed) >= answerTime(view):
		return "", errors.New("the API server does not answer")
	case silent && view.Heard.Before(c.lastRead): // too short a silence to be sure
		return "the API server did not answer our last read", nil
	}
	var doubts []string
	for _, st := range c.watches.streams {
		if view := st.View(); isRequired(st.relation) && view.Err != nil && !view.Hidden() && now.Sub(view.Heard) >= maxSilence {
			doubts = append(doubts, fmt.Sprintf("%s cannot be read: %v", st.relation.Resource.Resource, view.Err))
		}
	}
	if len(doubts) == 0 {
		return "", nil
	}
	return slices.Min(doubts), nil
}
