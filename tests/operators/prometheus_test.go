//go:build operators

package operators

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/tests/sandbox"
	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
)

func TestPrometheusOperator(t *testing.T) {
	withOperator(t, programs.PrometheusOperator, map[string]func(deployer){
		"a Prometheus starts, scales and rolls":  testPrometheusRollout,
		"a new Prometheus keeps crashing":        testPrometheusCrashLoop,
		"an update names a missing image":        testPrometheusMissingImage,
		"a ServiceMonitor, which gets no status": testServiceMonitor,
	})
}

const prometheusRule = "prometheus-operator/Prometheus"

func prometheus(image string, replicas int32) string {
	return fmt.Sprintf(`{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: main},
  spec: {image: %q, replicas: %d, serviceMonitorSelector: {}}}`, image, replicas)
}

// With slow pods, a wait that returned early would find the StatefulSet unready.
func testPrometheusRollout(d deployer) {
	rollOut(d, sandbox.ImageSlow, 1)
	rollOut(d, sandbox.ImageSlow, 3)
	rollOut(d, sandbox.ImageSlow+".1", 3)
	rollOut(d, sandbox.ImageSlow+".1", 2)
}

func testPrometheusCrashLoop(d deployer) {
	failure := d.fails(prometheus(sandbox.ImageCrashLoop, 1))
	require.Contains(d, failure.Message, `container "prometheus" keeps crashing`)
	require.Contains(d, failure.Explain(), "prometheus-main-0")
	d.showsCrash(failure)
}

// One old pod stays available, so the operator calls the Prometheus only Degraded.
func testPrometheusMissingImage(d deployer) {
	rollOut(d, sandbox.ImageHealthy, 2)
	failure := d.fails(prometheus(sandbox.ImageNotFound, 2))
	require.Contains(d, failure.Message, sandbox.ImageNotFound)
	require.Contains(d, failure.Explain(), "prometheus-main-1")
}

func testServiceMonitor(d deployer) {
	d.ready("prometheus-operator/ServiceMonitor", prometheus(sandbox.ImageHealthy, 1),
		`{apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: web},
  spec: {selector: {matchLabels: {app: web}}, endpoints: [{port: metrics}]}}`)
}

// rollOut applies a Prometheus, and requires that its StatefulSet has just those pods, updated and ready.
func rollOut(d deployer, image string, replicas int32) {
	d.Helper()
	d.ready(prometheusRule, prometheus(image, replicas))
	set, err := cluster.Client.AppsV1().StatefulSets(d.namespace).Get(d.Context(), "prometheus-main", metav1.GetOptions{})
	require.NoError(d, err)
	require.Equal(d, image, set.Spec.Template.Spec.Containers[0].Image)
	require.Equal(d, set.Generation, set.Status.ObservedGeneration)
	require.Equal(d, replicas, set.Status.Replicas, "all pods")
	require.Equal(d, replicas, set.Status.UpdatedReplicas, "updated pods")
	require.Equal(d, replicas, set.Status.ReadyReplicas, "ready pods")
}
