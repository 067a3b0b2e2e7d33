package terraform

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/internal/app"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func TestWaitFeedsAnotherResource(t *testing.T) {
	s := newStack(t, "wait")
	s.write("provider.log", nil)
	s.env = []string{"TF_LOG_PROVIDER=info", "TF_LOG_PATH=provider.log"}
	run := s.startApply()
	s.until("the wait began", func() bool { return strings.Contains(s.read("provider.log"), "state=Missing") })
	s.cluster.create(services, `{apiVersion: v1, kind: Service, metadata: {name: gateway}, spec: {type: LoadBalancer, ports: [{port: 80}]}}`)
	s.until("the wait saw it", func() bool { return strings.Contains(s.read("provider.log"), "state=Progressing") })
	s.cluster.patch(services, "gateway", `{"status": {"loadBalancer": {"ingress": [{"hostname": "one.example"}]}}}`, "status")
	run.ends(0)
	assert.Equal(t, "one.example", s.cluster.field(configMaps, "data.address"))
	s.plansNothing()

	s.cluster.patch(services, "gateway", `{"status": {"loadBalancer": {"ingress": [{"hostname": "two.example"}]}}}`, "status")
	s.applies(inPlace)
	assert.Equal(t, "two.example", s.cluster.field(configMaps, "data.address"))

	// A new trigger awaits again, and its failure is remembered.
	s.cluster.patch(services, "gateway", `{"status": {"loadBalancer": {"ingress": null}}}`, "status")
	s.plansNothing()
	s.set("revision", 2).set("timeout", "2s").fails("timed out")
	s.plans("kubeawait_wait.gateway will be updated in-place")

	s.destroys()
	assert.NotNil(t, s.cluster.get(services, "gateway"))
}

func TestFailedWaitTaintsOnlyItself(t *testing.T) {
	s := newStack(t, "separate")
	s.set("image", sandbox.ImageCrashLoop).fails(sandbox.CrashLog)
	assert.Equal(t, "tainted", s.state()["ready"].Status)
	assert.Empty(t, s.state()["app"].Status)
	uid := s.cluster.uid(deployments)
	s.plans("kubeawait_wait.ready is tainted", "1 to add, 0 to change, 1 to destroy")

	s.set("image", sandbox.ImageHealthy).applies()
	s.set("image", sandbox.ImageSlow).applies("replace_triggered_by")
	assert.Equal(t, []string{sandbox.ImageSlow}, s.cluster.pods())
	assert.Equal(t, uid, s.cluster.uid(deployments))
	s.plansNothing()
}

func TestWaitsOnMany(t *testing.T) {
	s := newStack(t, "many")
	s.set("timeout", "2s").fails("no Helm release", `while no Deployment matched "app in (app, other)"`)

	app.HelmUpgrade(t, cluster, s.cluster.namespace, 1, app.Workload("app", sandbox.ImageHealthy))
	app.Apply(t, cluster, app.Workload("other", sandbox.ImageSlow), apply.Options{Namespace: s.cluster.namespace, Await: []await.Option{await.Skip()}})
	s.set("timeout", nil).applies(`address = "` + s.cluster.field(services, "spec.clusterIP"))
	assert.ElementsMatch(t, []string{sandbox.ImageHealthy, sandbox.ImageSlow}, s.cluster.pods())
	s.plansNothing()

	app.HelmUpgrade(t, cluster, s.cluster.namespace, 2, app.Workload("app", sandbox.ImageCrashLoop))
	s.set("revision", 2).fails(sandbox.CrashLog)
	s.plans("kubeawait_wait.chart will be updated in-place")
}
