package kubeconfig

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// Nothing dials these servers.
const danglingContext = `current-context: gone
contexts: [{name: main, context: {cluster: main, namespace: shop}}]
clusters: [{name: main, cluster: {server: "https://127.0.0.1:1"}}]
`

func TestLoad(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("config", []byte(danglingContext), 0o600))
	main := clientcmd.ConfigOverrides{CurrentContext: "main"}
	fallback := &api.Config{
		Clusters: map[string]*api.Cluster{"pod": {Server: "https://127.0.0.1:2"}},
		Contexts: map[string]*api.Context{"main": {Cluster: "pod"}},
	}
	for name, c := range map[string]struct {
		source Source
		want   string
		err    error
	}{
		"a named context":         {Source{Paths: []string{"config"}, Overrides: main}, "https://127.0.0.1:1 shop", nil},
		"contents":                {Source{Contents: danglingContext, Overrides: main}, "https://127.0.0.1:1 shop", nil},
		"a missing optional file": {Source{Paths: []string{"absent", "config"}, Overrides: main}, "https://127.0.0.1:1 shop", nil},
		"a missing required file": {Source{Paths: []string{"absent", "config"}, MustExist: true, Overrides: main}, "", fs.ErrNotExist},
		"no file":                 {Source{Paths: []string{"absent"}}, "", ErrNoCluster},
		"the fallback":            {Source{Paths: []string{"absent"}, IfEmpty: fallback, Overrides: main}, "https://127.0.0.1:2 default", nil},
		"a file and a fallback":   {Source{Paths: []string{"config"}, IfEmpty: fallback, Overrides: main}, "https://127.0.0.1:1 shop", nil},
	} {
		config, namespace, err := c.source.Load()
		require.ErrorIs(t, err, c.err, name)
		if err == nil {
			assert.Equal(t, c.want, config.Host+" "+namespace, name)
		}
	}
}

func TestConnectionNamesOnlyFilesThatTheUserChose(t *testing.T) {
	assert.Equal(t, []string{"config"}, Source{Paths: []string{"config"}}.Connection().Kubeconfigs)
	assert.Empty(t, Source{Paths: []string{"config"}, IsDefault: true}.Connection().Kubeconfigs)
	assert.Equal(t, Unknown, Source{Contents: danglingContext}.Connection())
}
