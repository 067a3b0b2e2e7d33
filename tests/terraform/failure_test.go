package terraform

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/tests/sandbox"
)

const inPlace = "0 to add, 1 to change, 0 to destroy"

func TestFailedUpdateIsNeitherForgottenNorStuck(t *testing.T) {
	s := newStack(t, "workload")
	s.set("image", sandbox.ImageSlow).applies()
	assert.Equal(t, []string{sandbox.ImageSlow}, s.cluster.pods())
	assert.True(t, s.state()["app"].Attributes.Confirmed)
	uid := s.cluster.uid(deployments)
	s.plansNothing()

	s.set("image", sandbox.ImageCrashLoop).fails(sandbox.CrashLog, "revert the configuration")
	assert.False(t, s.state()["app"].Attributes.Ready)
	assert.NotContains(t, s.read("terraform.tfstate"), sandbox.CrashLog)

	// Neither the stored change nor a refresh turns the next run green.
	s.refreshes()
	s.fails(inPlace, sandbox.CrashLog)
	assert.Equal(t, sandbox.ImageCrashLoop, s.cluster.image(deployments))

	// A revert is a change, even to a run that does not look at the cluster first.
	s.set("image", sandbox.ImageSlow).startApply("-refresh=false").ends(0, inPlace)
	assert.Equal(t, sandbox.ImageSlow, s.cluster.image(deployments))
	assert.Equal(t, []string{sandbox.ImageSlow}, s.cluster.pods())
	assert.Equal(t, uid, s.cluster.uid(deployments))
	s.plansNothing()

	s.destroys()
	assert.Nil(t, s.cluster.get(deployments, "app"))
	assert.Empty(t, s.cluster.pods())
}

func TestRevertAfterALateRecovery(t *testing.T) {
	s := newStack(t, "workload")
	s.applies()
	s.set("image", sandbox.ImageHealthyV2).set("held", true).set("timeout", "5s").fails("timed out")
	s.cluster.unblockPods()
	s.until("it recovered", func() bool { return slices.Equal(s.cluster.pods(), []string{sandbox.ImageHealthyV2}) })
	s.refreshes()

	s.set("image", sandbox.ImageHealthy).set("held", false).set("timeout", nil).applies(inPlace)
	assert.Equal(t, []string{sandbox.ImageHealthy}, s.cluster.pods())
}

func TestFailedCreationOfADeploymentIsReplaced(t *testing.T) {
	s := newStack(t, "workload")
	s.set("image", sandbox.ImageNotFound).fails("cannot be pulled", "tainted")
	assert.Equal(t, "tainted", s.state()["app"].Status)
	uid := s.cluster.uid(deployments)

	s.set("image", sandbox.ImageHealthy).applies("1 added, 0 changed, 1 destroyed")
	assert.NotEqual(t, uid, s.cluster.uid(deployments))
	assert.Equal(t, []string{sandbox.ImageHealthy}, s.cluster.pods())
}

func TestFailedCreationOfAStatefulSetDestroysNothing(t *testing.T) {
	s := newStack(t, "workload")
	s.set("kind", "StatefulSet").set("held", true).set("timeout", "5s").fails("timed out", "left out of the state")
	assert.Empty(t, s.state())
	uid := s.cluster.uid(statefulSets)

	s.cluster.unblockPods()
	s.set("timeout", nil).applies("1 added, 0 changed, 0 destroyed")
	assert.Equal(t, uid, s.cluster.uid(statefulSets))
	assert.Equal(t, []string{sandbox.ImageHealthy}, s.cluster.pods())

	s.set("image", sandbox.ImageHealthyV2).applies(inPlace)
	assert.Equal(t, []string{sandbox.ImageHealthyV2}, s.cluster.pods())
	s.plansNothing()
}

func TestFailedCreationUnderAGeneratedNameLeavesNothingBehind(t *testing.T) {
	s := newStack(t, "config")
	s.edit("{ name = var.name }", `{ generateName = "app-", annotations = { "kubeawait.io/wait-for" = "condition=Never", "kubeawait.io/timeout" = "1s" } }`)
	s.fails("timed out", "tainted")
	_, name, _ := strings.Cut(s.state()["app"].Attributes.ID, ",name=")
	require.NotNil(t, s.cluster.get(configMaps, name))
	s.destroys()
	assert.Nil(t, s.cluster.get(configMaps, name))
}

