//go:build operators

package operators

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/tests/sandbox"
	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
)

func TestJobSet(t *testing.T) {
	withOperator(t, programs.JobSet, map[string]func(deployer){
		"its Jobs complete":             testJobSetCompletes,
		"it is suspended, then resumed": testJobSetResumes,
		"a Job fails":                   testJobSetFails,
	})
}

const jobSetRule = "jobset/JobSet"

// jobSet has two Jobs. It spells out the policies, the network and the completion mode, as JobSet's webhook would.
func jobSet(image string, suspend bool) string {
	return fmt.Sprintf(`
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  suspend: %t
  successPolicy: {operator: All}
  startupPolicy: {startupPolicyOrder: AnyOrder}
  network: {enableDNSHostnames: true, publishNotReadyAddresses: true}
  replicatedJobs:
  - name: workers
    replicas: 2
    template:
      spec:
        completionMode: Indexed
        completions: 1
        parallelism: 1
        backoffLimit: 0
        template:
          spec: {restartPolicy: Never, containers: [{name: worker, image: %q}]}
`, suspend, image)
}

func testJobSetCompletes(d deployer) {
	d.ready(jobSetRule, jobSet(sandbox.ImageSlow, false))
	requireJobsComplete(d)
}

// Most of a JobSet's spec is immutable, so this is its usual update.
func testJobSetResumes(d deployer) {
	result, err := d.apply(jobSet(sandbox.ImageSlow, true))
	require.NoError(d, err)
	require.Equal(d, awaiters.Suspended, result.State)

	d.ready(jobSetRule, jobSet(sandbox.ImageSlow, false))
	requireJobsComplete(d)
}

func testJobSetFails(d deployer) {
	failure := d.fails(jobSet(sandbox.ImageJobFails, false))
	require.Contains(d, failure.Message, "jobset failed due to one or more job failures")
	d.showsCrash(failure)
}

func requireJobsComplete(d deployer) {
	d.Helper()
	jobs, err := cluster.Client.BatchV1().Jobs(d.namespace).List(d.Context(), metav1.ListOptions{})
	require.NoError(d, err)
	require.Len(d, jobs.Items, 2)
	for _, job := range jobs.Items {
		complete := slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
			return c.Type == batchv1.JobComplete && c.Status == corev1.ConditionTrue
		})
		require.True(d, complete, "Job %s has the conditions %v", job.Name, job.Status.Conditions)
	}
}
