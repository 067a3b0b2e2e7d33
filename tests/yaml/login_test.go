package yaml

import (
	"testing"

	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kubeawait/kubeawait/internal/kubeconfig/oidctest"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// The issuer hands out a service account's token, which is a JWT that the sandbox accepts.
func TestOIDCLoginGivenAsTextOutlastsItsRefreshToken(t *testing.T) {
	s := newStack(t, "connection")
	all := []string{"*"}
	account := cluster.Account(t, s.namespace, sandbox.Rights{Namespace: []rbacv1.PolicyRule{{APIGroups: all, Resources: all, Verbs: all}}})
	issuer := oidctest.New(t, func() string { return account.Config.BearerToken })
	s.env = []string{"XDG_CACHE_HOME=" + t.TempDir()}
	s.config["kubeawait:kubeconfig"] = issuer.Kubeconfig(cluster.Config.Host, cluster.Config.CAData)

	shown := s.up("1-create").succeeds() + s.stateFile() + s.destroy().succeeds()
	granted, _ := issuer.Requests()
	require.Equal(t, 1, granted)
	require.NotContains(t, shown, oidctest.Secret)
	require.NotContains(t, shown, account.Config.BearerToken)
}
