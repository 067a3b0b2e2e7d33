package server

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/kubeconfig"
)

// twoContexts is a kubeconfig with the contexts main, at the port, and other, at port 9. Nothing dials them.
func twoContexts(port int) string {
	return fmt.Sprintf(`current-context: main
contexts: [{name: main, context: {cluster: main, namespace: shop}}, {name: other, context: {cluster: other}}]
clusters: [{name: main, cluster: {server: "https://127.0.0.1:%d"}}, {name: other, cluster: {server: "https://127.0.0.1:9"}}]
`, port)
}

func TestOnlyTheFirstNamedSourceCounts(t *testing.T) {
	home := t.TempDir()
	file := func(name, contents string) string {
		path := filepath.Join(home, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(contents), 0o600))
		return path
	}
	file(".kube/config", twoContexts(3))
	named, env, empty := file("named", twoContexts(1)), file("env", twoContexts(2)), file("empty", "")
	inPod := func() (*rest.Config, string, error) { return &rest.Config{Host: "https://127.0.0.1:4"}, "own", nil }
	noPod := func() (*rest.Config, string, error) { return nil, "", rest.ErrNotInCluster }
	everything := surroundings{env, home, inPod}
	type settings = map[string]any

	for name, c := range map[string]struct {
		surroundings surroundings
		settings     settings
		want         string
	}{
		"path":                  {everything, settings{"kubeconfig": named}, "https://127.0.0.1:1 shop"},
		"path in the home":      {everything, settings{"kubeconfig": "~/named"}, "https://127.0.0.1:1 shop"},
		"contents":              {everything, settings{"kubeconfig": twoContexts(5)}, "https://127.0.0.1:5 shop"},
		"context":               {everything, settings{"context": "other"}, "https://127.0.0.1:9 default"},
		"KUBECONFIG":            {everything, nil, "https://127.0.0.1:2 shop"},
		"home":                  {surroundings{"", home, inPod}, nil, "https://127.0.0.1:3 shop"},
		"in-cluster":            {surroundings{"", t.TempDir(), inPod}, nil, "https://127.0.0.1:4 own"},
		"nothing":               {surroundings{"", t.TempDir(), noPod}, nil, "there is no kubeconfig"},
		"empty setting":         {everything, settings{"kubeconfig": " "}, "kubeconfig is empty or not known"},
		"empty context":         {everything, settings{"context": ""}, "context is empty or not known"},
		"unknown setting":       {everything, settings{"kubeconfig": resource.Computed{}}, "kubeconfig is empty or not known"},
		"empty file":            {everything, settings{"kubeconfig": empty}, "missing or empty"},
		"missing file":          {everything, settings{"kubeconfig": named + "-not"}, "named-not"},
		"missing context":       {everything, settings{"context": "prod"}, "prod"},
		"context in a pod":      {surroundings{"", t.TempDir(), inPod}, settings{"context": "prod"}, `no kubeconfig to find context "prod"`},
		"missing KUBECONFIG":    {surroundings{env + "-not", home, inPod}, nil, "env-not: it is missing or empty"},
		"broken contents":       {everything, settings{"kubeconfig": "users: swordfish\nclusters: ["}, "do not parse"},
		"contents, but encoded": {everything, settings{"kubeconfig": strings.Repeat("swordfish", 100)}, "neither a file's path nor YAML"},
	} {
		t.Run(name, func(t *testing.T) {
			config, namespace, err := c.surroundings.load(resource.NewPropertyMapFromMap(c.settings))
			if !strings.HasPrefix(c.want, "https://") {
				require.ErrorContains(t, err, c.want)
				assert.NotContains(t, err.Error(), "swordfish")
				return
			}
			require.NoError(t, err)
			assert.Equal(t, c.want, config.Host+" "+namespace)
		})
	}
}

func TestOnlyAnotherServerReplacesTheProvider(t *testing.T) {
	for _, c := range []struct {
		before, after string
		replaced      bool
	}{
		{"https://api.example", "https://api.example:443", false},
		{"https://api.example", "https://api.example/", false},
		{"https://api.example", "HTTPS://API.Example.", false},
		{"https://api.example", "api.example", false},
		{"https://api.example:6443", "api.example:6443", false},
		{"http://api.example:80", "api.example", false},
		{"https://api.example/clusters/a", "https://api.example:443/clusters/a/", false},
		{"https://[2001:db8::1]:6443", "https://[2001:DB8:0::1]:6443", false},
		{"https://127.0.0.1:6443", "https://localhost:6443", false},
		{"https://api.example", "https://api.example:6443", true},
		{"https://api.example", "https://other.example", true},
		{"https://api.example/clusters/a", "https://api.example/clusters/b", true},
	} {
		config := func(server string) *structpb.Struct { // nothing dials it
			contents := strings.Replace(twoContexts(1), "https://127.0.0.1:1", server, 1)
			return &structpb.Struct{Fields: map[string]*structpb.Value{"kubeconfig": structpb.NewStringValue(contents)}}
		}
		diff, err := New(quietHost{}, "0.2.0").DiffConfig(t.Context(), &rpc.DiffRequest{Olds: config(c.before), News: config(c.after)})
		require.NoError(t, err)
		assert.Equal(t, c.replaced, len(diff.GetReplaces()) > 0, "%s and %s", c.before, c.after)
	}
}

func TestSuggestedCommandsGetTheGivenConnection(t *testing.T) {
	home := t.TempDir()
	for name, c := range map[string]struct {
		settings map[string]any
		want     await.Connection
	}{
		"nothing":  {nil, await.Connection{Kubeconfigs: []string{filepath.Join(home, "env")}}},
		"a path":   {map[string]any{"kubeconfig": "~/a", "context": "b"}, await.Connection{Kubeconfigs: []string{filepath.Join(home, "a")}, Context: "b"}},
		"contents": {map[string]any{"kubeconfig": twoContexts(5)}, await.Connection{Context: "main", Server: "https://127.0.0.1:5"}},
		"unknown":  {map[string]any{"kubeconfig": resource.Computed{}}, await.Connection(kubeconfig.Unknown)},
	} {
		assert.Equal(t, c.want, surroundings{home: home, kubeconfigEnv: filepath.Join(home, "env")}.given(resource.NewPropertyMapFromMap(c.settings)), name)
	}
}
