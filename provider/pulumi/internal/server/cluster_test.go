package server

import (
	"strings"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
)

func TestWhichClustersMayDiffer(t *testing.T) {
	id := func(server, ca string) clusterID {
		return clusterIDOf(&rest.Config{Host: server, TLSClientConfig: rest.TLSClientConfig{CAData: []byte(ca)}})
	}
	for name, c := range map[string]struct {
		a, b clusterID
		want bool
	}{
		"another spelling":           {id("https://a.example", ""), id("https://A.example:443", ""), false},
		"another address":            {id("https://a.example", ""), id("https://b.example", "ca"), true},
		"a tunnel's new port":        {id("https://localhost:1", "ca"), id("https://localhost:2", "ca"), false},
		"a new cluster in its place": {id("https://localhost:1", "ca"), id("https://localhost:1", "new"), true},
		"another path of a proxy":    {id("https://a.example/one", "ca"), id("https://a.example/two", "ca"), true},
		"clusters that share a CA":   {id("https://a.example", "ca"), id("https://b.example", "ca"), true},
		"a state of 0.1.0":           {clusterID{}, id("https://a.example", "ca"), false},
	} {
		assert.Equal(t, c.want, decodeClusterID(c.a.value()).mayDiffer(c.b), name)
	}
}

func TestResourceOfAnotherClusterIsNeitherUnchangedNorDeleted(t *testing.T) {
	provider, news := serving(t, nil), properties(t, "{"+settings("red")+"}")
	stored := `{"__claim": "ours", "__cluster": {"server": "old.example:443"}, ` + settings("red") + "}"
	diff, err := provider.Diff(t.Context(), &rpc.DiffRequest{Urn: objectURN, Id: settingsID, Olds: properties(t, stored), News: news})
	require.NoError(t, err, "the object is there, so only the address is new")
	assert.Equal(t, rpc.DiffResponse_DIFF_NONE, diff.GetChanges())

	elsewhere := properties(t, strings.Replace(stored, "ours", "elsewhere", 1))
	_, err = provider.Diff(t.Context(), &rpc.DiffRequest{Urn: objectURN, Id: settingsID, Olds: elsewhere, News: news})
	require.ErrorContains(t, err, "created in the cluster at old.example:443")
	_, err = provider.Delete(t.Context(), &rpc.DeleteRequest{Urn: objectURN, Id: settingsID, Properties: elsewhere})
	require.ErrorContains(t, err, "pulumi refresh")
}

func TestADeletionDoesNotGoOnIfItCannotTellWhichClusterThisIs(t *testing.T) {
	stored := properties(t, `{"__claim": "ours", "__cluster": {"server": "old.example:443"},
		"manifest": {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "shop", "name": "absent"}}}`)
	provider, request := serving(t, nil), &rpc.DeleteRequest{Urn: objectURN, Id: strings.Replace(settingsID, "settings", "absent", 1), Properties: stored}
	for _, want := range []string{"is out of reach", "created in the cluster at old.example:443"} {
		_, err := provider.Delete(t.Context(), request)
		require.ErrorContains(t, err, want)
	}
}
