package await_test

import (
	"cmp"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
	"github.com/kubeawait/kubeawait/await/internal/play"
	"github.com/kubeawait/kubeawait/clock"
)

func TestTroubleIsReportedLongBeforeTheVerdict(t *testing.T) {
	stage(t, func(sc scene) {
		sc.Play(awaittest.ImageNotFound())
		wait := sc.start(sc.client.Creation, sc.Write(manifest("Deployment", "web", "app:nope", replicas(500))))
		sc.until(2 * s)
		causes := wait.waiting().Causes
		require.Len(sc.t, causes, 1)
		require.Equal(sc.t, `image "app:nope" cannot be pulled: not found`, causes[0].Summary)
		require.Equal(sc.t, 500, causes[0].Count)
		<-wait.done
		require.ErrorIs(sc.t, wait.err, await.ErrFailed)
		require.InDelta(sc.t, 21, wait.at.Seconds(), 0.2)
	})
}

func TestFailFastSetting(t *testing.T) {
	for name, c := range map[string]struct {
		script awaittest.Script
		option await.Option
		reason error
		at     time.Duration
	}{
		"off":                  {awaittest.ImageNotFound(), await.NoFailFast(), await.ErrTimeout, timeout},
		"sooner":               {awaittest.ImageNotFound(), await.FailAfter(5 * s), await.ErrFailed, 6 * s},
		"later":                {awaittest.CrashLoop(""), await.FailAfter(2 * time.Minute), await.ErrFailed, 121 * s},
		"still needs 3 ends":   {awaittest.CrashLoop(""), await.FailAfter(2 * s), await.ErrFailed, 20 * s},
		"not with an own rule": {awaittest.CrashLoop(""), await.WaitFor("condition=Available"), await.ErrTimeout, timeout},
		"a stall":              {awaittest.NeverObserved(), await.StallTimeout(45 * s), await.ErrFailed, 45 * s},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				sc.Play(c.script)
				sc.start(sc.client.Creation, sc.Write(manifest("Deployment", "web", "app:1")), c.option).ends(c.reason, c.at)
			})
		})
	}
}

func TestProgressPostponesAStallButFlappingDoesNot(t *testing.T) {
	stage(t, func(sc scene) {
		written, r := sc.rollOut(manifest("Deployment", "web", "app:1", replicas(3)))
		wait := sc.start(sc.client.Creation, written, await.StallTimeout(30*s))
		for i, available := range []int{1, 0, 1} {
			sc.until(20*s + time.Duration(i)*10*s)
			r.Report(counts{Total: 3, Updated: 3, Available: available})
		}
		wait.ends(await.ErrFailed, 50*s)
	})
}

func TestOneBadPodBesideAWorkingOneIsABadNode(t *testing.T) {
	stage(t, func(sc scene) {
		written, r := sc.rollOut(manifest("Deployment", "web", "app:1", replicas(2)))
		wait := sc.start(sc.client.Creation, written)
		r.Pod(0, r.Done(sc.now()))
		r.Pod(1, r.Crashed(sc.now(), 5))
		sc.until(5 * time.Minute)
		require.Contains(sc.t, wait.waiting().Causes[0].Summary, "keeps crashing")
	})
}

func TestCrashesBeforeTheWaitNeedOneMoreDuringIt(t *testing.T) {
	for _, heals := range []bool{true, false} {
		stage(t, func(sc scene) {
			written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
			r.All(r.Crashed(sc.now(), 7))
			wait := sc.start(sc.client.Update, sc.Get(written))
			sc.until(200 * s)
			r.All(r.Running(sc.now(), 7, false))
			sc.until(203 * s)
			if heals {
				r.All(r.Running(sc.now(), 7, true))
				r.Finish()
				wait.succeeds(203 * s)
			} else {
				r.All(r.Crashed(sc.now(), 8))
				wait.ends(await.ErrFailed, 203*s)
			}
		})
	}
}

func TestOldPullFailureNeedsANewOne(t *testing.T) {
	stage(t, func(sc scene) {
		written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
		r.All(r.ImageNotFound())
		pullFailed := func(count int) {
			sc.Put(play.Warning(r.Pods[0], sc.now(), count, "Failed", `Failed to pull image "app:1": not found`))
		}
		pullFailed(4)
		wait := sc.start(sc.client.Update, sc.Get(written))
		sc.until(200 * s)
		wait.waiting()
		pullFailed(5)
		wait.ends(await.ErrFailed, 200*s)
	})
}

