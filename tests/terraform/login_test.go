package terraform

import (
	"testing"

	"github.com/stretchr/testify/assert"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kubeawait/kubeawait/internal/kubeconfig/oidctest"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// The issuer hands out a service account's token, which is a JWT that the sandbox accepts.
func TestOIDCLoginIsRefreshedAndSaved(t *testing.T) {
	s := newStack(t, "config")
	all := []string{"*"}
	account := cluster.Account(t, s.cluster.namespace, sandbox.Rights{Namespace: []rbacv1.PolicyRule{{APIGroups: all, Resources: all, Verbs: all}}})
	issuer := oidctest.New(t, func() string { return account.Config.BearerToken })
	s.write("kubeconfig", []byte(issuer.Kubeconfig(cluster.Config.Host, cluster.Config.CAData)))
	s.env = []string{"TF_LOG_PROVIDER=trace"}

	shown := s.set("config_path", "kubeconfig").applies() + s.read("terraform.tfstate")
	assert.Equal(t, "blue", s.cluster.field(configMaps, "data.colour"))
	assert.Contains(t, s.read("kubeconfig"), oidctest.RefreshToken(1))
	assert.NotContains(t, shown, oidctest.Secret)
	assert.NotContains(t, shown, account.Config.BearerToken)
}
