package cluster

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func (u commandUser) seesADiff() {
	web := webYAML(sandbox.ImageHealthy)
	first := web + configMapYAML("site", "Oslo") + configMapYAML("old", "Rome")
	u.run(0, first, "apply -f - --release shop --set skip=true")
	assert.Empty(u, u.run(0, first, "diff -f - --release shop --prune --release-version 2").stdout.String())

	second := web + configMapYAML("site", "Bern") + configMapYAML("new", "Riga")
	shown := u.run(1, second, "diff -f - --release shop --prune").stdout.String()
	for _, part := range []string{"\n-  city: Oslo\n+  city: Bern\n", "/new would be created\n", "\n+  city: Riga\n", "/old would be pruned\n", "\n-  city: Rome\n"} {
		assert.Contains(u, shown, part)
	}
	assert.NotRegexp(u, "web|kubeawait.io|managedFields|uid|\x1b", shown)
	assert.NotContains(u, u.run(1, second, "diff -f - --release shop").stdout.String(), "Rome")
	assert.Contains(u, u.run(1, second, "diff -f - -o json").stdout.String(), `\n-  city: Oslo\n+  city: Bern\n`)
	u.run(0, first, "status -f - --release shop --set skip=true") // nothing was written
	assert.False(u, u.hasConfigMap("new"))

	misspelt := strings.Replace(configMapYAML("site", "Bern"), "\ndata", "\ndta", 1)
	assert.Contains(u, u.run(2, misspelt, "diff -f -").stderr.String(), "was refused")
}

func (u commandUser) seesNoSecretInADiff() {
	secretYAML := func(name, value, annotations string) string {
		return fmt.Sprintf("---\n{apiVersion: v1, kind: Secret, metadata: {name: %s, annotations: {%s}}, stringData: {password: %s}}\n", name, annotations, value)
	}
	u.run(0, secretYAML("db", "first-horse", "")+secretYAML("pruned", "second-horse", "")+secretYAML("kept", "third-horse", "kubeawait.io/keep: 'true'")+
		configMapYAML("a", "first-horse")+configMapYAML("b", "second-horse")+configMapYAML("c", "third-horse"), "apply -f - --release shop")
	next := secretYAML("db", "fourth-horse", "") + configMapYAML("a", "fourth-horse") + configMapYAML("b", "Oslo") + configMapYAML("c", "Oslo")
	assert.NotContains(u, u.run(1, next, "diff -f - --release shop").stdout.String(), "horse")
	run := u.run(1, next, "diff -f - --release shop --prune")
	assert.Contains(u, run.stdout.String(), "\n-  password: '[redacted]' # before\n+  password: '[redacted]' # after\n")
	assert.Contains(u, run.stdout.String(), "\n-  city: '[redacted]' # before\n+  city: '[redacted]' # after\n")
	assert.NotContains(u, run.stdout.String()+run.stderr.String(), "horse")
	assert.NotContains(u, run.stdout.String(), base64.StdEncoding.EncodeToString([]byte("second-horse")))
}

func TestDiffHidesWhatTheCallerNames(t *testing.T) {
	d := newDeployer(t)
	options := d.options("")
	options.Await = []await.Option{await.Redact("hunter22")}
	options.OnProgress = func(item apply.Item) { assert.Empty(t, item.Diff) }
	report, err := d.Diff(d.ctx(), manifestList{d.object("apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: is hunter22}")}, options)
	require.NoError(t, err)
	assert.Contains(t, report.Items[0].Diff, "\n+  a: is [redacted]\n")
}

func (u commandUser) listsReleases() {
	assert.Empty(u, u.run(0, "", "list").stdout.String())
	u.run(0, configMapYAML("dropped", "Oslo"), "apply -f - --release shop")
	u.run(0, configMapYAML("a", "Oslo")+configMapYAML("b", "Oslo"), "apply -f - --release shop --release-version v7")
	for name, release := range map[string]string{"kubeawait-release-newer": "newer", "only-labelled": "other"} {
		stored := corev1apply.ConfigMap(name, u.namespace).WithLabels(map[string]string{"kubeawait.io/release": release}).WithData(map[string]string{"format": "99"})
		_, err := cluster.Client.CoreV1().ConfigMaps(u.namespace).Apply(u.Context(), stored, metav1.ApplyOptions{FieldManager: "test"})
		require.NoError(u, err)
	}

	for _, line := range []string{"list -o json", "list -o json -A -n default"} {
		run := u.run(0, "", line)
		var listed []string
		for line := range strings.Lines(run.stdout.String()) {
			var release struct {
				Name, Namespace, Version, Error string
				Size                            int
			}
			require.NoError(u, json.Unmarshal([]byte(line), &release))
			if release.Namespace == u.namespace {
				listed = append(listed, fmt.Sprintf("%s %q %d %t", release.Name, release.Version, release.Size, release.Error != ""))
			}
		}
		assert.Equal(u, []string{`newer "" 0 true`, `shop "v7" 2 false`}, listed)
		assert.Contains(u, run.stderr.String(), "upgrade kubeawait")
	}
}
