package await_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
)

// oldStatusWaits are the ways to await a change that was made at 1 min.
func oldStatusWaits(sc scene, previous, written object) map[string]*pending {
	own := await.WaitFor("condition=Ready")
	return map[string]*pending{
		"update":                 sc.start(sc.client.Update, written, await.Previous(previous)),
		"update, no Previous":    sc.start(sc.client.Update, written),
		"update, with wait-for":  sc.start(sc.client.Update, written, await.Previous(previous), own),
		"by name":                sc.startFor(written),
		"by name, with wait-for": sc.startFor(written, own),
	}
}

func TestAnOldStatusIsNeverConfirmed(t *testing.T) {
	for _, reacts := range []bool{false, true} {
		stage(t, func(sc scene) {
			created := sc.report(sc.Write(widgetNamed("one")), isReady)
			sc.until(time.Minute)
			previous, written := sc.change(created, "size: 2")
			waits, end := oldStatusWaits(sc, previous, written), 75*s
			strict := sc.start(sc.client.Update, written, await.WaitFor("condition=Ready"), await.OnlyConfirmed())
			sc.start(sc.client.Update, written, await.ReadyWhen("spec.size == 2")).succeeds(62 * s) // this reads no status
			if reacts {
				end = 70 * s
				sc.until(end)
				sc.report(written, "size: 2, "+isReady)
				strict.succeeds(end)
			}
			for name, wait := range waits {
				result := wait.succeeds(end)
				require.Equal(sc.t, reacts, result.Confirmed, name)
				require.Equal(sc.t, reacts, len(result.Warnings) == 0, name)
				require.Empty(sc.t, result.Object.GetManagedFields())
			}

			sc.until(5 * time.Minute) // later, there is nothing left to wait for
			require.Equal(sc.t, reacts, sc.startFor(written).succeeds(5*time.Minute).Confirmed)
			if !reacts {
				strict.ends(await.ErrTimeout, time.Minute+timeout)
			}
		})
	}
}

func TestAWriteThatLeavesTheSpecAloneCostsNothing(t *testing.T) {
	stage(t, func(sc scene) {
		_, changed := sc.change(sc.Write(widgetNamed("one")), "size: 2")
		sc.until(s)
		sc.report(changed, isReady)
		sc.until(time.Minute)
		previous, written := sc.change(changed, "size: 2") // its manager's time moves, as for a new label
		require.True(sc.t, sc.start(sc.client.Update, written, await.Previous(previous)).succeeds(time.Minute).Confirmed)
	})
}

func TestAnOldFailureIsNotThatOfTheChange(t *testing.T) {
	stage(t, func(sc scene) {
		created := sc.report(sc.Write(widgetNamed("one")), "phase: Failed")
		previous, written := sc.change(created, "size: 2") // within the same second
		wait := sc.start(sc.client.Update, written, await.Previous(previous))
		own := sc.start(sc.client.Update, written, await.Previous(previous), await.FailWhen("status.phase == 'Failed'"))
		own.ends(await.ErrFailed, 15*s)
		sc.until(5 * time.Minute)
		require.Contains(sc.t, wait.waiting().Message, "older than its spec")
		sc.report(written, "phase: Running")
		wait.succeeds(5 * time.Minute)
	})
}

func TestAChangeInTheSameSecondAsTheStatusIsNotConfirmed(t *testing.T) {
	for _, reacts := range []bool{false, true} {
		stage(t, func(sc scene) {
			_, written := sc.change(sc.report(sc.Write(widgetNamed("one")), isReady), "size: 2")
			read, err := sc.client.Read(sc.t.Context(), written)
			require.NoError(sc.t, err)
			require.NoError(sc.t, read.Err(), "a read cannot wait to find out")
			require.False(sc.t, read.Confirmed)

			waits, end := []*pending{sc.startFor(written), sc.startFor(written, await.WaitFor("condition=Ready"))}, 15*s
			if reacts {
				end = 10 * s
				sc.until(end)
				sc.report(written, "size: 2, "+isReady)
			}
			for _, wait := range waits {
				require.Equal(sc.t, reacts, wait.succeeds(end).Confirmed)
			}
		})
	}
}

func TestAFailureInTheSameSecondAsAChangeGetsTimeToClear(t *testing.T) {
	stage(t, func(sc scene) {
		_, written := sc.change(sc.report(sc.Write(widgetNamed("one")), `conditions: [{type: Stalled, status: "True"}]`), "size: 2")
		sc.startFor(written).ends(await.ErrFailed, 15*s)
	})
}

func TestAQuickAnswerToOurOwnWriteIsConfirmed(t *testing.T) {
	stage(t, func(sc scene) {
		previous, written := sc.change(sc.report(sc.Write(widgetNamed("one")), isReady), "size: 2")
		sc.report(written, "size: 2, "+isReady)
		require.True(sc.t, sc.start(sc.client.Update, written, await.Previous(previous)).succeeds(2*s).Confirmed)
	})
}

func TestAnUndatedChangeIsNotConfirmed(t *testing.T) {
	stage(t, func(sc scene) {
		scaled := sc.Edit(sc.report(sc.Write(widgetNamed("one")), isReady), func(u object) {
			withSpec("size: 2")(u)
			entries, _, _ := unstructured.NestedSlice(u.Object, "metadata", "managedFields")
			set(append(entries, fromYAML(`subresource: scale, fieldsV1: {"f:spec": {"f:size": {}}}`)), "metadata", "managedFields")(u)
		})
		require.False(sc.t, sc.startFor(scaled).succeeds(0).Confirmed)
	})
}

func TestABuiltInKindMayLeaveItsStatusAsItIs(t *testing.T) {
	stage(t, func(sc scene) {
		ingress := sc.report(sc.Write(plain("networking.k8s.io/v1", "Ingress", "web")), isReady)
		sc.until(time.Minute)
		_, written := sc.change(ingress, "ingressClassName: other")
		require.True(sc.t, sc.startFor(written, await.WaitFor("condition=Ready")).succeeds(time.Minute).Confirmed)
	})
}

func TestAnOldFailureIsReadAgainBeforeItCounts(t *testing.T) {
	stage(t, func(sc scene) {
		sc.proveWatches()
		previous, written := sc.change(sc.report(sc.Write(widgetNamed("one")), `conditions: [{type: Stalled, status: "True"}]`), "size: 2")
		wait := sc.start(sc.client.Update, written, await.Previous(previous))
		sc.until(3 * s)
		sc.Lag("widgets", time.Hour)
		sc.report(written, isReady)
		wait.succeeds(15 * s)
	})
}
