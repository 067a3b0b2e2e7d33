package apply

import (
	"context"
	"net/http"
	"path"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/await"
)

func TestAWaitForAReleaseLetsTheApplyEndItsWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		stored := object(t, "apiVersion: v1, kind: ConfigMap, metadata: {name: kubeawait-release-shop}")
		entry := inventory.Entry{Ref: await.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "default", Name: "site"}, Until: began.Add(time.Minute - time.Hour).Unix()}
		require.NoError(t, (&inventory.Inventory{Entries: []inventory.Entry{entry}}).Store(stored))
		server := serverWith(stored)
		server.behind = time.Hour // only its clock counts
		client := server.client(t)

		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		report, err := client.Wait(ctx, nil, Options{Release: "shop"})
		require.ErrorIs(t, err, await.ErrTimeout)
		assert.ErrorContains(t, err, "had not ended its writes")
		assert.Empty(t, report.Items)

		_, err = client.Wait(t.Context(), nil, Options{Release: "shop"})
		assert.ErrorIs(t, err, await.ErrGone, "the apply was killed before it wrote the object")
		assert.InDelta(t, 61, time.Since(began).Seconds(), 2)
	})
}

func TestAJobThatItsTTLRemovedDoesNotMeetADemandForProof(t *testing.T) {
	stored := object(t, "apiVersion: v1, kind: ConfigMap, metadata: {name: kubeawait-release-shop}")
	entry := inventory.Entry{Ref: await.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "default", Name: "site"}, Expires: true}
	require.NoError(t, (&inventory.Inventory{Entries: []inventory.Entry{entry}}).Store(stored))
	for setting, want := range map[[2]string]error{
		{"unconfirmed", "pass"}: nil, {"unconfirmed", "wait"}: await.ErrGone, {"wait-for", "condition=Complete"}: await.ErrGone,
	} {
		synctest.Test(t, func(t *testing.T) {
			_, err := serverWith(stored).client(t).Wait(t.Context(), nil, Options{Release: "shop", Await: []await.Option{await.Set(setting[0], setting[1])}})
			assert.ErrorIs(t, err, want, setting)
		})
	}
}

func TestAJobThatItsTTLRemovedGoesByItsLastEvent(t *testing.T) {
	stored := object(t, "apiVersion: v1, kind: ConfigMap, metadata: {name: kubeawait-release-shop}")
	entry := inventory.Entry{Ref: await.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "default", Name: "site"}, Expires: true}
	require.NoError(t, (&inventory.Inventory{Entries: []inventory.Entry{entry}}).Store(stored))
	for reasons, want := range map[[2]string]error{
		{"BackoffLimitExceeded", "Completed"}:    await.ErrFailed,
		{"Completed", "DeadlineExceeded"}:        nil,
		{"SuccessfulDelete", "DeadlineExceeded"}: await.ErrFailed,
	} {
		synctest.Test(t, func(t *testing.T) {
			events := object(t, `apiVersion: v1, kind: EventList, items: [
				{metadata: {name: newer}, lastTimestamp: "2030-01-01T00:10:00Z", reason: `+reasons[0]+`},
				{metadata: {name: older}, lastTimestamp: "2030-01-01T00:00:00Z", reason: `+reasons[1]+`}]`)
			_, err := serverWith(stored, events.Object).client(t).Wait(t.Context(), nil, Options{Release: "shop"})
			assert.ErrorIs(t, err, want, reasons)
		})
	}
}

func serverWith(stored *unstructured.Unstructured, events ...map[string]any) *server {
	return &server{extra: func(request *http.Request) any {
		if path.Base(request.URL.Path) == stored.GetName() {
			return stored
		}
		if path.Base(request.URL.Path) == "events" && len(events) > 0 {
			return events[0]
		}
		return nil
	}}
}
