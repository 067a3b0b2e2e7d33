package await_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
)

// withDatabase awaits a workload that is ready after 70 s, and writes one that crashes.
func withDatabase(sc scene, client *await.Client, database object) *pending {
	sc.Play(awaittest.ReadyAfter(70 * s))
	sc.start(client.Creation, sc.Write(database))
	sc.Play(awaittest.CrashLoop("no database")) // at 1, 5, 20, 45, 90 and 175 s
	return sc.start(client.Creation, sc.Write(manifest("Deployment", "web", "app:1")))
}

func TestCrashesGetOneMoreTryAfterANeighbour(t *testing.T) {
	clusterWide := plain("example.com/v1", "Database", "db")
	clusterWide.SetNamespace("")
	for name, database := range map[string]object{
		"a StatefulSet": manifest("StatefulSet", "db", "db:1"), "a Job": manifest("Job", "db", "db:1"),
		"an operator's": plain("example.com/v1", "Database", "db"), "a cluster-wide one": clusterWide,
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				wait := withDatabase(sc, sc.client, database)
				sc.until(60 * s)
				require.Contains(sc.t, wait.waiting().Warnings[0], "not failing yet")
				wait.ends(await.ErrFailed, 90*s)
			})
		})
	}
}

func TestPatienceEnds(t *testing.T) {
	startupProbe := podSpec(corev1.PodSpec{Containers: []corev1.Container{{Name: "app", StartupProbe: &corev1.Probe{FailureThreshold: 18}}}})
	for name, c := range map[string]struct {
		edits    []func(object)
		progress time.Duration
		options  []await.Option
		want     time.Duration
	}{
		"2 minutes after the neighbour's containers started": {want: 122 * s},
		"or after its last progress":                         {edits: []func(object){replicas(2)}, progress: 100 * s, want: 220 * s},
		"or after the time that its probes allow":            {edits: []func(object){startupProbe}, want: 303 * s},
		"or at a fail-fast duration":                         {options: []await.Option{await.FailAfter(30 * s)}, want: 31 * s},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				front, r := sc.rollOut(manifest("Deployment", "front", "front:1", c.edits...))
				r.All(r.Running(sc.now(), 0, false))
				sc.start(sc.client.Creation, front)
				if c.progress > 0 {
					sc.After(c.progress, func() { r.Report(counts{Total: 2, Updated: 2, Available: 1}) })
				}
				e := crashWith(sc, "no database", c.options...).endsWith(await.ErrFailed, c.want)
				require.Contains(sc.t, e.Message, "keeps crashing")
			})
		})
	}
}

func TestEachTierGetsItsTryInTurn(t *testing.T) {
	stage(t, func(sc scene) {
		db, dbr := sc.rollOut(manifest("StatefulSet", "db", "db:1"))
		api, apir := sc.rollOut(manifest("Deployment", "api", "api:1"))
		web, webr := sc.rollOut(manifest("Deployment", "web", "web:1"))
		sc.start(sc.client.Creation, db)
		apiWait, webWait := sc.start(sc.client.Creation, api), sc.start(sc.client.Creation, web)
		for i, at := range []time.Duration{s, 5 * s, 20 * s} {
			sc.until(at)
			apir.All(apir.Crashed(sc.now(), i+1))
			webr.All(webr.Crashed(sc.now(), i+1))
		}
		sc.until(30 * s)
		sc.complete(dbr)
		sc.until(45 * s)
		apir.All(apir.Running(sc.now(), 3, false))
		webr.All(webr.Crashed(sc.now(), 4)) // its try after the database's start, while the api is still starting
		sc.until(50 * s)
		apir.All(apir.Running(sc.now(), 3, true))
		apir.Finish()
		apiWait.succeeds(50 * s)
		sc.until(90 * s)
		webr.All(webr.Running(sc.now(), 4, true))
		webr.Finish()
		webWait.succeeds(90 * s)
	})
}

