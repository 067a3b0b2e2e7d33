package await_test

import (
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeawait/kubeawait/await/internal/fakeapi"
)

// faultsEnd is before any deadline, which leaves every wait time to see its outcome.
const faultsEnd = 55 * s

// fault is something that goes wrong between the Client and the cluster.
type fault struct {
	Kind       faultKind
	At, For    time.Duration
	Stream     string        // the resource whose watches go silent
	RetryAfter time.Duration // what a 429 asks for
}

type faultKind string

const (
	cut       faultKind = "cut"
	compacted faultKind = "410"
	outage    faultKind = "5xx"
	throttled faultKind = "429"
	silence   faultKind = "silence"
	backlog   faultKind = "backlog"
)

func (d dice) fault(streams []string) fault {
	const longest = 14 * s
	f := fault{Kind: oneOf(d, cut, compacted, outage, throttled, silence, silence, backlog), At: d.upTo(oneOf(d, 20*s, faultsEnd-longest-s)) + 3*ms}
	switch f.Kind {
	case cut, compacted:
		return f
	case throttled:
		f.RetryAfter = oneOf(d, s, 2*s, 5*s)
	case silence:
		f.Stream = oneOf(d, streams...)
	}
	f.For = d.upTo(longest)
	return f
}

// refusal returns the error of every request at that time, or nil.
func (h history) refusal(at time.Duration) error {
	for _, f := range h.Faults {
		switch {
		case at < f.At || at >= f.At+f.For:
		case f.Kind == outage:
			return apierrors.NewInternalError(errors.New("outage"))
		case f.Kind == throttled:
			return apierrors.NewTooManyRequests("too many requests", int(f.RetryAfter/s))
		}
	}
	return nil
}

// compactedSince reports whether the API server forgets its history at or after that time.
func (h history) compactedSince(at time.Duration) bool {
	for _, f := range h.Faults {
		if f.Kind == compacted && f.At >= at {
			return true
		}
	}
	return false
}

// clearFrom returns the time from which a Client has no excuse for missing a change that was made by then.
func (h history) clearFrom(changed time.Duration) time.Duration {
	const longestBackOff, noticesSilence = 2 * s, 20 * s
	from := changed
	for _, f := range h.Faults {
		from = max(from, f.At+f.For+max(f.RetryAfter, longestBackOff))
	}
	for _, f := range h.Faults {
		if f.Kind == silence || f.Kind == backlog {
			return from + noticesSilence
		}
	}
	return from
}

// disturb sets the lag, and schedules the faults.
func (w *world) disturb(h history) {
	began := w.began
	w.Intercept(func(fakeapi.Request) error { return h.refusal(w.Clock.Since(began)) })
	for stream, lag := range h.Lag {
		w.Lag(stream, lag)
	}
	for _, f := range h.Faults {
		switch f.Kind {
		case cut, compacted, outage, throttled:
			w.at(f.At, func() { w.Cut(f.Kind == compacted) })
		case silence: // a watch that gets an event meanwhile never recovers
			w.at(f.At, func() { w.Lag(f.Stream, time.Hour) })
			w.at(f.At+f.For, func() { w.Lag(f.Stream, h.Lag[f.Stream]) })
		case backlog: // the pods' stream stays busy while it falls behind
			w.at(f.At, func() {
				for i := range f.For / s {
					w.Lag("pods", h.Lag["pods"]+i*s)
					w.Put(plain("v1", "Pod", "noise", annotate("change", fmt.Sprint(f.At+i))))
				}
				w.Lag("pods", h.Lag["pods"])
			})
		}
	}
}
