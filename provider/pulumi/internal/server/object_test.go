package server

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil/rpcerror"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/kubeawait/kubeawait/internal/annotations"
)

const settingsID = "apiVersion=v1,kind=ConfigMap,namespace=shop,name=settings"

func settings(colour string) string {
	return `"manifest": {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"colour": "` + colour + `"}}`
}

// serving returns a provider whose cluster holds the ConfigMaps settings and released, the Secret login and
// the Widget gear in any version, and lets patch answer writes.
func serving(t *testing.T, patch http.HandlerFunc) rpc.ResourceProviderServer {
	var refusedOnce atomic.Bool
	cluster := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		version, path, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/apis/example.com/"), "/")
		switch {
		case version != "" && path == "":
			fmt.Fprintf(w, `{"kind": "APIResourceList", "groupVersion": "example.com/%s",
				"resources": [{"name": "widgets", "kind": "Widget"}]}`, version)
		case path == "widgets/gear":
			fmt.Fprintf(w, `{"apiVersion": "example.com/%s", "kind": "Widget", "metadata": {"name": "gear",
				"uid": "4", "resourceVersion": "1", "annotations": {"`+annotations.PulumiClaim+`": "ours"}}}`, version)
		case r.URL.Path == "/api/v1":
			fmt.Fprint(w, `{"kind": "APIResourceList", "groupVersion": "v1", "resources": [{"name": "configmaps", "kind": "ConfigMap", "namespaced": true},
				{"name": "secrets", "kind": "Secret", "namespaced": true}]}`)
		case strings.HasSuffix(r.URL.Path, "/secrets/login"):
			fmt.Fprint(w, `{"apiVersion": "v1", "kind": "Secret", "data": {"password": "aHVudGVyMg=="}, "metadata": {"namespace": "shop", "name": "login",
				"uid": "2", "resourceVersion": "1", "annotations": {"kapp.k14s.io/original": "aHVudGVyMg==", "kubectl.kubernetes.io/last-applied-configuration": "aHVudGVyMg=="}}}`)
		case strings.HasSuffix(r.URL.Path, "/configmaps/released"):
			fmt.Fprint(w, `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "shop", "name": "released", "uid": "3", "resourceVersion": "1",
				"annotations": {"`+annotations.PulumiClaim+`": "ours", "kubeawait.io/release": "shop/web", "kubeawait.io/timout": "5m"},
				"managedFields": [{"manager": "ci", "operation": "Apply", "fieldsV1": {"f:metadata": {"f:annotations": {"f:kubeawait.io/release": {}}}}}]}}`)
		case strings.HasSuffix(r.URL.Path, "/configmaps/absent") && !refusedOnce.Swap(true):
			w.WriteHeader(http.StatusForbidden)
		case strings.HasSuffix(r.URL.Path, "/configmaps/absent"):
			w.WriteHeader(http.StatusNotFound)
			fmt.Fprint(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "reason": "NotFound", "code": 404,
				"details": {"kind": "configmaps", "name": "absent"}}`)
		case r.Method == http.MethodPatch:
			_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice a hang-up
			patch(w, r)
		default:
			fmt.Fprint(w, `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "shop", "name": "settings",
				"uid": "1", "resourceVersion": "1", "annotations": {"`+annotations.PulumiClaim+`": "ours"}}}`)
		}
	}))
	t.Cleanup(cluster.Close)
	args := properties(t, `{}`)
	args.Fields["kubeconfig"] = structpb.NewStringValue(`{"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c"}}],
		"clusters": [{"name": "c", "cluster": {"server": "` + cluster.URL + `"}}]}`)
	provider := New(quietHost{}, "0.2.0")
	_, err := provider.Configure(t.Context(), &rpc.ConfigureRequest{Args: args})
	require.NoError(t, err)
	return provider
}

func TestUpdateCancelledInMidWriteIsWrittenAgainEvenIfReverted(t *testing.T) {
	sent := make(chan struct{})
	provider := serving(t, func(_ http.ResponseWriter, r *http.Request) {
		close(sent)
		<-r.Context().Done()
	})
	go func() {
		<-sent
		_, _ = provider.Cancel(t.Context(), nil)
	}()
	red, blue := properties(t, "{"+settings("red")+"}"), properties(t, "{"+settings("blue")+"}")
	_, err := provider.Update(t.Context(), &rpc.UpdateRequest{Urn: objectURN, Id: settingsID, Olds: red, News: blue})
	require.Error(t, err)
	details := rpcerror.Convert(err).Details()
	require.Len(t, details, 1, "a plain error: %v", err)

	stored := details[0].(*rpc.ErrorResourceInitFailed).GetProperties()
	for _, news := range []*structpb.Struct{red, blue} {
		diff, err := provider.Diff(t.Context(), &rpc.DiffRequest{Urn: objectURN, Id: settingsID, Olds: stored, News: news})
		require.NoError(t, err)
		assert.Equal(t, rpc.DiffResponse_DIFF_SOME, diff.GetChanges())
	}
}

func TestRefreshWorksWithoutTheRightToPatch(t *testing.T) {
	provider := serving(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "reason": "Forbidden", "code": 403}`)
	})
	read, err := provider.Read(t.Context(), &rpc.ReadRequest{Urn: objectURN, Id: settingsID, Properties: properties(t, `{"__claim": "ours", `+settings("red")+"}")})
	require.NoError(t, err)
	assert.Equal(t, settingsID, read.GetId())
	assert.Equal(t, properties(t, "{"+settings("red")+"}").AsMap(), read.GetInputs().AsMap())
}

