package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/kubeawait/kubeawait/bench/waiters/child"
)

// grace lets a waiter that has timed out say why before it is killed.
const grace = 15 * time.Second

// A result is the figures of one successful run.
type result struct {
	outcome
	lags
}

// lags are the times from a final status, as our own watch saw it, to a verdict. They are
// negative where the waiter's watch was served before ours.
type lags struct {
	lastLag   time.Duration // from the last final status to the last verdict
	medianLag time.Duration // among the Deployments
}

// measure runs a waiter once, in a new namespace.
func (b *benchmark) measure(ctx context.Context, w waiter, size int) (result, error) {
	ctx, cancel := context.WithTimeout(ctx, b.timeout+grace)
	defer cancel()
	job, err := b.newJob(ctx, w, size)
	if err != nil {
		return result{}, err
	}
	seen, err := watchRollouts(ctx, b.cluster.Client, job.Namespace, size)
	if err != nil {
		return result{}, err
	}
	outcome, err := w.run(ctx, b.bin, b.cluster.Env(), job)
	if err != nil {
		return result{}, err
	}
	finals, err := seen()
	if err != nil {
		return result{}, err
	}
	lags, err := compare(outcome.Verdicts, finals)
	return result{outcome, lags}, err
}

func (b *benchmark) newJob(ctx context.Context, w waiter, size int) (job child.Job, err error) {
	job = child.Job{Kubeconfig: b.cluster.Kubeconfig, Timeout: b.timeout, QPS: -1, Burst: burst}
	if b.qps > 0 {
		job.QPS = float32(b.qps)
	}
	if b.profile != "" && w.ours {
		if err := os.MkdirAll(b.profile, 0o755); err != nil {
			return job, err
		}
		job.Profile = filepath.Join(b.profile, fmt.Sprint(w.name, "-", size))
	}
	job.Namespace, err = b.cluster.CreateNamespace(ctx, "bench-") // never deleted, since that would disturb the next run
	if err != nil {
		return job, err
	}
	job.Deployments, err = deployments(job.Namespace, size, b.replicas)
	return job, err
}

// compare returns an error unless each Deployment has exactly one verdict, on a
// version no older than its final status. That check needs no clock.
func compare(verdicts []child.Verdict, finals map[string]final) (lags, error) {
	if len(verdicts) != len(finals) {
		return lags{}, fmt.Errorf("%d verdicts for %d Deployments", len(verdicts), len(finals))
	}
	var each []time.Duration
	var verdictTimes, finalTimes []time.Time
	judged := map[string]bool{}
	for _, verdict := range verdicts {
		final, ok := finals[verdict.Name]
		if !ok || judged[verdict.Name] {
			return lags{}, fmt.Errorf("a stray verdict on %q", verdict.Name)
		}
		judged[verdict.Name] = true
		if version, err := strconv.ParseUint(verdict.ResourceVersion, 10, 64); err != nil || version < final.version {
			return lags{}, fmt.Errorf("false success: %s was called ready at resourceVersion %q, and rolled out at %d",
				verdict.Name, verdict.ResourceVersion, final.version)
		}
		each = append(each, verdict.At.Sub(final.at))
		verdictTimes, finalTimes = append(verdictTimes, verdict.At), append(finalTimes, final.at)
	}
	return lags{lastLag: latest(verdictTimes).Sub(latest(finalTimes)), medianLag: median(each)}, nil
}

func latest(times []time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

func median[T time.Duration | float64](values []T) T {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