func TestJob(t *testing.T) {
	s := newStack(t, "job")
	s.set("image", sandbox.ImageJobFails).fails(sandbox.CrashLog)
	assert.Equal(t, "1", s.cluster.field(jobs, "status.failed"))
	s.set("image", sandbox.ImageHealthy).applies()
	assert.Equal(t, "1", s.cluster.field(jobs, "status.succeeded"))
	uid := s.cluster.uid(jobs)
	s.plansNothing()

	s.set("image", sandbox.ImageHealthyV2).applies("must be replaced")
	assert.NotEqual(t, uid, s.cluster.uid(jobs))
	assert.Equal(t, sandbox.ImageHealthyV2, s.cluster.image(jobs))
	assert.Equal(t, "1", s.cluster.field(jobs, "status.succeeded"))
}

func TestInterruptedWaitIsTakenUpAgain(t *testing.T) {
	s := newStack(t, "workload")
	// The provider's log tells when the write is over and the wait has begun.
	interrupt := func(log string, says ...string) {
		s.write(log, nil)
		s.env = []string{"TF_LOG_PROVIDER=info", "TF_LOG_PATH=" + log}
		run := s.startApply()
		s.until("the wait began", func() bool { return strings.Contains(s.read(log), "StatefulSet "+s.cluster.namespace+"/app: ") })
		require.NoError(t, run.cmd.Process.Signal(os.Interrupt))
		run.ends(1, says...)
		s.env = nil
	}

	s.set("kind", "StatefulSet").set("held", true)
	interrupt("create.log", "cancelled")
	uid := s.cluster.uid(statefulSets)
	s.cluster.unblockPods()
	s.applies()
	assert.Equal(t, []string{sandbox.ImageHealthy}, s.cluster.pods())

	s.set("image", sandbox.ImageNeverReady)
	interrupt("update.log", "cancelled")
	assert.Equal(t, sandbox.ImageNeverReady, s.cluster.image(statefulSets))
	s.plans(inPlace, "ready = false -> (known after apply)")
	assert.Equal(t, uid, s.cluster.uid(statefulSets))
}

func TestRevertOfAnUnansweredWrite(t *testing.T) {
	s := newStack(t, "config")
	s.applies()

	// This proxy lets each write reach the cluster, and loses the answer.
	server, err := url.Parse(cluster.Config.Host)
	require.NoError(t, err)
	proxy := httputil.NewSingleHostReverseProxy(server)
	proxy.Transport, err = rest.TransportFor(cluster.Config)
	require.NoError(t, err)
	proxy.ModifyResponse = func(r *http.Response) error {
		if r.Request.Method == http.MethodPatch {
			r.StatusCode = http.StatusBadGateway
		}
		return nil
	}
	lossy := httptest.NewServer(proxy)
	defer lossy.Close()
	s.env = []string{"KUBE_CONFIG_PATH=" + s.dir + "/lossy"}
	s.write("lossy", []byte(`{apiVersion: v1, kind: Config, current-context: c,
  clusters: [{name: c, cluster: {server: "`+lossy.URL+`"}}], contexts: [{name: c, context: {cluster: c}}]}`))
	s.set("colour", "red").set("timeout", "5s").startApply("-refresh=false").ends(1, "may have stored the write")
	assert.Equal(t, "red", s.cluster.field(configMaps, "data.colour"))

	s.env = nil
	s.set("colour", "blue").set("timeout", nil).startApply("-refresh=false").ends(0, inPlace)
	assert.Equal(t, "blue", s.cluster.field(configMaps, "data.colour"))
}

func TestBlockedDeletionStaysInTheState(t *testing.T) {
	s := newStack(t, "config")
	s.set("timeout", "5s").applies()
	s.cluster.patch(configMaps, "app", `{"metadata": {"finalizers": ["example.com/backup"]}}`)
	s.startApply("-destroy").ends(1, "example.com/backup")
	assert.Contains(t, s.state(), "app")

	s.cluster.patch(configMaps, "app", `{"metadata": {"finalizers": null}}`)
	s.destroys()
	assert.Empty(t, s.state())
}
