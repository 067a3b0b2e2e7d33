// Package child is what the benchmark's waiters have in common: how a job reaches
// them, and how they are measured.
//
// It imports only the standard library, so that both modules can use it.
package child

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"
	"time"
)

// FieldManager is the name under which every waiter writes.
const FieldManager = "bench"

// A Job asks a waiter to create Deployments and to await them all at once.
type Job struct {
	Kubeconfig  string
	Namespace   string
	Deployments []json.RawMessage
	Timeout     time.Duration
	// QPS and Burst are client-go's rate limit. A negative QPS means none.
	QPS   float32
	Burst int
	// Profile, unless empty, begins the paths of the profiles to write.
	Profile string
}

// A Verdict says that a waiter found a Deployment ready.
type Verdict struct {
	Name string
	// ResourceVersion is that of the object that the waiter returned.
	ResourceVersion string
	At              time.Time
}

// A Report is a waiter's answer to a Job.
type Report struct {
	Verdicts  []Verdict
	Traffic   Traffic
	PeakBytes int64
}

// An Object is what a waiter returns on success.
type Object interface {
	GetName() string
	GetResourceVersion() string
}

// A Run is a Job in progress. Its methods are safe for concurrent use.
type Run struct {
	Job
	meter    meter
	mu       sync.Mutex
	verdicts []Verdict
}

// Meter counts what passes through a transport. It is meant for rest.Config.Wrap.
func (r *Run) Meter(next http.RoundTripper) http.RoundTripper {
	return meteredTransport{next: next, meter: &r.meter}
}

// Ready records a verdict at the current time.
func (r *Run) Ready(object Object) {
	verdict := Verdict{Name: object.GetName(), ResourceVersion: object.GetResourceVersion(), At: time.Now()}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.verdicts = append(r.verdicts, verdict)
}

// Each calls do for every Deployment, all at once, and returns when all calls have.
func (r *Run) Each(do func(manifest []byte) error) error {
	errs := make([]error, len(r.Deployments))
	var calls sync.WaitGroup
	for i, manifest := range r.Deployments {
		calls.Go(func() { errs[i] = do(manifest) })
	}
	calls.Wait()
	return errors.Join(errs...)
}

// Main is the body of a waiter's main. It reads a Job from standard input, calls
// wait, and writes a Report to standard output. On any error it exits with status 1.
func Main(wait func(context.Context, *Run) error) {
	if err := serve(wait); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve(wait func(context.Context, *Run) error) error {
	var run Run
	if err := json.NewDecoder(os.Stdin).Decode(&run.Job); err != nil {
		return fmt.Errorf("reading the job from standard input: %w", err)
	}
	if run.Kubeconfig == "" {
		return errors.New("the job names no kubeconfig") // client-go would look for a cluster elsewhere
	}
	ctx, cancel := context.WithTimeout(context.Background(), run.Timeout)
	defer cancel()
	if err := profiled(run.Profile, func() error { return wait(ctx, &run) }); err != nil {
		return err
	}
	peak, err := peakBytes()
	if err != nil {
		return fmt.Errorf("reading peak memory: %w", err)
	}
	run.mu.Lock()
	defer run.mu.Unlock()
	return json.NewEncoder(os.Stdout).Encode(Report{Verdicts: run.verdicts, Traffic: run.meter.traffic(), PeakBytes: peak})
}
