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

	"github.com/kubeawait/kubeawait/apply/internal/release/inventory"
	"github.com/kubeawait/kubeawait/await"
)

func TestAWaitForAReleaseLetsTheApplyEndItsWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		stored := object(t, "apiVersion: v1, kind: ConfigMap, metadata: {name: kubeawait-release-shop}")
		entry := inventory.Entry{Ref: await.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "default", Name: "site"}, Until: began.Add(time.Minute).Unix()}
		require.NoError(t, (&inventory.Inventory{Entries: []inventory.Entry{entry}}).Store(stored))
		client := (&server{extra: func(request *http.Request) any {
			if path.Base(request.URL.Path) == stored.GetName() {
				return stored
			}
			return nil
		}}).client(t)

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
