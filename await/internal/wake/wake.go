// Package wake combines the times at which the parts of a wait want it to look again.
// The zero time means that a part needs no further look.
package wake

import "time"

// At returns t if it is still to come, and otherwise the zero time.
func At(now, t time.Time) time.Time {
	if t.After(now) {
		return t
	}
	return time.Time{}
}

// First returns the earliest of the times that are not zero.
func First(times ...time.Time) (first time.Time) {
	for _, t := range times {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}
