package await_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
	"github.com/kubeawait/kubeawait/clock"
)

func TestFewWaitsWatchOnlyWhatIsTheirs(t *testing.T) {
	stage(t, func(sc scene) {
		sc.Play(awaittest.ReadyAfter(2 * s))
		sc.start(sc.client.Creation, sc.Write(manifest("Deployment", "web", "app:1"))).succeeds(2 * s)
		var watches []string
		for _, r := range sc.Requests() {
			require.NotEmpty(sc.t, r.Selector, "%v", r)
			if r.Verb == "watch" {
				watches = append(watches, r.Resource+" "+r.Selector)
			}
		}
		require.ElementsMatch(sc.t, []string{"deployments metadata.name=web", "replicasets app=web", "pods app=web"}, watches)
	})
}

func TestManyWaitsShareTheirWatchesAndReads(t *testing.T) {
	for name, edits := range map[string][]func(object){"probed": nil, "held": {withoutProbe}} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				awaitMany(sc, 300, 101*time.Millisecond, edits) // a change at the very instant of a read restarts a watch
				require.LessOrEqual(sc.t, sc.count("watch"), 25)
				require.LessOrEqual(sc.t, sc.count("get", "list"), 50)
			})
		})
	}
}

func TestSecretsAreOnlyWatchedByName(t *testing.T) {
	stage(t, func(sc scene) {
		for i := range 10 {
			sc.start(sc.client.Delete, sc.Write(plain("v1", "Secret", fmt.Sprint("s-", i))))
		}
		require.Equal(sc.t, 10, sc.count("watch"))
		for _, r := range sc.Requests() {
			require.Contains(sc.t, r.Selector, "metadata.name=s-")
		}
	})
}

// proveWatches has a read find a watch up to date, so that the Client trusts silence for 20 s. The test's time starts anew.
func (sc *scene) proveWatches() {
	written, r := sc.rollOut(manifest("ReplicaSet", "proof", "app:1"))
	wait := sc.start(sc.client.Creation, written, await.FailAfter(0))
	sc.until(s)
	r.All(r.Waiting("InvalidImageName", "malformed"))
	wait.ends(await.ErrFailed, s)
	sc.origin = s
}

func TestStreamsResume(t *testing.T) {
	for name, c := range map[string]struct {
		fault func(scene)
		at    time.Duration
		lists int // of Deployments
	}{
		"after a cut, with no new read": {func(sc scene) { sc.CutWatches() }, 9 * s, 1},
		"after a 410":                   {func(sc scene) { sc.ExpireWatches() }, 9 * s, 2},
		"after 20 s of silence":         {func(sc scene) { sc.Lag("deployments", time.Hour) }, 20 * s, 2},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				sc.proveWatches()
				written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
				wait := sc.start(sc.client.Creation, written)
				sc.until(5 * s)
				c.fault(sc)
				sc.until(9 * s)
				sc.complete(r)
				wait.succeeds(c.at)
				lists := slices.DeleteFunc(sc.Requests(), func(r awaittest.Request) bool { return r.Verb != "list" || r.Resource != "deployments" })
				require.Len(sc.t, lists, c.lists)
			})
		})
	}
}

func TestLastLookBeforeTheDeadline(t *testing.T) {
	stage(t, func(sc scene) {
		sc.proveWatches()
		sc.Lag("deployments", time.Hour)
		sc.Play(awaittest.ReadyAfter(10 * s))
		sc.start(sc.client.Creation, sc.Write(manifest("Deployment", "web", "app:1")), await.Timeout(12*s)).succeeds(11 * s)
	})
}

func TestOutageIsSatOut(t *testing.T) {
	for name, fault := range map[string]error{
		"an expired token":               apierrors.NewUnauthorized("expired"),
		"a server that has no roles yet": apierrors.NewForbidden(corev1.Resource("pods"), "", errNoRight),
		"a proxy's 404":                  apierrors.NewGenericServerResponse(404, "GET", corev1.Resource("pods"), "", "<html>", 0, true),
		"a black hole":                   context.DeadlineExceeded,
	} {
		for _, ends := range []bool{true, false} {
			t.Run(fmt.Sprint(name, " ends=", ends), func(t *testing.T) {
				stage(t, func(sc scene) {
					written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
					wait := sc.start(sc.client.Creation, written)
					sc.Intercept(func(awaittest.Request) error { return fault })
					sc.CutWatches()
					sc.until(60 * s)
					sc.complete(r)
					wait.waiting()
					if !ends {
						require.NotErrorIs(sc.t, wait.endsWith(await.ErrUnobservable, timeout), await.ErrFailed)
						return
					}
					sc.Intercept(nil)
					<-wait.done
					require.NoError(sc.t, wait.err)
					require.LessOrEqual(sc.t, wait.at, 80*s)
				})
			})
		}
	}
}

