package judge

import (
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubeawait/kubeawait/awaiters"
)

// Each case has a host's own rule, which says Ready to anything. The gate must stand ahead of it all the same.
func TestGateStandsAheadOfAHostsRule(t *testing.T) {
	const written = `{metadata: {generation: 1}, spec: {template: {spec: {nodeName: a}}, containers: [{image: a}]}}`
	const replaced = `{metadata: {generation: 2}, spec: {template: {spec: {nodeName: b}}, containers: [{image: b}]}, status: {observedGeneration: 2}}`
	const stale = `{metadata: {generation: 1}, status: {observedGeneration: 0}}`
	const deleting = `{metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}`
	always := func(awaiters.Snapshot) bool { return true }
	for name, c := range map[string]struct {
		kind     string
		awaiter  awaiters.Awaiter
		live     string
		want     awaiters.State
		obstacle Obstacle
	}{
		"a Deployment with no status":    {"Deployment.apps", awaiters.Awaiter{}, written, awaiters.Unobserved, None},
		"a custom kind with no status":   {"Widget.example.com", awaiters.Awaiter{}, written, awaiters.Ready, None},
		"one that always reports":        {"Widget.example.com", awaiters.Awaiter{AlwaysReportsGeneration: true}, written, awaiters.Unobserved, None},
		"a stale custom kind":            {"Widget.example.com", awaiters.Awaiter{}, stale, awaiters.Unobserved, None},
		"a stale autoscaler":             {"HorizontalPodAutoscaler.autoscaling", awaiters.Awaiter{}, stale, awaiters.Ready, None},
		"a workload's template replaced": {"Widget.example.com", awaiters.Awaiter{Workload: true}, replaced, awaiters.Failed, Superseded},
		"a Job's template replaced":      {"Job.batch", awaiters.Awaiter{Workload: true, Finite: true}, replaced, awaiters.Ready, None},
		"a Pod's image replaced":         {"Pod", awaiters.Awaiter{}, replaced, awaiters.Failed, Superseded},
		"its own check for other writes": {"Widget.example.com", awaiters.Awaiter{Superseded: always}, written, awaiters.Failed, Superseded},
		"being deleted":                  {"Widget.example.com", awaiters.Awaiter{}, deleting, awaiters.Terminating, Deleting},
		"finished, and being deleted":    {"Job.batch", awaiters.Awaiter{Finite: true}, deleting, awaiters.Ready, None},
	} {
		t.Run(name, func(t *testing.T) {
			s := awaiters.Snapshot{Written: &unstructured.Unstructured{}, Live: &unstructured.Unstructured{}}
			require.NoError(t, yaml.Unmarshal([]byte(written), &s.Written.Object))
			require.NoError(t, yaml.Unmarshal([]byte(c.live), &s.Live.Object))
			c.awaiter.Creation = func(awaiters.Snapshot) awaiters.Verdict { return awaiters.Verdict{State: awaiters.Ready} }
			registry, kind := awaiters.Default(), schema.ParseGroupKind(c.kind).WithVersion("v1")
			registry.Register(kind, c.awaiter)
			awaiter := registry.Lookup(kind)

			v, obstacle := Readiness(Rule{Awaiter: awaiter, Hook: awaiter.Creation}, s)
			require.Equal(t, c.want, v.State)
			require.Equal(t, c.obstacle, obstacle)
		})
	}
}
