package await_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/internal/play"
	"github.com/kubeawait/kubeawait/awaiters"
)

var podResource = corev1.SchemeGroupVersion.WithResource("pods")

func TestJudgeTriesAHostsRuleOnRelatedObjects(t *testing.T) {
	const (
		ready    = `conditions: [{type: Ready, status: "True"}]`
		crashing = `containerStatuses: [{name: app, restartCount: 2, state: {terminated: {exitCode: 1}}}]`
		noImage  = `containerStatuses: [{name: app, state: {waiting: {reason: ErrImagePull, message: not found}}}]`
	)
	pod := func(labels, status string) runtime.Object {
		return parse(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: p, labels: {%s}},
			spec: {restartPolicy: Always, containers: [{name: app, image: "web:2"}]}, status: {%s}}`, labels, status))
	}
	const current, old = "app: web, rollouts-pod-template-hash: new", "app: web, rollouts-pod-template-hash: old"
	pods := func(all ...runtime.Object) await.Option { return await.Related(podResource, all...) }
	registry := awaiters.Default()
	registry.Register(parse(`{apiVersion: argoproj.io/v1alpha1, kind: Rollout}`).GroupVersionKind(), argoRollout)

	for name, c := range map[string]struct {
		phase, observed string
		related         await.Option
		want            awaiters.State
		message         string
	}{
		"healthy":                           {"Healthy", "2", pods(pod(current, ready), pod(old, crashing)), awaiters.Ready, "healthy"},
		"healthy, by an earlier status":     {"Healthy", "1", pods(pod(current, ready)), awaiters.Unobserved, "not yet seen"},
		"healthy, but its pod is gone":      {"Healthy", "2", pods(), awaiters.Progressing, "0 of 1 pod seen ready"},
		"healthy, with pods hidden":         {"Healthy", "2", await.Timeout(0), awaiters.Ready, "healthy"},
		"a share does not pass it":          {"Paused", "2", await.Defaults(await.Rollout(1), pods(pod(current, ready))), awaiters.Progressing, "Paused"},
		"healthy, by an earlier Deployment": {"Healthy, workloadObservedGeneration: '1'", "2", pods(pod(current, ready)), awaiters.Unobserved, "its Deployment"},
		"aborted":                           {"Degraded", "2", pods(), awaiters.Failed, "Degraded"},
		"a crash loop":                      {"Progressing", "2", pods(pod(current, crashing)), awaiters.Failed, "keeps crashing"},
		"a missing image":                   {"Progressing", "2", pods(pod(current, noImage)), awaiters.Failed, `"web:2" cannot be pulled`},
		"the old revision crashes":          {"Progressing", "2", pods(pod(old, crashing)), awaiters.Progressing, "Progressing"},
		"another application crashes":       {"Progressing", "2", pods(pod("rollouts-pod-template-hash: new", crashing)), awaiters.Progressing, "Progressing"},
	} {
		t.Run(name, func(t *testing.T) {
			rollout := parse(fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {namespace: shop, name: web, generation: 2},
				spec: {selector: {matchLabels: {app: web}}}, status: {phase: %s, observedGeneration: %q, currentPodHash: new}}`, c.phase, c.observed))
			result, err := await.Judge(rollout, await.UseRegistry(registry), c.related)
			require.NoError(t, err)
			require.Equal(t, c.want, result.State, result.Message)
			require.Contains(t, result.Message, c.message)
		})
	}

	_, err := await.Judge(plain("v1", "ConfigMap", "c"), pods(nil))
	require.ErrorIs(t, err, await.ErrInvalid)
}

func TestAHostsRuleHoldsPodsWithoutAProbeAndShowsTheirLog(t *testing.T) {
	stage(t, func(sc scene) {
		m := manifest("Widget", "web", "app:1", withoutProbe, set("new", "spec", "template", "metadata", "labels", "rollouts-pod-template-hash"))
		m.SetAPIVersion("example.com/v1")
		written := sc.Write(m)
		r := play.New(sc, written)
		wait := sc.start(sc.client.Creation, written, await.UseAwaiter(argoRollout))
		sc.SetLog(r.Pod(0, r.Running(sc.now(), 0, true)).GetName(), "app", "no database\n")
		sc.Edit(written, set(fields{"phase": "Healthy", "observedGeneration": "1", "currentPodHash": "new"}, "status"))
		sc.until(4 * s)
		r.All(r.Crashed(sc.now(), 1)) // its status still says Healthy
		sc.until(30 * s)
		wait.waiting()
		r.All(r.Crashed(sc.now(), 3))
		require.Contains(sc.t, wait.endsWith(await.ErrFailed, 30*s).Explain(), "no database")
	})
}
