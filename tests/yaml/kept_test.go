package yaml

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// Each file in testdata is a stack that a release has stored, as pulumi stack export gave it, without Pulumi's stack traces.
// Every later release must open it. Never edit one: for a new stored format, add another.

func keptStack(t *testing.T, folder, file string) *stack {
	s := newStack(t, folder)
	kept, err := os.ReadFile(filepath.Join("testdata", file))
	require.NoError(t, err)
	s.write("kept.json", []byte(strings.ReplaceAll(string(kept), "kept-namespace", s.namespace)))
	s.pulumi("stack", "import", "--file", "kept.json").succeeds()
	return s
}

func TestStateOfTheFirstReleaseStillOpens(t *testing.T) {
	s := keptStack(t, "kept-state", "state-v1.json")
	s.preview("1-as-stored", "--expect-no-changes").succeeds()

	// The ConfigMap comes back as from a backup. The Secret stays lost.
	var settings corev1.ConfigMap
	backup, err := json.Marshal(s.state()["settings"].Outputs.Object)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(backup, &settings))
	settings.UID, settings.ResourceVersion = "", ""
	_, err = cluster.Client.CoreV1().ConfigMaps(s.namespace).Create(t.Context(), &settings, metav1.CreateOptions{})
	require.NoError(t, err)
	s.refresh().succeeds("1 deleted")
	require.Contains(t, s.state()["seen"].Outputs.Object["data"], "ciphertext", "a Wait's object was stored in clear")

	s.config["kubeawait:forceConflicts"] = "true"
	s.up("2-update").succeeds("1 created", "1 updated")
	require.Equal(t, "blue", s.configMaps()["settings"].Data["colour"])
	s.destroy().succeeds()
	require.Empty(t, s.configMaps())
}

func TestStateWithAReleaseStillOpens(t *testing.T) {
	s := keptStack(t, "kept-release", "state-0.2.0.json")

	// Its cluster is long gone, so these previews have none. The program's outputs read the stored ones.
	s.env = []string{"KUBECONFIG="}
	require.NotContains(t, s.preview("1-as-stored", "--expect-no-changes").succeeds(), "Outputs", "an output has changed")
	s.config["image"] = sandbox.ImageHealthyV2
	require.NotContains(t, s.preview("1-as-stored").succeeds("update Deployment kept", "1 to update"), "create Service")

	// It still knows which cluster that was.
	s.env = nil
	s.destroy().fails("the kubeconfig now leads to another")
	s.refresh().succeeds("3 deleted")
}