func TestPullTroubleIsTrackedThroughTheKubeletsWords(t *testing.T) {
	const notFound = `rpc error: code = NotFound desc = failed to resolve reference "r.example/timeout:503": r.example/timeout:503: not found`
	for name, c := range map[string]struct {
		first, then string
		reason      error
		at          time.Duration
	}{
		"a back-off that names no cause": {notFound, `Back-off pulling image "r.example/timeout:503"`, await.ErrFailed, 30 * s},
		"a refusal, then an outage":      {notFound, "dial tcp: i/o timeout", await.ErrTimeout, timeout},
		"an outage, then a refusal":      {"503 Service Unavailable", notFound, await.ErrFailed, 30 * s},
		"throttling, worded as a denial": {"denied: toomanyrequests: rate limit reached", "denied: toomanyrequests", await.ErrTimeout, timeout},
		"words that we do not know":      {"no space left on device", "no space left on device", await.ErrTimeout, timeout},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				written, r := sc.rollOut(manifest("Deployment", "web", "r.example/timeout:503"))
				wait := sc.start(sc.client.Creation, written)
				r.All(r.Waiting("ErrImagePull", c.first))
				sc.until(10 * s)
				r.All(r.Waiting("ImagePullBackOff", c.then))
				sc.until(30 * s)
				r.All(r.Waiting("ErrImagePull", cmp.Or(strings.TrimPrefix(c.then, `Back-off pulling image "r.example/timeout:503"`), c.first)))
				wait.ends(c.reason, c.at)
			})
		})
	}
}

func TestHolds(t *testing.T) {
	for name, c := range map[string]struct {
		edits   []func(object)
		options []await.Option
		nodeLag time.Duration
		want    time.Duration
	}{
		"a probe":                    {},
		"no probe":                   {edits: []func(object){withoutProbe}, want: 5 * s},
		"a node clock that is slow":  {edits: []func(object){withoutProbe}, nodeLag: time.Hour, want: 5 * s},
		"a node clock that is fast":  {edits: []func(object){withoutProbe}, nodeLag: -time.Hour, want: 5 * s},
		"minReadySeconds":            {edits: []func(object){withoutProbe, set(3, "spec", "minReadySeconds")}},
		"stable-for, turned off":     {edits: []func(object){withoutProbe}, options: []await.Option{await.StableFor(0)}},
		"stable-for, beside a probe": {options: []await.Option{await.StableFor(90 * s)}, want: 90 * s},
	} {
		t.Run(name, func(t *testing.T) {
			each(t, rollingKinds, func(sc scene, kind string) {
				written, r := sc.rollOut(manifest(kind, "web", "app:1", c.edits...))
				wait := sc.start(sc.client.Creation, written, c.options...)
				r.All(r.Done(sc.now().Add(-c.nodeLag)))
				r.Finish()
				wait.succeeds(c.want)
			})
		})
	}
}

func TestFlapThatWeNeverSawRestartsTheHold(t *testing.T) {
	stage(t, func(sc scene) {
		written, r := sc.rollOut(manifest("Deployment", "web", "app:1", withoutProbe))
		wait := sc.start(sc.client.Creation, written)
		sc.complete(r)
		sc.until(4 * s)
		r.All(r.Running(sc.now(), 1, true))
		wait.succeeds(14 * s)
	})
}

func TestReadyCountsNeedTheirPodsSeen(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.Write(manifest("Deployment", "web", "app:1", withoutProbe, replicas(2)))
		r := play.New(sc, written)
		r.Finish()
		wait := sc.start(sc.client.Creation, written)
		r.Pod(0, r.Done(sc.now()))
		sc.until(30 * s)
		require.Equal(sc.t, "1 of 2 pods seen ready", wait.waiting().Message)
		r.Pod(1, r.Done(sc.now()))
		wait.succeeds(35 * s)
	})
}

func TestSilenceConfirmsNoTimedVerdict(t *testing.T) {
	silence := func(sc scene) {
		sc.Idle()
		sc.Lag("pods", time.Hour)
		sc.Lag("deployments", time.Hour)
	}
	t.Run("a hold", func(t *testing.T) {
		stage(t, func(sc scene) {
			sc.proveWatches()
			written, r := sc.rollOut(manifest("Deployment", "web", "app:1", withoutProbe))
			wait := sc.start(sc.client.Creation, written)
			sc.complete(r)
			silence(sc)
			r.All(r.Crashed(sc.now(), 1))
			r.Report(counts{Total: 1, Updated: 1})
			wait.ends(await.ErrTimeout, timeout)
		})
	})
	t.Run("a trouble", func(t *testing.T) {
		stage(t, func(sc scene) {
			sc.proveWatches()
			written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
			wait := sc.start(sc.client.Creation, written, await.FailAfter(10*s))
			r.All(r.ImageNotFound())
			silence(sc)
			sc.complete(r)
			wait.succeeds(10 * s)
		})
	})
}

