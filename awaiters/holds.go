package awaiters

import (
	"time"

	"github.com/kubeawait/kubeawait/internal/status"
)

// reactionTime is how long a controller that reports no observedGeneration gets to
// react to a new spec, before its status is trusted.
const reactionTime = 2 * time.Second

// until returns a hold that ends d after a timestamp from the cluster, and never lasts longer than d.
// A zero timestamp counts as the start of the wait, as any does if the cluster's time is not known.
func until(s Snapshot, event time.Time, d time.Duration, key, message string) Hold {
	ageAtStart := s.age(event) - s.Now.Sub(s.Began)
	return Hold{Key: key, For: d - min(max(ageAtStart, 0), d), Since: s.ClusterNow, Message: message}
}

// holding adds a hold, unless it has nothing to wait out. An unconfirmed verdict also keeps one from [until] whose
// time ran out before the wait began, so the engine must check that nothing happened meanwhile.
func (v Verdict) holding(h Hold) Verdict {
	if h.For > 0 || v.Unconfirmed && !h.Since.IsZero() {
		v.Holds = append(v.Holds, h)
	}
	return v
}

// specChanged reports whether an update may have made a new generation.
func specChanged(s Snapshot) bool {
	written := status.Generation(s.Written)
	return written > 1 && (s.Previous == nil || status.Generation(s.Previous) != written)
}

// statusMayPredateUpdate reports whether an update made a new generation, and the status does not
// say which generation it describes.
func statusMayPredateUpdate(s Snapshot) bool {
	return !s.NoStatusSubresource && specChanged(s) && !status.Current(s.Live)
}

// AfterUpdate adjusts the verdict of an Update hook, for a kind that reports no observedGeneration. Just after a change of the spec,
// the status may still describe the previous one. So a Ready or Failed verdict is delayed by 2 s, for the controller to react.
// For a custom resource, pass the verdict through [CheckStatusAge] first.
func AfterUpdate(s Snapshot, v Verdict) Verdict {
	if !statusMayPredateUpdate(s) {
		return v
	}
	return pauseForController(s, v)
}

// pauseForController delays a success or a failure until the controller has had time to react to a write.
func pauseForController(s Snapshot, v Verdict) Verdict {
	h := Hold{Key: "reaction", For: reactionTime, Message: "giving its controller a moment to see the change"}
	if v.State == Failed && !s.Lasted(h) {
		v.State = Progressing
	}
	return v.holding(h)
}
