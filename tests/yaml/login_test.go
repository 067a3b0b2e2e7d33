package yaml

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kubeawait/kubeawait/internal/kubeconfig/oidctest"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// The issuer hands out a service account's token, which is a JWT that the sandbox accepts.
func TestOIDCLoginIsRefreshedAndSaved(t *testing.T) {
	s := newStack(t, "connection")
	all := []string{"*"}
	account := cluster.Account(t, s.namespace, sandbox.Rights{Namespace: []rbacv1.PolicyRule{{APIGroups: all, Resources: all, Verbs: all}}})
	issuer := oidctest.New(t, func() string { return account.Config.BearerToken })
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(path, []byte(issuer.Kubeconfig(cluster.Config.Host, cluster.Config.CAData)), 0o600))
	s.config["kubeawait:kubeconfig"] = path

	shown := s.up("1-create").succeeds() + s.stateFile() + s.destroy().succeeds()
	granted, _ := issuer.Requests()
	require.Equal(t, 1, granted)
	require.NotContains(t, shown, oidctest.Secret)
	require.NotContains(t, shown, account.Config.BearerToken)
}
