package await_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
	"github.com/kubeawait/kubeawait/awaiters"
)

func TestJobCrashesAreRetries(t *testing.T) {
	stage(t, func(sc scene) {
		written, r := sc.rollOut(manifest("Job", "migrate", "app:1", set("OnFailure", "spec", "template", "spec", "restartPolicy")))
		wait := sc.start(sc.client.Creation, written)
		for nth := 1; nth <= 5; nth++ {
			sc.until(time.Duration(nth) * 20 * s)
			r.All(r.Crashed(sc.now(), nth))
			require.NotEmpty(sc.t, wait.waiting().Causes)
		}
		sc.complete(r)
		wait.succeeds(100 * s)
	})
}

func TestJobFailsOnItsConditions(t *testing.T) {
	each(t, []string{"Failed", "FailureTarget"}, func(sc scene, kind string) {
		written, r := sc.rollOut(manifest("Job", "migrate", "app:1"))
		wait := sc.start(sc.client.Creation, written)
		r.Report(counts{}, condition(kind, "True", "DeadlineExceeded", "Job was active too long", sc.now()))
		require.ErrorContains(sc.t, wait.endsWith(await.ErrFailed, 0), "DeadlineExceeded")
	})
}

func TestJobRemovedByItsTTL(t *testing.T) {
	for _, outcome := range []string{"Complete", "Failed", "Suspended"} {
		for _, when := range []string{"while watched", "before the wait"} {
			t.Run(outcome+" "+when, func(t *testing.T) {
				stage(t, func(sc scene) {
					written, r := sc.rollOut(manifest("Job", "migrate", "app:1"))
					var wait *pending
					if when == "while watched" {
						wait = sc.start(sc.client.Creation, written)
					}
					r.Report(counts{}, condition(outcome, "True", "", "", sc.now()))
					sc.Remove(written)
					if wait == nil {
						wait = sc.start(sc.client.Creation, written)
					}
					switch outcome {
					case "Complete":
						wait.succeeds(0)
					case "Failed":
						wait.ends(await.ErrFailed, 0)
					default:
						wait.ends(await.ErrGone, 0)
					}
				})
			})
		}
	}
}

func TestJobWhoseOutcomeIsLostIsGone(t *testing.T) {
	stage(t, func(sc scene) {
		written, r := sc.rollOut(manifest("Job", "migrate", "app:1"))
		sc.complete(r)
		sc.Remove(written)
		sc.ExpireWatches()
		sc.start(sc.client.Creation, written).ends(await.ErrGone, 0)
	})
}

func TestSuspendedJob(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.Write(manifest("Job", "migrate", "app:1", set(true, "spec", "suspend")))
		require.Equal(sc.t, awaiters.Suspended, sc.start(sc.client.Creation, written).succeeds(0).State)

		wait := sc.start(sc.client.Creation, written, await.WaitSuspended())
		sc.until(40 * s)
		_, r := sc.rollOut(manifest("Job", "migrate", "app:1", set(fields{"pool": "spot"}, "spec", "template", "spec", "nodeSelector")))
		sc.complete(r)
		wait.succeeds(40 * s)
	})
}

func TestReplayOfARemovedJobSitsOutFaults(t *testing.T) {
	stage(t, func(sc scene) {
		written, r := sc.rollOut(manifest("Job", "migrate", "app:1"))
		sc.complete(r)
		sc.Remove(written)
		sc.Lag("jobs", 4*s)
		sc.Intercept(func(r awaittest.Request) error {
			if r.Verb == "watch" && sc.Elapsed() == 0 {
				return apierrors.NewServiceUnavailable("busy")
			}
			return nil
		})
		sc.start(sc.client.Creation, written).succeeds(4*s + 100*time.Millisecond)
	})
}

func TestJobWithNoParallelismIsSuspended(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.Write(manifest("Job", "migrate", "app:1", set(0, "spec", "parallelism")))
		require.Equal(sc.t, awaiters.Suspended, sc.start(sc.client.Creation, written).succeeds(0).State)
	})
}

func TestReplayOfARemovedJobOutlastsASilentWatch(t *testing.T) {
	stage(t, func(sc scene) {
		written, r := sc.rollOut(manifest("Job", "migrate", "app:1"))
		sc.complete(r)
		sc.Remove(written)
		sc.Lag("jobs", time.Hour)
		wait := sc.start(sc.client.Creation, written)
		sc.Lag("jobs", 0)
		wait.succeeds(20*s + 100*time.Millisecond)
	})
}

func TestAReplayThatIsCutShortIsNoDeletion(t *testing.T) {
	stage(t, func(sc scene) {
		written, r := sc.rollOut(manifest("Job", "migrate", "app:1"))
		sc.complete(r)
		sc.Remove(written)
		sc.Lag("jobs", time.Hour)
		left, hasty := sc.start(sc.client.Creation, written), sc.start(sc.client.Creation, written, await.Timeout(5*s))
		left.cancel()
		left.ends(context.Canceled, 0)
		hasty.ends(await.ErrUnobservable, 5*s)
	})
}
