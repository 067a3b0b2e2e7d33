package await_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
)

func TestAKindThatIsKnownToReportIsAwaited(t *testing.T) {
	declaring := func(field string) func(scene) {
		return func(sc scene) {
			sc.defineWidgets("schema: {openAPIV3Schema: {properties: {status: {properties: {" + field + ": {}}}}}}")
		}
	}
	for evidence, arrange := range map[string]func(scene){
		"a printer column":   func(sc scene) { sc.defineWidgets("additionalPrinterColumns: [{jsonPath: .status.address}]") },
		"conditions":         declaring("conditions"),
		"a phase":            declaring("phase"),
		"observedGeneration": declaring("observedGeneration"),
		"a sibling": func(sc scene) {
			sc.report(sc.Write(widgetNamed("other", set("far", "metadata", "namespace"))), "id: 1")
		},
		"a sibling, under a narrow role": func(sc scene) {
			sc.report(sc.Write(widgetNamed("other")), "id: 1")
			sc.forbid(func(r awaittest.Request) bool { return r.Namespace == "" })
		},
	} {
		t.Run(evidence, func(t *testing.T) {
			stage(t, func(sc scene) {
				arrange(sc)
				written := sc.Write(widgetNamed("one"))
				patient, hasty := sc.start(sc.client.Creation, written), sc.start(sc.client.Creation, written, await.Timeout(time.Minute))
				failure := hasty.endsWith(await.ErrTimeout, time.Minute)
				require.Contains(sc.t, failure.Error(), "is its operator running?")
				require.Contains(sc.t, failure.Try, "kubeawait.io/skip")
				read, err := sc.client.Read(sc.t.Context(), written)
				require.NoError(sc.t, err)
				require.ErrorIs(sc.t, read.Err(), await.ErrNotReady)

				sc.until(5 * time.Minute)
				sc.report(written, isReady)
				require.True(sc.t, patient.succeeds(5*time.Minute).Confirmed)
			})
		})
	}
}

func TestSilenceWithNoEvidencePassesAfter15Seconds(t *testing.T) {
	stage(t, func(sc scene) {
		sc.defineWidgets("additionalPrinterColumns: [{jsonPath: .spec.size}], schema: {openAPIV3Schema: {properties: {status: {properties: {id: {}}}}}}")
		var waits []*pending
		for i := range 30 { // as young as each other
			waits = append(waits, sc.start(sc.client.Creation, sc.Write(widgetNamed(fmt.Sprint("w", i)))))
		}
		for _, wait := range waits {
			require.False(sc.t, wait.succeeds(15*s).Confirmed)
		}
		samples := 0
		for _, r := range sc.Requests() {
			if r.Resource == "widgets" && r.Namespace == "" {
				samples++
			}
		}
		require.Equal(sc.t, 1, samples)
	})
}

func TestSilenceOfOlderObjectsPassesAtOnce(t *testing.T) {
	stage(t, func(sc scene) {
		sc.Write(widgetNamed("older"))
		sc.until(time.Hour)
		result := sc.start(sc.client.Creation, sc.Write(widgetNamed("one"))).succeeds(time.Hour)
		require.False(sc.t, result.Confirmed)

		sc.defineWidgets("additionalPrinterColumns: [{jsonPath: .status.address}]") // a promise outweighs it
		sc.until(2 * time.Hour)
		sc.start(sc.client.Creation, sc.Write(widgetNamed("two"))).ends(await.ErrTimeout, 2*time.Hour+timeout)
	})
}

func TestABusyOperatorShowsThatItsKindReports(t *testing.T) {
	stage(t, func(sc scene) {
		first, last := sc.Write(widgetNamed("first")), sc.Write(widgetNamed("last"))
		early, late := sc.start(sc.client.Creation, first), sc.start(sc.client.Creation, last)
		sc.until(3 * s)
		sc.report(first, isReady)
		early.succeeds(3 * s)
		sc.until(40 * s)
		sc.report(last, "id: 7") // and its Ready condition is yet to come
		sc.until(90 * s)
		sc.report(last, isReady)
		late.succeeds(90 * s)
	})
}

func TestAPartialStatusStartsTheGraceAgain(t *testing.T) {
	stage(t, func(sc scene) {
		sc.defineWidgets("additionalPrinterColumns: [{jsonPath: .status.id}]")
		written := sc.Write(widgetNamed("one"))
		wait := sc.start(sc.client.Creation, written)
		sc.until(40 * s)
		sc.report(written, "id: 7")
		require.False(sc.t, wait.succeeds(55*s).Confirmed)
	})
}

func TestADefaultedStatusIsNoReport(t *testing.T) {
	for _, promised := range []bool{false, true} {
		stage(t, func(sc scene) {
			if promised {
				sc.defineWidgets("additionalPrinterColumns: [{jsonPath: .status.users}]")
			}
			defaulted := func(name string) object {
				return sc.Put(widgetNamed(name, set(fromYAML("users: 0"), "status"), func(u object) { sc.managedBy(u, "spec") }))
			}
			defaulted("other")
			wait := sc.start(sc.client.Creation, defaulted("one"))
			if promised {
				wait.ends(await.ErrTimeout, timeout)
			} else {
				wait.succeeds(15 * s)
			}
		})
	}
}

func TestSilenceOfAnOldResponseProvesNothing(t *testing.T) {
	stage(t, func(sc scene) {
		deleted, silent := sc.Write(widgetNamed("deleted")), sc.Write(plain("example.com/v1", "Gadget", "silent"))
		sc.Remove(deleted)
		sc.until(20 * s)
		sc.start(sc.client.Creation, deleted).ends(await.ErrGone, 20*s)
		require.False(sc.t, sc.start(sc.client.Creation, silent).succeeds(20*s).Confirmed)
	})
}
