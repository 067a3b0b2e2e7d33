package await_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

// throng starts so many waits that the Client economizes, and its stores pack their objects.
func (sc scene) throng() *await.Client {
	client := sc.Client(await.WithoutPatience())
	for i := range 210 {
		written, _ := sc.rollOut(manifest("Deployment", fmt.Sprint("other-", i), "app:1"))
		sc.launch(client.Creation, written)
	}
	sc.Idle()
	return client
}

func TestAmongManyWaits(t *testing.T) {
	stage(t, func(sc scene) {
		sc.client = sc.throng()
		good, healthy := sc.rollOut(manifest("Deployment", "good", "app:1"))
		bad, broken := sc.rollOut(manifest("Deployment", "bad", "app:1"))
		succeeding, failing := sc.start(sc.client.Creation, good), sc.start(sc.client.Creation, bad)
		sc.until(2 * s)
		healthy.All(healthy.Done(sc.now()))
		broken.All(broken.Waiting("InvalidImageName", "malformed"))
		sc.until(3 * s)
		healthy.Finish()
		require.Equal(sc.t, "good", succeeding.succeeds(3*s).Object.GetName(), "a success is not put off")
		require.ErrorContains(sc.t, failing.endsWith(await.ErrFailed, 5*s), "malformed image name", "a pod's trouble is, by 3 s")

		panics := awaiters.Awaiter{Creation: func(awaiters.Snapshot) awaiters.Verdict { panic("in a host's rule") }}
		require.PanicsWithValue(sc.t, "in a host's rule", func() { _, _ = sc.client.Creation(sc.t.Context(), bad, await.UseAwaiter(panics)) })
	})
}