// chatter keeps the namespace's stream of pods busy.
func chatter(sc scene, until time.Duration) {
	_, noise := sc.rollOut(manifest("Deployment", "noise", "app:1"))
	for at := 300 * time.Millisecond; at < until; at += 300 * time.Millisecond {
		sc.After(at, func() { sc.Edit(noise.Pods[0], annotate("at", at.String())) })
	}
}

func TestStreamThatFallsBehindConfirmsNoHold(t *testing.T) {
	const ms = time.Millisecond
	for _, wide := range []bool{false, true} {
		for _, c := range []struct{ ready, crash, lag time.Duration }{
			{0, 2700 * ms, 4 * s}, {0, 2700 * ms, 30 * s}, {100 * ms, 4950 * ms, 700 * ms}, {950 * ms, 5900 * ms, 1100 * ms},
		} {
			t.Run(fmt.Sprintf("wide=%t %+v", wide, c), func(t *testing.T) {
				stage(t, func(sc scene) {
					sc.proveWatches()
					if wide {
						sc.crowd("Deployment")
					}
					chatter(sc, 20*s)
					written, r := sc.rollOut(manifest("Deployment", "web", "app:1", withoutProbe))
					wait := sc.start(sc.client.Creation, written, await.Timeout(20*s))
					sc.until(c.ready)
					sc.complete(r)
					sc.Idle()
					sc.Lag("pods", c.lag)
					sc.Lag("deployments", c.lag)
					sc.until(c.crash)
					r.All(r.Crashed(sc.now(), 1))
					r.Report(counts{Total: 1, Updated: 1})
					wait.ends(await.ErrTimeout, 20*s)
				})
			})
		}
	}
}

func TestBusyWideStreamConfirmsAHold(t *testing.T) {
	for name, c := range map[string]struct {
		lag, at time.Duration
		reads   int
	}{
		"that keeps up, by itself":     {0, 6 * s, 0},
		"that falls behind, by a read": {time.Minute, 5 * s, 1},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				sc.proveWatches()
				sc.crowd("Deployment")
				chatter(sc, 20*s)
				written, r := sc.rollOut(manifest("Deployment", "web", "app:1", withoutProbe))
				wait := sc.start(sc.client.Creation, written)
				sc.complete(r)
				sc.Idle()
				sc.Lag("pods", c.lag)
				before := sc.count("get", "list")
				wait.succeeds(c.at)
				require.Equal(sc.t, c.reads, sc.count("get", "list")-before)
			})
		})
	}
}

// tickingClock never gives the same time twice, like a real one.
type tickingClock struct {
	clock.Clock
	n *atomic.Int64
}

func (c tickingClock) Now() time.Time                  { return c.Clock.Now().Add(time.Duration(c.n.Add(1))) }
func (c tickingClock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }
func (c tickingClock) Until(t time.Time) time.Duration { return t.Sub(c.Now()) }

func TestEventJustBeforeAHoldEndsLosesNoWakeUp(t *testing.T) {
	for early := range 40 {
		stage(t, func(sc scene) {
			client := sc.Client(await.WithClock(tickingClock{sc.Clock(), new(atomic.Int64)}))
			written, r := sc.rollOut(manifest("Deployment", "web", "app:1", withoutProbe))
			wait := sc.start(client.Creation, written)
			sc.until(11 * s)
			sc.complete(r)
			sc.until(16*s - time.Duration(early))
			sc.Edit(r.Pods[0], annotate("n", "1"))
			<-wait.done
			if wait.at > 17*s {
				sc.t.Errorf("an event %d ns before the hold's end: verdict at %s, not 16s", early, wait.at)
			}
		})
	}
}

func TestRetryThatIsDownloadingIsNoFailure(t *testing.T) {
	each(t, []string{"Deployment", "Job", "Pod"}, func(sc scene, kind string) {
		written, r := sc.rollOut(manifest(kind, "web", "app:1"))
		wait := sc.start(sc.client.Creation, written)
		attempt := func(n int, fails bool) {
			pulling := play.Warning(r.Pods[0], sc.now(), n, "Pulling", `Pulling image "app:1"`)
			pulling.Type = "Normal"
			sc.Put(pulling)
			if fails {
				sc.Put(play.Warning(r.Pods[0], sc.now(), n, "Failed", `Failed to pull image "app:1": not found`))
			}
		}
		attempt(1, true)
		r.All(r.ImageNotFound())
		sc.until(16 * s)
		attempt(2, false)
		sc.until(3 * time.Minute)
		wait.waiting()
		attempt(3, true)
		wait.ends(await.ErrFailed, 3*time.Minute)
	})
}
