package app

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// Revision is one of the Helm release "app".
type Revision struct {
	Namespace, Status, Manifest string
	Number                      int
	Values                      map[string]string
}

// Store writes the revision as Helm does.
func (r Revision) Store(t testing.TB, cluster *sandbox.Cluster) {
	t.Helper()
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	require.NoError(t, errors.Join(json.NewEncoder(compressor).Encode(map[string]any{
		"namespace": r.Namespace, "manifest": r.Manifest, "info": map[string]any{"status": r.Status}, "config": r.Values,
	}), compressor.Close()))
	stored := corev1apply.Secret(fmt.Sprint("sh.helm.release.v1.app.v", r.Number), r.Namespace).WithType("helm.sh/release.v1").
		WithLabels(map[string]string{"owner": "helm", "name": "app", "status": r.Status}).
		WithData(map[string][]byte{"release": base64.StdEncoding.AppendEncode(nil, packed.Bytes())})
	_, err := cluster.Client.CoreV1().Secrets(r.Namespace).Apply(t.Context(), stored, metav1.ApplyOptions{FieldManager: "helm"})
	require.NoError(t, err)
}

// HelmUpgrade deploys a text as Helm does without --wait.
func HelmUpgrade(t *testing.T, cluster *sandbox.Cluster, namespace string, revision int, text string) {
	t.Helper()
	Apply(t, cluster, text, apply.Options{Namespace: namespace, FieldManager: "helm", Await: []await.Option{await.Skip()}})
	Revision{Namespace: namespace, Number: revision, Status: "deployed", Manifest: text}.Store(t, cluster)
}
