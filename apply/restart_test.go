package apply_test

import (
	"io"
	"net"
	"net/http"
	"path"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/fakehttp"
)

// restarting plays a restart to the chosen requests. From the first on it refuses connections, and then it answers Forbidden.
func restarting(next http.RoundTripper, down, forbidding time.Duration, chosen func(*http.Request) bool) http.RoundTripper {
	began := sync.OnceValue(time.Now)
	return fakehttp.Transport(func(request *http.Request) (*http.Response, error) {
		switch {
		case !chosen(request) || time.Since(began()) >= down+forbidding:
			return next.RoundTrip(request)
		case time.Since(began()) < down:
			return nil, &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}
		}
		const status = `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 403, "reason": "Forbidden", "message": "cannot use resource \"any\""}`
		header := http.Header{"Content-Type": {"application/json"}}
		return &http.Response{StatusCode: http.StatusForbidden, Header: header, Body: io.NopCloser(strings.NewReader(status))}, nil
	})
}

func TestAPruneDoesNotTakeARestartForRBAC(t *testing.T) {
	for _, down := range []time.Duration{time.Second, time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			o := newOverlap(t)
			_, err := o.client(o.cluster).Apply(t.Context(), configMaps("needed", "unused", "config"), ofShop)
			require.NoError(t, err)
			user := await.Ref{APIVersion: "batch/v1", Kind: "CronJob", Namespace: "shop", Name: "report"}.Object()
			volumes := []any{map[string]any{"name": "v", "configMap": map[string]any{"name": "needed"}}}
			pod := map[string]any{"containers": []any{map[string]any{"name": "app"}}, "volumes": volumes}
			require.NoError(t, unstructured.SetNestedMap(user.Object, pod, "spec", "jobTemplate", "spec", "template", "spec"))
			_, err = o.client(o.cluster).Apply(t.Context(), []*unstructured.Unstructured{user}, apply.Options{})
			require.NoError(t, err)

			cluster := restarting(o.cluster, down, 6*time.Second, func(r *http.Request) bool { return path.Base(r.URL.Path) == "cronjobs" })
			_, err = o.client(cluster).Apply(t.Context(), configMaps("config"), ofShop)
			require.NoError(t, err)
			require.True(t, o.exists["needed"])
			require.False(t, o.exists["unused"])
		})
	}
}

func TestAWriteOutlastsARestart(t *testing.T) {
	for forbidding, want := range map[time.Duration]error{6 * time.Second: nil, time.Hour: await.ErrUnobservable} {
		synctest.Test(t, func(t *testing.T) {
			o, began := newOverlap(t), time.Now()
			cluster := restarting(o.cluster, time.Second, forbidding, func(r *http.Request) bool {
				return r.Method == http.MethodPatch && path.Base(r.URL.Path) == "config" && !r.URL.Query().Has("dryRun")
			})
			_, err := o.client(cluster).Apply(t.Context(), configMaps("config"), ofShop)
			require.ErrorIs(t, err, want)
			require.Less(t, time.Since(began), 20*time.Second)
		})
	}
}
