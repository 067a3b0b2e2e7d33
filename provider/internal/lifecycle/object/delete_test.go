package object

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/fakehttp"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// withLeftPod is an API server on which the Cache "c" is gone, and its pod is not.
func withLeftPod(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	w.Header().Set("Content-Type", "application/json")
	switch {
	case r.URL.Path == "/apis/example.com/v1":
		fmt.Fprint(w, `{"kind": "APIResourceList", "resources": [{"name": "caches", "kind": "Cache", "namespaced": true}]}`)
	case path.Base(r.URL.Path) == "pods" && !r.URL.Query().Has("watch"):
		fmt.Fprint(w, `{"apiVersion": "v1", "kind": "PodList", "items": [{"metadata": {"namespace": "shop", "name": "left", "uid": "2",
			"ownerReferences": [{"apiVersion": "example.com/v1", "kind": "Cache", "name": "c", "uid": "1"}]}}]}`)
	default:
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprint(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 404, "reason": "NotFound"}`)
	}
	return w.Result(), nil
}

func TestARepeatedDeleteAwaitsACustomResourcesDependents(t *testing.T) {
	for name, want := range map[string]error{"c": await.ErrTimeout, "other": nil} {
		synctest.Test(t, func(t *testing.T) {
			client, err := apply.New(&rest.Config{Host: "http://127.0.0.1:1", Transport: fakehttp.Transport(withLeftPod)})
			require.NoError(t, err)
			ref := await.Ref{APIVersion: "example.com/v1", Kind: "Cache", Namespace: "shop", Name: name}
			op := lifecycle.Operation{Client: &lifecycle.Client{Cluster: client}, Timeout: time.Minute}
			_, err = Delete(t.Context(), op, Resource{Manifest: ref.Object(), Ref: ref, UID: "1"}, nil)
			require.ErrorIs(t, err, want)
			if want != nil {
				assert.ErrorContains(t, err, "Pod left")
			}
		})
	}
}
