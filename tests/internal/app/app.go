// Package app has the manifests of a small application, and the other ways of deploying it, for the tests of both providers.
package app

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/manifest"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// Workload returns a Deployment and a Service, both with the name and the label app=NAME.
func Workload(name, image string) string {
	return fmt.Sprintf(`---
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s, labels: {app: %[1]s}}
spec:
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec: {containers: [{name: app, image: %[2]q, readinessProbe: {httpGet: {port: 80}}}]}
---
apiVersion: v1
kind: Service
metadata: {name: %[1]s, labels: {app: %[1]s}}
spec: {selector: {app: %[1]s}, ports: [{port: 80}]}
`, name, image)
}

// ConfigMap returns one whose data has a colour. The annotations are the members of a YAML mapping.
func ConfigMap(name, colour string, annotations ...string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, annotations: {%s}}, data: {colour: %s}}\n", name, strings.Join(annotations, ", "), colour)
}

// Secret returns the Secret "app".
func Secret(password string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: {password: %s}}\n", password)
}

// Hook returns a Job that succeeds, as a chart's hook for the events.
func Hook(name, events string) string {
	return fmt.Sprintf(`---
apiVersion: batch/v1
kind: Job
metadata: {name: %s, annotations: {helm.sh/hook: %q}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: %q}]}}}
`, name, events, sandbox.ImageHealthy)
}

// Apply deploys a text as the command does.
func Apply(t *testing.T, cluster *sandbox.Cluster, text string, options apply.Options) {
	t.Helper()
	objects, err := manifest.Read(strings.NewReader(text), "text")
	require.NoError(t, err)
	var manifests []*unstructured.Unstructured
	for _, object := range objects {
		manifests = append(manifests, object.Unstructured)
	}
	client, err := apply.New(cluster.Config)
	require.NoError(t, err)
	_, err = client.Apply(t.Context(), manifests, options)
	require.NoError(t, err)
}
