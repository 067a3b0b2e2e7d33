package cli

import (
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/internal/kube"
)

func TestAConnectionIsReadInBatchesOnlyAmongManyWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		waits := kube.ManyWaits
		conn := inBatches(near, func() int { return waits })
		defer conn.Close()
		receive := func(after time.Duration) (delay time.Duration) {
			sent := time.Now().Add(after)
			time.AfterFunc(after, func() { _, _ = far.Write([]byte("x")) })
			n, err := conn.Read(make([]byte, 8))
			require.NoError(t, err)
			require.Equal(t, 1, n)
			return time.Since(sent)
		}
		for range 3 {
			require.Zero(t, receive(time.Millisecond))
		}
		waits++
		require.Equal(t, readGap-time.Millisecond, receive(time.Millisecond))
		require.Zero(t, receive(time.Second))
	})
}
