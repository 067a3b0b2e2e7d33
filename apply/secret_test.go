package apply

import (
	"crypto/sha512"
	"fmt"
	"runtime"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestSecretsArePreparedOncePerRun(t *testing.T) {
	allocated := func(count int) (bytes uint64) {
		synctest.Test(t, func(t *testing.T) {
			manifests := make([]*unstructured.Unstructured, count)
			for i := range manifests {
				var key []byte
				for line := range 20 {
					key = fmt.Appendf(key, "%x\n", sha512.Sum512_256(fmt.Append(nil, i, line)))
				}
				manifests[i] = object(t, fmt.Sprintf(`apiVersion: v1, kind: Secret, metadata: {name: tls%d}, stringData: {key: %q}`, i, key))
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := (&server{}).client(t).Apply(t.Context(), manifests, Options{})
			require.NoError(t, err)
			runtime.ReadMemStats(&after)
			bytes = after.TotalAlloc - before.TotalAlloc
		})
		return bytes
	}
	require.Less(t, allocated(200), 2*8*allocated(25), "eight times the Secrets take about eight times the memory")
}
