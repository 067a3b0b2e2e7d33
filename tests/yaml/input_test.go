package yaml

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

func TestSecretsAreNeverShownOrStoredInTheClear(t *testing.T) {
	s := newStack(t, "secret")
	secrets := cluster.Client.CoreV1().Secrets(s.namespace)
	hidden := func(output string) {
		t.Helper()
		all := output + s.stateFile()
		require.NotContains(t, all, "swordfish")
		for _, word := range []string{"first", "second", "marked", "edited", "their"} {
			require.NotContains(t, all, base64.StdEncoding.EncodeToString([]byte(word+"-swordfish")))
		}
	}
	password := func() string {
		secret, err := secrets.Get(t.Context(), "credentials", metav1.GetOptions{})
		require.NoError(t, err)
		return string(secret.Data["password"])
	}

	hidden(s.preview("1-create").succeeds("password: [secret]"))
	hidden(s.up("1-create", "--diff").succeeds())
	require.Equal(t, "first-swordfish", password())
	require.Equal(t, "marked-swordfish", s.configMaps()["settings"].Data["token"])
	hidden(s.refresh("--expect-no-changes").succeeds())

	hidden(s.up("2-update", "--diff").succeeds("password: [secret] => [secret]"))
	require.Equal(t, "second-swordfish", password())
	hidden(s.up("3-refused", "--diff").fails("metadata.labels"))
	hidden(s.preview("4-invalid").fails("kubeawait.io/timeout"))

	_, err := secrets.Patch(t.Context(), "credentials", types.MergePatchType, []byte(`{"stringData": {"password": "edited-swordfish"}}`), metav1.PatchOptions{})
	require.NoError(t, err)
	_, err = cluster.Client.CoreV1().ConfigMaps(s.namespace).Patch(t.Context(), "settings", types.MergePatchType, []byte(`{"data": {"token": "edited-swordfish"}}`), metav1.PatchOptions{})
	require.NoError(t, err)
	hidden(s.refresh().succeeds("2 updated"))

	_, err = secrets.Create(t.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "theirs", Annotations: map[string]string{corev1.LastAppliedConfigAnnotation: `{"stringData": {"key": "their-swordfish"}}`}},
		StringData: map[string]string{"key": "their-swordfish"},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	refusal := s.up("5-theirs").fails("already exists")
	hidden(refusal)
	hidden(s.importAsAdvised(refusal).succeeds("1 imported", "kind: Secret")) // that is in the generated code
	hidden(s.pulumi("destroy", "--yes", "--diff").succeeds())
}

func TestUnknownValuesPassAPreviewAndAreCheckedOnceKnown(t *testing.T) {
	s := newStack(t, "unknowns")
	s.preview("1-create").succeeds("3 to create")
	require.Empty(t, s.configMaps())
	s.up("1-create").succeeds()
	s.preview("2-bad-value").succeeds("2 to update", "not known yet: manifest.metadata.name")
	s.up("2-bad-value").fails("property stallTimeout", "soon")
	require.Equal(t, "90s", s.configMaps()["target"].Annotations["kubeawait.io/timeout"])
}

func TestBadInputIsRefusedAtItsProperty(t *testing.T) {
	s := newStack(t, "bad-input")
	for program, want := range map[string]string{
		"setting":    "property timeout: ",
		"annotation": "property manifest.metadata.annotations: kubeawait.io/timeuot",
		"label":      `property manifest.metadata.labels["version"]: `,
		"nameless":   "property manifest.metadata.name: ",
		"text":       "property manifest: ",
		"wait":       "property rollout: ",
	} {
		s.preview(program).fails(want)
	}
	s.up("annotation").fails("kubeawait.io/timeuot")
	require.Empty(t, s.configMaps())

	s.up("unknown-kind").fails("Gadget", "unknown kind")
	require.NotContains(t, s.state(), "gadget")
}

// KUBECONFIG names the sandbox, so any fall-back would show there as a write.
func TestBadConnectionNeverFallsBackToAnotherCluster(t *testing.T) {
	s := newStack(t, "connection")
	good, err := os.ReadFile(cluster.Kubeconfig)
	require.NoError(t, err)
	// A port that we opened and closed could go to another test's server. This one is never given out.
	s.write("closed", []byte(strings.ReplaceAll(string(good), cluster.Config.Host, "https://127.0.0.1:1")))

	s.env = []string{"KUBECONFIG="}
	s.preview("1-create").succeeds("2 to create")
	s.up("1-create").fails("there is no kubeconfig")
	s.env = nil

	s.config["kubeawait:kubeconfig"] = ""
	s.preview("1-create").fails("property kubeconfig: is empty")
	s.config["kubeawait:kubeconfig"] = filepath.Join(s.dir, "missing")
	s.up("1-create").fails("no such file")
	s.config["kubeawait:kubeconfig"] = filepath.Join(s.dir, "closed")
	s.up("1-create").fails("connection refused")
	require.Empty(t, s.configMaps())
	require.NotContains(t, s.state(), "settings")

	s.config["kubeawait:kubeconfig"] = cluster.Kubeconfig
	s.up("1-create").succeeds()
	uid := s.configMaps()["settings"].UID

	s.config["kubeawait:kubeconfig"] = string(good)
	require.NotContains(t, s.up("1-create").succeeds(), "replace")
	require.Equal(t, uid, s.configMaps()["settings"].UID)
	require.NotContains(t, s.stateFile(), "current-context", "the contents are stored encrypted")

	s.config["kubeawait:kubeconfig"] = filepath.Join(s.dir, "closed")
	s.preview("1-create").succeeds("to replace")
}

func TestRulesOfTheProvider(t *testing.T) {
	const configMapsRule = "- group: ''\n  kind: ConfigMap\n"
	s := newStack(t, "connection")
	s.config["kubeawait:rules"] = configMapsRule + "  fail-when: self.(\n"
	s.up("1-create").fails("rules:3: fail-when")
	require.Empty(t, s.configMaps())
	s.config["kubeawait:rules"] = configMapsRule + "  fail-when: self.data.colour == 'red'\n"
	s.up("1-create").fails(`data.colour is "red"`)
}

func TestPackageAddAndGenSDK(t *testing.T) {
	s := newStack(t, "connection")
	plugin := filepath.Join(pulumiHome, "plugins", "resource-kubeawait-v"+pluginVersion, "pulumi-resource-kubeawait")
	s.pulumi("package", "get-schema", plugin).succeeds("kubeawait:index:Wait", "stallTimeout")
	s.pulumi("package", "gen-sdk", plugin, "--language", "yaml", "--out", "sdk").succeeds()
	generated, err := filepath.Glob(filepath.Join(s.dir, "sdk", "yaml", "kubeawait*"))
	require.NoError(t, err)
	require.NotEmpty(t, generated)
	s.pulumi("package", "add", plugin).succeeds("kubeawait")
}