func TestRoleWithoutWatchPolls(t *testing.T) {
	for name, verbs := range map[string][]string{"no watch": {"watch"}, "only get": {"watch", "list"}} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				sc.forbid(func(r awaittest.Request) bool { return slices.Contains(verbs, r.Verb) })
				sc.crowd("Deployment")
				sc.Play(awaittest.ReadyAfter(4500 * time.Millisecond))
				wait := sc.start(sc.client.Creation, sc.Write(manifest("Deployment", "web", "app:1")))
				<-wait.done
				require.NoError(sc.t, wait.err)
				require.InDelta(sc.t, 5.1, wait.at.Seconds(), 0.6)
				require.Contains(sc.t, wait.result.Warnings, "no right to watch deployments: polling instead")
			})
		})
	}
}

func TestRoleWithoutPodsHoldsTheCounts(t *testing.T) {
	each(t, rollingKinds, func(sc scene, kind string) {
		written, r := sc.rollOut(manifest(kind, "web", "app:1", withoutProbe))
		sc.forbid(func(r awaittest.Request) bool {
			return r.Resource == "pods" || r.Resource == "events" || r.Resource == "nodes"
		})
		wait := sc.start(sc.client.Creation, written)
		r.Finish()
		sc.until(4 * s)
		r.Report(counts{Total: 1, Updated: 1})
		r.Finish()
		wait.succeeds(9 * s)
	})
}

func TestRoleWithoutGetFailsAtOnce(t *testing.T) {
	stage(t, func(sc scene) {
		sc.forbid(func(awaittest.Request) bool { return true })
		e := sc.start(sc.client.Creation, sc.Write(manifest("Deployment", "web", "app:1"))).endsWith(await.ErrUnobservable, 0)
		require.ErrorContains(sc.t, e, "get deployments.apps in namespace shop")
		require.True(sc.t, apierrors.IsForbidden(e))
	})
}

func TestRoleThatMayOnlyListAndWatchSeesAbsence(t *testing.T) {
	stage(t, func(sc scene) {
		sc.forbid(func(r awaittest.Request) bool { return r.Verb == "get" })
		config := sc.Write(plain("v1", "ConfigMap", "c"))
		sc.Remove(config)
		sc.start(sc.client.Delete, config).succeeds(0)
	})
}

func TestClusterThatNeverAnswersIsAnErrorWithinSeconds(t *testing.T) {
	for name, fault := range map[string]error{"bad credentials": apierrors.NewUnauthorized("who?"), "a black hole": context.DeadlineExceeded} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				sc.Intercept(func(awaittest.Request) error { return fault })
				wait := sc.start(sc.client.Creation, sc.Write(manifest("Deployment", "web", "app:1")))
				require.ErrorIs(sc.t, wait.failure(), await.ErrUnobservable)
				require.LessOrEqual(sc.t, wait.at, 15*s)
			})
		})
	}
}

func TestFailedLastLookIsNoBlindness(t *testing.T) {
	stage(t, func(sc scene) {
		written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
		wait := sc.start(sc.client.Creation, written, await.Timeout(15*s))
		sc.until(13 * s)
		r.Report(counts{Total: 1, Updated: 1}, condition("ReplicaFailure", "True", "FailedCreate", "exceeded quota", sc.now()))
		sc.Idle()
		sc.Intercept(func(awaittest.Request) error { return apierrors.NewTooManyRequests("busy", 1) })
		<-wait.done
		require.ErrorIs(sc.t, wait.err, await.ErrTimeout)
	})
}

