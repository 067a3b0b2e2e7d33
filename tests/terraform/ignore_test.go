package terraform

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func TestIgnoredValuesStayAsTheClusterHasThem(t *testing.T) {
	s := newStack(t, "ignore")
	holds := func(key string, want map[string]string) {
		t.Helper()
		for name, value := range want {
			data, _ := s.cluster.get(secrets, name).Object["data"].(map[string]any)
			assert.Equal(t, encoded(value), data[key], "%s of %s", key, name)
		}
	}
	rotate := func(password string) {
		for _, name := range []string{"whole", "key", "inline"} {
			s.cluster.patch(secrets, name, `{"stringData": {"password": "`+password+`"}}`)
		}
	}
	s.applies()

	s.cluster.patch(deployments, "app", `{"spec": {"replicas": 3}}`, "scale")
	s.set("release", "2").set("password", "second").set("image", sandbox.ImageHealthyV2).applies("0 destroyed")
	assert.Equal(t, "2", s.cluster.field(deployments, "spec.template.metadata.labels.release"))
	assert.Equal(t, "3", s.cluster.field(deployments, "spec.replicas"))
	assert.Equal(t, sandbox.ImageHealthy, s.cluster.image(deployments))
	holds("password", map[string]string{"whole": "first", "key": "first", "inline": "first", "all": "first", "sealed": "first"})
	holds("release", map[string]string{"key": "2", "output": "2"})

	// The state is behind the cluster, and agrees with the configuration.
	rotate("rotated")
	s.set("release", "3").set("password", "first").startApply("-refresh=false").ends(0)
	holds("password", map[string]string{"whole": "rotated", "key": "rotated", "inline": "rotated"})

	// A refresh masks the inline value, and the configuration drops the others.
	s.set("release", "4").set("password", nil).applies()
	holds("password", map[string]string{"whole": "rotated", "key": "rotated", "inline": "rotated", "all": "first"})
	assert.Equal(t, "3", s.cluster.field(deployments, "spec.replicas"))
	s.plansNothing()
}