func TestTierThatHasRecoveredHelpsAgain(t *testing.T) {
	stage(t, func(sc scene) {
		db, dbr := sc.rollOut(manifest("StatefulSet", "db", "db:1"))
		api, apir := sc.rollOut(manifest("Deployment", "api", "api:1"))
		sc.start(sc.client.Creation, db)
		sc.start(sc.client.Creation, api)
		apir.All(apir.Waiting("CreateContainerConfigError", `secret "db" not found`))
		wait := crashWith(sc, "no api") // at 1, 5, 20, 45, 90 and 175 s
		sc.until(70 * s)
		sc.Put(plain("v1", "Secret", "db"))
		sc.complete(dbr)
		sc.until(80 * s)
		apir.All(apir.Running(sc.now(), 0, false))
		sc.until(95 * s)
		sc.complete(apir)
		wait.ends(await.ErrFailed, 175*s)
	})
}

func TestDatabaseThatLacksItsSecretStillHelps(t *testing.T) {
	stage(t, func(sc scene) {
		db, r := sc.rollOut(manifest("StatefulSet", "db", "db:1"))
		dbWait := sc.start(sc.client.Creation, db)
		r.All(r.Waiting("CreateContainerConfigError", `secret "db" not found`))
		wait := crashWith(sc, "no database")
		dbWait.ends(await.ErrFailed, time.Minute)
		wait.ends(await.ErrFailed, time.Minute)
	})
}

func TestWhoIsNoNeighbour(t *testing.T) {
	elsewhere := manifest("StatefulSet", "db", "db:1")
	elsewhere.SetNamespace("other")
	for name, c := range map[string]struct {
		other   object
		options []await.ClientOption
	}{
		"another namespace": {other: elsewhere},
		"a load balancer":   {other: plain("v1", "Service", "lb", set("LoadBalancer", "spec", "type"))},
		"a gateway":         {other: plain("gateway.networking.k8s.io/v1", "Gateway", "edge")},
		"patience is off":   {other: manifest("StatefulSet", "db", "db:1"), options: []await.ClientOption{await.WithoutPatience()}},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) { withDatabase(sc, sc.Client(c.options...), c.other).ends(await.ErrFailed, 20*s) })
		})
	}
}

func TestRunThatBeganBeforeTheNeighbourWasReadyIsNotTheLastTry(t *testing.T) {
	stage(t, func(sc scene) {
		db, dbRollout := sc.rollOut(manifest("StatefulSet", "db", "db:1"))
		sc.start(sc.client.Creation, db)
		web, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
		wait := sc.start(sc.client.Creation, web)
		r.All(r.Running(sc.now(), 2, false))
		sc.until(s)
		sc.complete(dbRollout)
		sc.until(2 * s)
		r.All(r.Crashed(sc.now(), 3))
		sc.until(40 * s)
		r.All(r.Running(sc.now(), 3, true))
		r.Finish()
		wait.succeeds(40 * s)
	})
}

func TestMissingConfigurationWaitsForANeighbourAndOneRetry(t *testing.T) {
	stage(t, func(sc scene) {
		web, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
		r.All(r.Waiting("CreateContainerConfigError", `secret "db" not found`))
		wait := sc.start(sc.client.Creation, web)
		sc.Play(awaittest.ReadyAfter(100 * s))
		sc.start(sc.client.Creation, sc.Write(manifest("Job", "make-secret", "job:1")))
		wait.ends(await.ErrFailed, 120*s)
	})
}

func TestNeighbourExcusesNoMissingImage(t *testing.T) {
	stage(t, func(sc scene) {
		sc.start(sc.client.Creation, sc.Write(manifest("StatefulSet", "db", "db:1")))
		sc.Play(awaittest.ImageNotFound())
		sc.start(sc.client.Creation, sc.Write(manifest("Deployment", "web", "app:1"))).ends(await.ErrFailed, 21*s)
	})
}

