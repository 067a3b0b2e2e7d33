package lifecycle

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/await"
)

func TestTheWaitForAHandoverEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c Client
		first, err := c.Lock(t.Context(), "uid", "ConfigMap shop/app")
		require.NoError(t, err)
		first.Adopted = true

		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err = c.Lock(ctx, "uid", "ConfigMap shop/app")
		require.ErrorIs(t, err, await.ErrTimeout)
		require.ErrorContains(t, err, "ConfigMap shop/app")

		ctx, cancel = context.WithCancel(t.Context())
		cancel()
		_, err = c.Lock(ctx, "uid", "ConfigMap shop/app")
		require.ErrorIs(t, err, context.Canceled)

		first.Unlock()
		next, err := c.Lock(t.Context(), "uid", "ConfigMap shop/app")
		require.NoError(t, err)
		assert.True(t, next.Adopted)
	})
}
