package provider

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/kubeconfig"
)

const twoClusters = `
apiVersion: v1
kind: Config
current-context: one
clusters:
- {name: one, cluster: {server: "https://127.0.0.1:1"}}
- {name: two, cluster: {server: "https://127.0.0.1:2"}}
users:
- {name: user, user: {token: from-file}}
contexts:
- {name: one, context: {cluster: one, user: user}}
- {name: two, context: {cluster: two, user: user}}
`

// configOf turns JSON into attributes, with the constant unknown for an unknown value.
func configOf(values map[string]any) attributes {
	config, _ := tftypes.Transform(fromJSON(values), func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if toJSON(v) == unknown {
			return tftypes.NewValue(tftypes.String, tftypes.UnknownValue), nil
		}
		return v, nil
	})
	return attributesOf(config)
}

// No case opens a connection: restConfig only reads files.
func TestConnection(t *testing.T) {
	home := t.TempDir()
	file, empty := filepath.Join(home, ".kube", "config"), filepath.Join(home, "empty")
	require.NoError(t, os.Mkdir(filepath.Dir(file), 0o700))
	require.NoError(t, os.WriteFile(file, []byte(twoClusters), 0o600))
	require.NoError(t, os.WriteFile(empty, nil, 0o600))
	t.Setenv("HOME", home)
	t.Setenv("KUBECONFIG", file)
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	t.Setenv("KUBERNETES_SERVICE_PORT", "")

	type values = map[string]any
	fallback := map[string]string{"KUBE_CONFIG_PATH": file}
	for name, c := range map[string]struct {
		config           values
		env              map[string]string
		noPod            bool
		host, token, err string
	}{
		"never the user's context": {noPod: true, err: "set config_path or host"},
		"in a pod":                 {host: "https://127.0.0.1:4"},
		"variable":                 {env: fallback, host: "https://127.0.0.1:1", token: "from-file"},
		"path under home":          {config: values{"config_path": "~/.kube/config"}, host: "https://127.0.0.1:1", token: "from-file"},
		"paths":                    {config: values{"config_paths": []any{empty, file}}, host: "https://127.0.0.1:1", token: "from-file"},
		"context":                  {config: values{"config_context": "two"}, env: fallback, host: "https://127.0.0.1:2", token: "from-file"},
		"cluster":                  {config: values{"config_context_cluster": "two"}, env: fallback, host: "https://127.0.0.1:2", token: "from-file"},
		"token over the file's":    {config: values{"token": "mine"}, env: fallback, host: "https://127.0.0.1:1", token: "mine"},
		"host takes no file's key": {config: values{"host": "127.0.0.1:3"}, env: fallback, host: "https://127.0.0.1:3"},
		"host with a variable":     {config: values{"host": "https://127.0.0.1:3"}, env: map[string]string{"KUBE_TOKEN": "t"}, host: "https://127.0.0.1:3", token: "t"},
		"path over KUBE_HOST":      {config: values{"config_path": file}, env: map[string]string{"KUBE_HOST": "127.0.0.1:3"}, host: "https://127.0.0.1:1", token: "from-file"},
		"unknown host":             {config: values{"host": unknown}, env: fallback, err: "host is not known"},
		"unknown token":            {config: values{"token": unknown}, env: fallback, err: "token is not known"},
		"unknown exec":             {config: values{"exec": []any{values{"command": unknown}}}, env: fallback, err: "exec is not known"},
		"empty host":               {config: values{"host": ""}, env: fallback, err: "host is empty"},
		"empty path":               {config: values{"config_path": ""}, env: fallback, err: "config_path is empty"},
		"no paths":                 {config: values{"config_paths": []any{}}, env: fallback, err: "config_paths is empty"},
		"an empty one of paths":    {config: values{"config_paths": []any{"", file}}, err: "config_paths is empty"},
		"empty context":            {config: values{"config_context": ""}, env: fallback, err: "config_context is empty"},
		"empty variable":           {env: map[string]string{"KUBE_CONFIG_PATH": ""}, err: "KUBE_CONFIG_PATH is empty"},
		"empty file":               {config: values{"config_path": empty}, env: fallback, err: "names no cluster"},
		"missing file":             {config: values{"config_paths": []any{empty + "x", file}}, err: "reading the kubeconfig"},
		"missing context":          {config: values{"config_context": "three"}, env: fallback, err: "three"},
		"credentials alone":        {config: values{"token": "t"}, err: "name no cluster"},
		"bad KUBE_INSECURE":        {config: values{"host": "127.0.0.1:3"}, env: map[string]string{"KUBE_INSECURE": "yes"}, err: "want true or false"},
	} {
		t.Run(name, func(t *testing.T) {
			config, err := restConfig(configOf(c.config), func(key string) (string, bool) {
				value, ok := c.env[key]
				return value, ok
			}, func() (*rest.Config, error) {
				if c.noPod {
					return nil, rest.ErrNotInCluster
				}
				return &rest.Config{Host: "https://127.0.0.1:4"}, nil
			})
			if c.err != "" {
				require.ErrorContains(t, err, c.err)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, c.host, config.Host)
			assert.Equal(t, c.token, config.BearerToken)
		})
	}
}

func TestExecBlock(t *testing.T) {
	config, err := restConfig(configOf(map[string]any{"host": "127.0.0.1:3", "insecure": true, "exec": []any{map[string]any{
		"api_version": "client.authentication.k8s.io/v1", "command": "login", "args": []any{"now"}, "env": map[string]any{"A": "b"},
	}}}), func(string) (string, bool) { return "", false }, nil)
	require.NoError(t, err)
	assert.True(t, config.Insecure)
	assert.Equal(t, "login", config.ExecProvider.Command)
	assert.Equal(t, []string{"now"}, config.ExecProvider.Args)
	assert.Equal(t, "b", config.ExecProvider.Env[0].Value)
}

func TestSuggestedCommandsGetTheGivenConnection(t *testing.T) {
	env := func(key string) (string, bool) { return "staging", key == "KUBE_CTX" }
	path, err := filepath.Abs("config")
	require.NoError(t, err)
	assert.Equal(t, await.Connection{Kubeconfigs: []string{path}, Context: "staging"},
		givenConnection(configOf(map[string]any{"config_path": "config", "token": "hunter22"}), env))
	assert.Equal(t, await.Connection{Server: "https://127.0.0.1:3"}, givenConnection(configOf(map[string]any{"host": "127.0.0.1:3"}), env))

	contents := configOf(map[string]any{"config_path": "users:\n- user: {token: hunter22}"})
	assert.Equal(t, await.Connection(kubeconfig.Unknown), givenConnection(contents, env))
	_, err = restConfig(contents, env, nil)
	require.ErrorContains(t, err, "not a file's path")
	assert.NotContains(t, err.Error(), "hunter22")
}
