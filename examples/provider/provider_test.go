package provider

import (
	"errors"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
)

func deployment(t *testing.T, image string) Object {
	text := `{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: web}, spec: {selector: {matchLabels: {app: web}},
		template: {metadata: {labels: {app: web}}, spec: {restartPolicy: Always, containers: [{name: app, image: "` + image + `"}]}}}}`
	u := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), &u.Object); err != nil {
		t.Fatal(err)
	}
	return u
}

func TestCrashingDeploymentFailsAndIsStored(t *testing.T) {
	awaittest.Run(t, func(t *testing.T, cluster *awaittest.Cluster) {
		var shown string
		p := &Provider{writer: cluster.Dynamic(), waiter: cluster.Client(), show: func(text string) { shown = text }}
		cluster.Play(awaittest.CrashLoop("fatal: DATABASE_URL is not set"))

		state, err := p.Create(t.Context(), deployment(t, "web:1"))

		if !errors.Is(err, await.ErrFailed) || state == nil || cluster.Elapsed() != 20*time.Second {
			t.Fatal(err, state, cluster.Elapsed())
		}
		if !strings.Contains(shown, "fatal: DATABASE_URL is not set") {
			t.Fatal(shown)
		}
	})
}

func TestLifecycle(t *testing.T) {
	awaittest.Run(t, func(t *testing.T, cluster *awaittest.Cluster) {
		p := &Provider{writer: cluster.Dynamic(), waiter: cluster.Client(), show: func(string) {}}
		cluster.Play(awaittest.ReadyAfter(time.Minute))

		if _, err := p.Create(t.Context(), deployment(t, "web:1")); err != nil {
			t.Fatal(err)
		}
		state, err := p.Update(t.Context(), deployment(t, "web:2"))
		if err != nil || cluster.Elapsed() < 2*time.Minute {
			t.Fatal(err, cluster.Elapsed())
		}
		if _, ready, err := p.Read(t.Context(), state); err != nil || !ready {
			t.Fatal(ready, err)
		}
		if err := p.Delete(t.Context(), state); err != nil {
			t.Fatal(err)
		}
		if live, _, err := p.Read(t.Context(), state); err != nil || live != nil {
			t.Fatal(live, err)
		}
	})
}
