// Package attempt runs a call that may ignore its context on a goroutine of its own, so that the caller can leave it behind.
package attempt

import (
	"context"
	"time"

	"github.com/kubeawait/kubeawait/clock"
)

// Attempt is one call.
type Attempt[T any] struct {
	done chan struct{}
	// These are set once the call has returned. Ended is on the system's clock.
	Value T
	Err   error
	Ended time.Time
}

// Start begins the call.
func Start[T any](call func() (T, error)) *Attempt[T] {
	try := &Attempt[T]{done: make(chan struct{})}
	go func() {
		defer close(try.done)
		try.Value, try.Err = call()
		try.Ended = clock.Real().Now()
	}()
	return try
}

// Done is closed once the call has returned.
func (try *Attempt[T]) Done() <-chan struct{} { return try.done }

// HasEnded reports whether the call has returned.
func (try *Attempt[T]) HasEnded() bool {
	select {
	case <-try.done:
		return true
	default:
		return false
	}
}

// EndsBefore blocks until the attempt or ctx has ended, and reports whether the attempt has.
func (try *Attempt[T]) EndsBefore(ctx context.Context) bool {
	select {
	case <-try.done:
	case <-ctx.Done():
	}
	return try.HasEnded()
}

// Result returns the call's, or ctx's cause if that ends first. discard, unless nil, then gets a value that comes later.
func (try *Attempt[T]) Result(ctx context.Context, discard func(T)) (none T, _ error) {
	if try.EndsBefore(ctx) {
		return try.Value, try.Err
	}
	if discard != nil {
		go func() {
			<-try.done
			if try.Err == nil {
				discard(try.Value)
			}
		}()
	}
	return none, context.Cause(ctx)
}
