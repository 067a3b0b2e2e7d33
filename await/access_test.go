package await_test

import (
	"fmt"
	"net"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
)

// succeedsBy requires a success no later than that time since the test's start.
func (p *pending) succeedsBy(at time.Duration) await.Result {
	p.sc.t.Helper()
	<-p.done
	require.NoError(p.sc.t, p.err)
	require.LessOrEqual(p.sc.t, p.at, at)
	return p.result
}

func TestRoleThatLosesListFallsBackToGet(t *testing.T) {
	for _, wide := range []bool{false, true} {
		t.Run(fmt.Sprint("wide=", wide), func(t *testing.T) {
			stage(t, func(sc scene) {
				if wide {
					sc.crowd("Deployment")
				}
				written, r := sc.rollOut(manifest("Deployment", "web", "app:1", withoutProbe))
				wait := sc.start(sc.client.Creation, written)
				sc.until(4 * s)
				sc.forbid(func(r awaittest.Request) bool { return r.Verb != "get" })
				sc.CutWatches()
				sc.until(15 * s)
				sc.complete(r)
				warnings := wait.succeedsBy(23 * s).Warnings // with the ready delay
				require.Contains(sc.t, warnings, "no right to watch deployments: polling instead")
				require.Contains(sc.t, warnings, "no right to list pods: judging by the Deployment's own status")
			})
		})
	}
}

func TestRoleThatGetsListBackWatchesAgain(t *testing.T) {
	stage(t, func(sc scene) {
		written := sc.Write(plain("v1", "Service", "web", set("LoadBalancer", "spec", "type")))
		sc.forbid(func(r awaittest.Request) bool { return r.Verb != "get" })
		sc.start(sc.client.Creation, written)
		sc.Intercept(nil)
		sc.until(30 * s)
		gets := sc.count("get")
		sc.until(time.Minute)
		require.Equal(sc.t, gets, sc.count("get"))
	})
}

func TestServerThatHasNoRolesYetHidesNoPods(t *testing.T) {
	stage(t, func(sc scene) {
		written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
		wait := sc.start(sc.client.Creation, written)
		sc.forbid(func(awaittest.Request) bool { return true })
		sc.CutWatches()
		sc.until(time.Minute)
		sc.Intercept(nil)
		r.All(r.Waiting("InvalidImageName", "malformed"))
		require.ErrorContains(sc.t, wait.failure(), "malformed image name")
		require.Empty(sc.t, wait.result.Warnings)
	})
}

func TestWaitThatBeginsDuringARestartOfTheServer(t *testing.T) {
	restart := func(sc scene) {
		sc.Intercept(func(awaittest.Request) error { return &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED} })
		sc.After(2*s, func() { sc.forbid(func(awaittest.Request) bool { return true }) })
	}
	for _, u := range []object{manifest("Deployment", "web", "app:1"), plain("example.com/v1", "Widget", "w")} {
		t.Run(u.GetKind(), func(t *testing.T) {
			stage(t, func(sc scene) {
				sc.Play(awaittest.ReadyAfter(s))
				written := sc.Write(u)
				restart(sc)
				wait := sc.start(sc.client.Creation, written)
				sc.until(6 * s)
				sc.Intercept(nil)
				result := wait.succeedsBy(9 * s)
				require.True(sc.t, result.Confirmed)
				require.Empty(sc.t, result.Warnings)
			})
		})
	}
	t.Run("a role that lacks the right is still told so", func(t *testing.T) {
		stage(t, func(sc scene) {
			written := sc.Write(manifest("Deployment", "web", "app:1"))
			restart(sc)
			wait := sc.start(sc.client.Creation, written)
			require.ErrorContains(sc.t, wait.failure(), "no right to get deployments")
			require.Less(sc.t, wait.at, 15*s)
		})
	})
}

func TestServerThatIsBusyFromTheStartIsWaitedFor(t *testing.T) {
	stage(t, func(sc scene) {
		sc.Intercept(func(awaittest.Request) error { return apierrors.NewTooManyRequests("busy", 30) })
		sc.Play(awaittest.ReadyAfter(s))
		wait := sc.start(sc.client.Creation, sc.Write(manifest("Deployment", "web", "app:1")))
		requests := len(sc.Requests())
		sc.until(29 * s)
		require.LessOrEqual(sc.t, len(sc.Requests()), requests+1, "only the events of a slow wait are new")
		sc.Intercept(nil)
		wait.succeedsBy(31 * s)
	})
}

func TestVerdictIsPromptBehindAProxyThatBuffersWatches(t *testing.T) {
	for name, after := range map[string]time.Duration{"at once": s, "after a long silence": 100 * s} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				for _, resource := range []string{"deployments", "replicasets", "pods"} {
					sc.Lag(resource, time.Hour)
				}
				written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
				wait := sc.start(sc.client.Creation, written)
				sc.until(after)
				sc.complete(r)
				wait.succeedsBy(after + 4*s)
			})
		})
	}
}

func TestWatchesThatDeliverAreNotPolled(t *testing.T) {
	stage(t, func(sc scene) {
		written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
		sc.start(sc.client.Creation, written)
		r.Report(counts{Total: 2, Updated: 1})
		sc.until(9 * s)
		require.Equal(sc.t, 4, sc.count("list"), "one for each stream, and one to see that the watch kept up")
	})
}

func TestAHostsClientThatIgnoresItsContextKeepsTheDeadline(t *testing.T) {
	for _, verb := range []string{"create", "get", "list"} {
		t.Run(verb, func(t *testing.T) {
			stage(t, func(sc scene) {
				written := sc.Write(plain("example.com/v1", "Widget", "w"))
				sc.Intercept(func(r awaittest.Request) error {
					if r.Verb == verb {
						<-sc.t.Context().Done() // as a credential plugin may
					}
					return nil
				})
				wait := sc.start(sc.client.Creation, written, await.Timeout(4*s))
				<-wait.done
				require.Error(sc.t, wait.err)
				require.LessOrEqual(sc.t, wait.at, 9*s)
			})
		})
	}
}
