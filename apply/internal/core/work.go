package core

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kubeawait/kubeawait/internal/kube"
)

const (
	// Concurrency is the most writes that one Client has in flight, and the most objects that one call begins on at once.
	Concurrency = 16
	// RequestTimeout bounds one request. The API server gives up after 60 s.
	RequestTimeout = 70 * time.Second
	// MaxRetryTime bounds the retries of a request whose context has no deadline.
	MaxRetryTime = 10 * time.Minute
)

// Step is a set of objects whose requests may be sent at once. One with no objects only joins others.
type Step struct {
	// Objects are indexes into the plan's inputs.
	Objects []int
	// After are the steps whose requests must have returned.
	After []int
	// AfterWaits are the objects, of other steps, whose waits must have ended too.
	AfterWaits []int
}

// Listing says which objects to list.
type Listing struct {
	Resource  kube.Resource
	Namespace string // empty for all
	// Labels and Fields are selectors.
	Labels, Fields string
	// MetadataOnly leaves the rest on the server: for a Secret, its values.
	MetadataOnly bool
}

// RetryHook is told why a request about one object is to be retried, and may return false to give up.
type RetryHook func(message string) bool

type retryHookKey struct{}

// WithRetryHook returns a context that carries the hook to its requests.
func WithRetryHook(ctx context.Context, hook RetryHook) context.Context {
	return context.WithValue(ctx, retryHookKey{}, hook)
}

// RetryHookOf returns the context's hook, or nil.
func RetryHookOf(ctx context.Context) RetryHook {
	hook, _ := ctx.Value(retryHookKey{}).(RetryHook)
	return hook
}

// Slots is a semaphore that bounds the objects being worked on.
type Slots chan struct{}

// Each calls do for 0 to n-1, in that order and each in a slot, and waits for the calls.
// A call may free its slot before it returns.
func (s Slots) Each(n int, do func(i int, freeSlot func())) {
	var calls sync.WaitGroup
	for i := range n {
		s <- struct{}{}
		calls.Go(func() {
			freeSlot := sync.OnceFunc(func() { <-s })
			defer freeSlot()
			do(i, freeSlot)
		})
	}
	calls.Wait()
}

// Map calls do for all elements, [Concurrency] at a time, and returns what each call returned.
func Map[T, R any](elements []T, do func(T) (R, error)) ([]R, []error) {
	results, errs := make([]R, len(elements)), make([]error, len(elements))
	make(Slots, Concurrency).Each(len(elements), func(i int, _ func()) { results[i], errs[i] = do(elements[i]) })
	return results, errs
}

// Each is like [Map], but starts no call after one has failed, and returns the first error.
func Each[T any](elements []T, do func(T) error) error {
	var failed atomic.Bool
	errs := make([]error, len(elements))
	make(Slots, Concurrency).Each(len(elements), func(i int, _ func()) {
		if !failed.Load() {
			errs[i] = do(elements[i])
		}
		if errs[i] != nil {
			failed.Store(true)
		}
	})
	return cmp.Or(errs...)
}

// Together makes the calls at once, and returns the error of the first in the list that fails. That cancels the ones after it.
func Together(ctx context.Context, calls ...func(context.Context) error) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make([]chan error, len(calls))
	for i, call := range calls {
		results[i] = make(chan error, 1)
		running.Go(func() { results[i] <- call(ctx) })
	}
	for _, result := range results {
		if err := <-result; err != nil {
			return err
		}
	}
	return nil
}

// Active returns the indexes of the inputs that are not skipped.
func Active(inputs []Input) (indexes []int) {
	for i := range inputs {
		if !inputs[i].Skipped {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Partition splits elements into those that match and the rest, and keeps their order.
func Partition[T any](elements []T, matches func(T) bool) (matching, rest []T) {
	for _, element := range elements {
		if matches(element) {
			matching = append(matching, element)
		} else {
			rest = append(rest, element)
		}
	}
	return matching, rest
}

// GroupBy keeps the order, both of the groups and within them.
func GroupBy[T any, K comparable](elements []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, element := range elements {
		i, ok := places[key(element)]
		if !ok {
			i, groups = len(groups), append(groups, nil)
			places[key(element)] = i
		}
		groups[i] = append(groups[i], element)
	}
	return groups
}
