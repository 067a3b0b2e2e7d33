package neighbours

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestNamespacesAreForgotten(t *testing.T) {
	var r Registry
	now := time.Unix(1, 0)
	for i := range 1000 {
		now = now.Add(time.Minute)
		m := r.Join(fmt.Sprint("preview-", i), now, true)
		m.Decide(Look{Progressed: now, Now: now})
		require.Len(t, r.starting, 1)
		m.Succeed(now)
	}
	require.Empty(t, r.starting)
	require.Contains(t, r.lastEnded, "preview-990")
	require.LessOrEqual(t, len(r.lastEnded), 20)
}
