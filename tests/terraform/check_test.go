package terraform

import (
	"testing"

	"github.com/stretchr/testify/assert"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// readOnly makes the stack's next steps run with the rights of the role "view", which has none to Secrets.
func (s *stack) readOnly() {
	reader := cluster.Account(s.t, s.cluster.namespace, sandbox.Rights{Cluster: []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"configmaps", "namespaces", "pods", "services"}, Verbs: []string{"get", "list"}},
		{APIGroups: []string{"apps", "batch", "apiextensions.k8s.io", s.cluster.namespace + ".example.com"}, Resources: []string{"*"}, Verbs: []string{"get", "list"}},
	}})
	s.env = []string{"KUBE_CONFIG_PATH=" + reader.Kubeconfig}
}

func TestPlanFailsOnlyForWhatTheRunCannotCure(t *testing.T) {
	s := newStack(t, "check")
	s.set("data", "dtaa").start("plan").ends(1, ".dtaa: field not declared in schema", "no_check")
	s.set("no_check", true).plans()

	s.set("no_check", false).set("data", "data").applies()
	assert.Equal(t, "blue", namespaceClient{t, s.cluster.namespace + "-inner"}.field(configMaps, "data.colour"))

	s.set("used", "weight").start("plan").ends(1, ".weight: field not declared in schema")
	s.set("defined", []string{"size", "weight"}).plans("unless this run first removes the cause")

	s.readOnly()
	s.set("defined", []string{"size"}).plans()
}
