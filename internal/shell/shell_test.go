package shell_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/internal/shell"
)

func TestAShellReadsTheWordsThatWereGiven(t *testing.T) {
	words := []string{"$(echo x)", "it's", "", "a b", "*", "~", "=ls", "#", `a\b`, "`echo x`", "a;b", "a/b=c", "Zürich"}
	printed, err := exec.CommandContext(t.Context(), "sh", "-c", shell.Command(`printf '%s\n'`, words)).Output()
	require.NoError(t, err)
	assert.Equal(t, strings.Join(words, "\n")+"\n", string(printed))
}

func TestANameIsNeverAFlag(t *testing.T) {
	assert.Equal(t, "kubectl -n shop get role web -o yaml", shell.Kubectl("shop", "get", []string{"role", "web"}, "-o", "yaml"))
	assert.Equal(t, "kubectl get -o yaml -- role --all", shell.Kubectl("", "get", []string{"role", "--all"}, "-o", "yaml"))
}

func TestACommandNamesTheCluster(t *testing.T) {
	for want, connection := range map[string]shell.Connection{
		"kubectl get pods": {},
		"kubectl --kubeconfig '/my files/a' --context 'a$b' get pods": {Kubeconfigs: []string{"/my files/a"}, Context: "a$b"},
		"KUBECONFIG=/a:/b kubectl --cluster c --user u get pods":      {Kubeconfigs: []string{"/a", "/b"}, Cluster: "c", User: "u"},
		"kubectl --server https://host:6443/a@b get pods":             {Server: "https://host:6443/a@b?token=x"},
		"kubectl --server https://host get pods":                      {Server: "https://me:p/w?@host"},
		"kubectl --server host:6443 get pods":                         {Server: "me:pw@host:6443"},
		"":                                                            {Context: "two\nlines"},
	} {
		assert.Equal(t, want, connection.Direct("kubectl get pods"))
		assert.Equal(t, "check the image", connection.Direct("check the image"))
	}
}