func TestTwoWaitsNeverExcuseEachOtherForEver(t *testing.T) {
	stage(t, func(sc scene) {
		// Each looks healthy just when the other crashes, and neither ever completes.
		var waits []*pending
		for i, name := range []string{"a", "b"} {
			written, r := sc.rollOut(manifest("Deployment", name, "app:1", replicas(2)))
			waits = append(waits, sc.start(sc.client.Creation, written))
			for nth := 1; nth < 30; nth++ {
				at := time.Duration(nth*20+i*10) * s
				sc.After(at, func() { r.Pod(0, r.Crashed(sc.now(), nth)) })
				sc.After(at+5*s, func() { r.Pod(0, r.Running(sc.now(), nth, false)) })
			}
		}
		for _, wait := range waits {
			<-wait.done
			require.ErrorIs(sc.t, wait.err, await.ErrFailed)
			require.LessOrEqual(sc.t, wait.at, 110*s)
		}
	})
}

func TestDatabaseThatCrashedOnceStillHelps(t *testing.T) {
	stage(t, func(sc scene) {
		db, dbr := sc.rollOut(manifest("StatefulSet", "db", "db:1"))
		dbr.All(dbr.Running(sc.now().Add(-5*time.Minute), 1, false)) // one restart, before this wait
		sc.start(sc.client.Update, sc.Get(db))
		sc.Play(awaittest.CrashLoop("no database"))
		wait := sc.start(sc.client.Creation, sc.Write(manifest("Deployment", "web", "app:1")))
		sc.until(30 * s)
		wait.waiting()
	})
}

func TestCrashesThatAreSeenLateStillGetTheirTry(t *testing.T) {
	stage(t, func(sc scene) {
		db, dbr := sc.rollOut(manifest("StatefulSet", "db", "db:1"))
		sc.start(sc.client.Creation, db)
		web, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
		wait := sc.start(sc.client.Creation, web)
		sc.Lag("pods", time.Hour) // silent
		for nth := 1; nth <= 3; nth++ {
			sc.until(time.Duration(nth*5) * s)
			r.All(r.Crashed(sc.now(), nth))
		}
		sc.until(18 * s)
		sc.complete(dbr)
		sc.until(30 * s)
		wait.waiting() // all three crashes came before the database was up
	})
}

func TestARunThatIsSeenLateIsNotTheLastTry(t *testing.T) {
	stage(t, func(sc scene) {
		database, db := sc.rollOut(manifest("Job", "db", "db:1"))
		written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
		r.All(r.Crashed(sc.now(), 3))
		neighbour, wait := sc.start(sc.client.Creation, database), sc.start(sc.client.Creation, written)
		sc.until(10 * s)
		r.All(r.Crashed(sc.now(), 4))
		sc.until(30 * s)
		sc.Lag("pods", 3*s)
		r.All(r.Running(sc.now(), 4, false))
		sc.until(31 * s)
		sc.complete(db)
		neighbour.succeeds(31 * s)
		sc.until(32 * s)
		r.All(r.Crashed(sc.now(), 5))
		sc.until(60 * s)
		sc.Lag("pods", 0)
		r.All(r.Running(sc.now(), 5, true))
		r.Finish()
		wait.succeeds(60 * s)
	})
}

func TestCrashesThatAreSeenOnlyAfterTheNeighboursEndGetALastTry(t *testing.T) {
	stage(t, func(sc scene) {
		sc.proveWatches()
		database, db := sc.rollOut(manifest("Job", "db", "db:1"))
		written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
		neighbour, wait := sc.start(sc.client.Creation, database), sc.start(sc.client.Creation, written)
		sc.Lag("pods", 3*s)
		r.All(r.Crashed(sc.now(), 2))
		sc.until(s)
		sc.complete(db)
		neighbour.succeeds(s)
		r.All(r.Crashed(sc.now(), 3)) // that run began before
		sc.until(40 * s)
		wait.waiting()
		r.All(r.Crashed(sc.now(), 4))
		require.ErrorIs(sc.t, wait.failure(), await.ErrFailed)
	})
}