func TestRefreshReadsTheAPIVersionLastWritten(t *testing.T) {
	read, err := serving(t, nil).Read(t.Context(), &rpc.ReadRequest{Urn: objectURN, Id: "apiVersion=example.com/v1,kind=Widget,name=gear",
		Properties: properties(t, `{"__claim": "ours", "skip": true,
			"manifest": {"apiVersion": "example.com/v2", "kind": "Widget", "metadata": {"name": "gear"}}}`)})
	require.NoError(t, err)
	assert.Equal(t, "apiVersion=example.com/v2,kind=Widget,name=gear", read.GetId())
	assert.Equal(t, "example.com/v2", read.GetProperties().GetFields()[keyObject].GetStructValue().AsMap()["apiVersion"])
}

func TestImportLeavesOutOtherToolsCopiesOfASecret(t *testing.T) {
	read, err := serving(t, nil).Read(t.Context(), &rpc.ReadRequest{Urn: objectURN, Id: "apiVersion=v1,kind=Secret,namespace=shop,name=login"})
	require.NoError(t, err)
	metadata := read.GetInputs().GetFields()["manifest"].GetStructValue().AsMap()["metadata"]
	assert.Equal(t, map[string]any{"namespace": "shop", "name": "login"}, metadata)
	assert.NotContains(t, read.GetInputs().String(), "aHVudGVyMg", "the generated code would spell out the value")
}

func TestCreateRefusesAnObjectWithoutAHolder(t *testing.T) {
	provider := serving(t, nil)
	_, err := provider.Create(t.Context(), &rpc.CreateRequest{Urn: objectURN,
		Properties: properties(t, `{"manifest": {"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": "shop", "name": "login"}}}`)})
	assert.ErrorContains(t, err, "use the option aliases); to manage it here, run: pulumi import")
}

const (
	releasedID = "apiVersion=v1,kind=ConfigMap,namespace=shop,name=released"
	released   = `"manifest": {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "shop", "name": "released"}}`
)

func TestObjectOfAReleaseIsNeitherAdoptedNorDeleted(t *testing.T) {
	provider := serving(t, nil)
	_, err := provider.Create(t.Context(), &rpc.CreateRequest{Urn: objectURN, Properties: properties(t, "{"+released+"}")})
	require.ErrorContains(t, err, "it belongs to the release shop/web; to manage it here, run: pulumi import")

	_, err = provider.Update(t.Context(), &rpc.UpdateRequest{Urn: objectURN, Id: releasedID,
		Olds: properties(t, `{"__claim": "ours", `+released+"}"), News: properties(t, "{"+released+"}")})
	require.ErrorContains(t, err, "belongs to the release shop/web now")

	// This cluster never deletes, so the call only ends well if it does not ask.
	_, err = provider.Delete(t.Context(), &rpc.DeleteRequest{Urn: objectURN, Id: releasedID, Timeout: 30, Properties: properties(t, `{"__claim": "ours", `+released+"}")})
	assert.NoError(t, err)
}

func TestMistypedAnnotationInTheClusterFailsNoRead(t *testing.T) {
	for name, request := range map[string]*rpc.ReadRequest{
		"the refresh of an Object": {Urn: objectURN, Properties: properties(t, `{"__claim": "ours", `+released+"}")},
		"the import of an Object":  {Urn: objectURN},
		"the refresh of a Wait":    {Urn: waitURN, Properties: properties(t, `{"apiVersion": "v1", "kind": "ConfigMap", "name": "released"}`)},
		"the import of a Wait":     {Urn: waitURN},
	} {
		t.Run(name, func(t *testing.T) {
			request.Id = releasedID
			read, err := serving(t, nil).Read(t.Context(), request)
			require.NoError(t, err)
			assert.Equal(t, releasedID, read.GetId())
			assert.NotContains(t, read.GetInputs().String(), "timout")
		})
	}
}