func TestDeleteWithAVersionFromAnotherCluster(t *testing.T) {
	stage(t, func(sc scene) {
		config := sc.Write(plain("v1", "ConfigMap", "c"))
		sc.Remove(config)
		config.SetResourceVersion("900000")
		wait := sc.start(sc.client.Delete, config)
		<-wait.done
		require.NoError(sc.t, wait.err)
	})
}

func TestReadsDoNotGrowWithTheWaits(t *testing.T) {
	for name, c := range map[string]struct {
		forbidden func(awaittest.Request) bool
		gap       time.Duration
		edits     []func(object)
	}{
		"a role without pods":       {forbidden: func(r awaittest.Request) bool { return r.Resource != "deployments" }, gap: 100 * time.Millisecond},
		"holds that end one by one": {forbidden: func(awaittest.Request) bool { return false }, gap: 1300 * time.Millisecond, edits: []func(object){withoutProbe}},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				sc.forbid(c.forbidden)
				awaitMany(sc, 100, c.gap, c.edits)
				require.LessOrEqual(sc.t, sc.count("get", "list"), 50)
			})
		})
	}
}

// awaitMany awaits Deployments that become ready one after another.
func awaitMany(sc scene, n int, gap time.Duration, edits []func(object)) {
	var waits []*pending
	for i := range n {
		sc.Play(awaittest.ReadyAfter(time.Duration(i+1) * gap))
		waits = append(waits, sc.launch(sc.client.Creation, sc.Write(manifest("Deployment", fmt.Sprint("web-", i), "app:1", edits...))))
	}
	for _, wait := range waits {
		<-wait.done
		require.NoError(sc.t, wait.err)
	}
}

func TestRequestsThatHangBeforeTheDeadline(t *testing.T) {
	for _, c := range []struct {
		timeout, hang time.Duration
		reason        error
		text          string
	}{
		{timeout, 7 * s, await.ErrUnobservable, "does not answer"},
		{15 * s, 15 * s, await.ErrUnobservable, "does not answer"},
		{15 * s, 3 * s, await.ErrTimeout, "did not answer our last read"},
	} {
		t.Run(fmt.Sprint("the last ", c.hang, " of ", c.timeout), func(t *testing.T) {
			stage(t, func(sc scene) {
				sc.proveWatches()
				written, _ := sc.rollOut(manifest("Deployment", "web", "app:1"))
				wait := sc.start(sc.client.Creation, written, await.Timeout(c.timeout))
				sc.until(c.timeout - c.hang)
				sc.Intercept(func(awaittest.Request) error { return context.DeadlineExceeded })
				require.ErrorIs(sc.t, wait.failure(), c.reason)
				require.ErrorContains(sc.t, wait.err, c.text)
			})
		})
	}
}

func TestSlowReadsAreNoOutage(t *testing.T) {
	for _, limit := range []time.Duration{40 * s, 50 * s, 60 * s, 70 * s} {
		for reason, hangs := range map[error]bool{await.ErrTimeout: false, await.ErrUnobservable: true} {
			t.Run(fmt.Sprint(limit, " hangs=", hangs), func(t *testing.T) {
				stage(t, func(sc scene) {
					sc.Intercept(func(r awaittest.Request) error {
						if r.Verb != "list" || r.Selector != "" {
							return nil
						}
						took := 8 * s // a large namespace
						if hangs && sc.Elapsed() > 10*s {
							took = time.Hour
						}
						return clock.Sleep(sc.t.Context(), sc.Clock(), took)
					})
					sc.crowd("Deployment")
					written, _ := sc.rollOut(manifest("Deployment", "web", "app:1"))
					wait := sc.start(sc.client.Creation, written, await.Timeout(limit))
					require.ErrorIs(sc.t, wait.failure(), reason)
				})
			})
		}
	}
}

func TestTimeoutSaysThatPodsCannotBeRead(t *testing.T) {
	stage(t, func(sc scene) {
		sc.Intercept(func(r awaittest.Request) error {
			if r.Resource == "pods" {
				return apierrors.NewServiceUnavailable("no healthy upstream")
			}
			return nil
		})
		sc.Play(awaittest.ReadyAfter(s))
		e := sc.start(sc.client.Creation, sc.Write(manifest("Deployment", "web", "app:1", withoutProbe))).endsWith(await.ErrTimeout, timeout)
		require.ErrorContains(sc.t, e, "pods cannot be read: no healthy upstream")
	})
}
