package await_test

import (
	"context"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
	"github.com/kubeawait/kubeawait/await/internal/play"
)

// pausedWait is a wait of 30 s whose clock moves only in jumps, and whose watches have died.
type pausedWait struct {
	*pending
	rollout *play.Rollout
	clock   *clockwork.FakeClock
}

func (sc scene) pauseWait(m object) pausedWait {
	clock := clockwork.NewFakeClockAt(sc.now())
	written, r := sc.rollOut(m)
	wait := sc.start(sc.Client(await.WithClock(clock)).Creation, written, await.Timeout(30*s))
	sc.Lag("deployments", 24*time.Hour)
	sc.Lag("pods", 24*time.Hour)
	return pausedWait{wait, r, clock}
}

// resume returns how long the wait goes on after a pause.
func (p pausedWait) resume(pause time.Duration) time.Duration {
	time.Sleep(pause)
	p.clock.Advance(pause)
	for resumed := p.clock.Now(); ; p.clock.Advance(100 * time.Millisecond) {
		p.sc.Idle()
		select {
		case <-p.done:
			return p.clock.Since(resumed)
		default:
		}
	}
}

func TestPausedPastTheDeadlineLooksOnceMore(t *testing.T) {
	for _, pause := range []time.Duration{30 * s, 31 * s, time.Hour} {
		t.Run(pause.String(), func(t *testing.T) {
			stage(t, func(sc scene) {
				wait := sc.pauseWait(manifest("Deployment", "web", "app:1"))
				sc.complete(wait.rollout)
				require.Zero(sc.t, wait.resume(pause))
				require.NoError(sc.t, wait.err)
			})
		})
	}
}

func TestTheLastLookSitsOutAReadyDelay(t *testing.T) {
	stage(t, func(sc scene) {
		wait := sc.pauseWait(manifest("Deployment", "web", "app:1", withoutProbe))
		sc.complete(wait.rollout)
		require.Equal(sc.t, 5*s, wait.resume(time.Hour))
		require.NoError(sc.t, wait.err)
	})
}

func TestTheLastLookReportsWhatIsTrueNow(t *testing.T) {
	stage(t, func(sc scene) {
		wait := sc.pauseWait(manifest("Deployment", "web", "app:1", replicas(3)))
		wait.rollout.Report(counts{Total: 3, Updated: 3, Available: 2})
		require.Zero(sc.t, wait.resume(time.Hour))
		require.ErrorIs(sc.t, wait.err, await.ErrTimeout)
		require.ErrorContains(sc.t, wait.err, "2 of 3 pods")
		require.NotContains(sc.t, wait.err.Error(), "out of date")
	})
}

func TestALastLookWithNoAnswerIsNoPlainTimeout(t *testing.T) {
	stage(t, func(sc scene) {
		wait := sc.pauseWait(manifest("Deployment", "web", "app:1"))
		sc.Intercept(func(awaittest.Request) error { return context.DeadlineExceeded })
		require.LessOrEqual(sc.t, wait.resume(time.Hour), 15*s)
		require.Regexp(sc.t, "out of date|does not answer", wait.err.Error())
	})
}

func TestWhatIsNoPause(t *testing.T) {
	blackHole := func(awaittest.Request) error { return context.DeadlineExceeded }
	t.Run("a deadline that had passed before the call", func(t *testing.T) {
		stage(t, func(sc scene) {
			ctx, cancel := context.WithTimeout(sc.t.Context(), -time.Minute)
			defer cancel()
			sc.Intercept(blackHole)
			_, err := sc.client.Creation(ctx, sc.Write(manifest("Deployment", "web", "app:1")))
			require.Error(sc.t, err)
			require.Zero(sc.t, sc.Elapsed())
		})
	})
	t.Run("the jump of a fake clock", func(t *testing.T) {
		stage(t, func(sc scene) {
			wait := sc.pauseWait(manifest("Deployment", "web", "app:1"))
			sc.complete(wait.rollout)
			sc.forbid(func(awaittest.Request) bool { return true })
			wait.clock.Advance(time.Hour)
			<-wait.done
			require.Error(sc.t, wait.err)
		})
	})
}
