package cluster

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/tests/sandbox"
	"github.com/kubeawait/kubeawait/tests/sandbox/race"
)

func TestCommand(t *testing.T) {
	program := filepath.Join(t.TempDir(), "kubeawait")
	require.NoError(t, race.Build("../../cmd/kubeawait", program))

	for name, test := range map[string]func(commandUser){
		"rollout, status and deletion": commandUser.rollsOut,
		"failure":                      commandUser.explainsAFailure,
		"timeouts":                     commandUser.timesOut,
		"interruption":                 commandUser.yieldsToCtrlC,
		"wait":                         commandUser.waitsAsKubectlDoes,
		"selector and deleted objects": commandUser.selectsNothingThatIsBeingDeleted,
		"selector and changes":         commandUser.followsASelection,
		"selector and a Deployment":    func(u commandUser) { u.awaitsTheReplacementOfAPod("Deployment") },
		"selector and a StatefulSet":   func(u commandUser) { u.awaitsTheReplacementOfAPod("StatefulSet") },
		"selector and an evicted pod":  commandUser.passesOverAnEvictedPod,
		"selector and a category":      commandUser.selectsByCategory,
		"wait for a Helm release":      commandUser.awaitsAHelmRelease,
		"wait for a release":           commandUser.awaitsARelease,
		"release":                      commandUser.keepsARelease,
		"rollback":                     commandUser.isNotFooledByARollback,
		"what a release keeps":         commandUser.isToldWhatStays,
		"failed download":              commandUser.losesNothingToAFailedDownload,
		"diff":                         commandUser.seesADiff,
		"diff and Secrets":             commandUser.seesNoSecretInADiff,
		"list":                         commandUser.listsReleases,
		"refusals":                     commandUser.tellsRefusals,
		"unknown kind":                 commandUser.refusesAnUnknownKind,
		"warnings and completion":      commandUser.warnsAndCompletes,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(commandUser{t, program, cluster.Namespace(t)})
		})
	}
}

func (u commandUser) hasConfigMap(name string) bool {
	_, err := cluster.Client.CoreV1().ConfigMaps(u.namespace).Get(u.Context(), name, metav1.GetOptions{})
	require.True(u, err == nil || apierrors.IsNotFound(err), err)
	return err == nil
}

func (u commandUser) rollsOut() {
	web := webYAML(sandbox.ImageSlow)
	run := u.run(0, web, "apply -f - -o json --verbose")
	assert.Equal(u, []commandResult{{Kind: "Deployment", Namespace: u.namespace, Name: "web", State: "Ready", Action: "created", Confirmed: true}}, run.results())
	assert.Contains(u, run.stderr.String(), "Progressing")
	assert.NotContains(u, run.stderr.String(), "\x1b")
	live, err := cluster.Client.AppsV1().Deployments(u.namespace).Get(u.Context(), "web", metav1.GetOptions{})
	require.NoError(u, err)
	assert.EqualValues(u, 1, live.Status.AvailableReplicas)

	u.run(0, web, "status -f -")
	assert.Len(u, u.run(0, "", "status deploy,pods --all -o json").results(), 2)
	u.run(1, "", "status pods -l app=other")
	changed := u.run(1, webYAML(sandbox.ImageHealthy), "status -f - -o json").results()[0]
	assert.True(u, changed.Outdated)
	assert.Equal(u, "Ready", changed.State)
	assert.Equal(u, []string{"spec.template.spec.containers[0].image"}, changed.Paths)

	u.run(0, "", "delete deploy/web")
	pods, err := cluster.Client.CoreV1().Pods(u.namespace).List(u.Context(), metav1.ListOptions{})
	require.NoError(u, err)
	assert.Empty(u, pods.Items)
	u.run(0, web, "delete -f -")
	u.run(2, strings.Replace(web, "apps/v1", "app/v1", 1), "delete -f -")
	assert.Contains(u, u.run(0, "", "delete --release web").stderr.String(), "warning: there is no release web in namespace "+u.namespace)
	assert.Equal(u, "Missing", u.run(1, "", "status deploy web -o json").results()[0].State)
}

func (u commandUser) explainsAFailure() {
	const endless = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: endless, annotations: {kubeawait.io/wait-for: condition=Never}}}\n"
	run := u.run(1, webYAML(sandbox.ImageCrashLoop)+endless, "apply -f - -o json")
	results := run.results()
	require.Len(u, results, 2)
	assert.Equal(u, "Failed", results[0].State)
	assert.True(u, results[1].Unfinished)
	assert.Regexp(u, `(?s)error: Deployment \S+/web failed.*`+sandbox.CrashLog+`.*\n  try: kubectl [^\n]*\n$`, run.stderr.String())
}

func (u commandUser) timesOut() {
	withTimeout := func(timeout string) string {
		return strings.Replace(webYAML(sandbox.ImageNeverReady), "{name: web}", "{name: web, annotations: {kubeawait.io/timeout: "+timeout+"}}", 1)
	}
	assert.Contains(u, u.run(3, withTimeout("1h"), "apply -f - --timeout 3s").stdout.String(), "1 timed out")
	u.run(3, withTimeout("2s"), "apply -f - --timeout 1h")
	u.run(3, "", "wait pods -l app=nothing --timeout 2s")
	u.run(3, "", "wait pods -l app=nothing --set timeout=2s --timeout 0")
	u.run(3, "", "wait pods -l app=nothing --set timeout=1.5 --timeout 0")
}

func (u commandUser) yieldsToCtrlC() {
	run := u.start(webYAML(sandbox.ImageNeverReady), "apply -f -").says("Progressing")
	require.NoError(u, run.process.Process.Signal(os.Interrupt))
	assert.Contains(u, run.exits(130).stdout.String(), "1 unfinished")
}

func (u commandUser) waitsAsKubectlDoes() {
	created := u.start("", "wait cm/site --for=create").says("Missing")
	selected := u.start("", "wait pods -l app=web --for=condition=ready").says("looking for pods")
	u.run(0, configMapYAML("site", "Bern")+webYAML(sandbox.ImageSlow), "apply -f - --set skip=true")
	created.exits(0)
	assert.Contains(u, selected.exits(0).stdout.String(), "1 ready")
	u.run(0, "", "wait deployment.apps/web --for=jsonpath={.status.readyReplicas}=1")
	u.run(3, "", "wait deploy/web --for=condition=Available --for=jsonpath={.status.readyReplicas}=2 --timeout 2s")

	deleted := u.start("", "wait cm/site --for=delete").says("ConfigMap")
	u.run(0, "", "delete cm/site")
	deleted.exits(0)
	u.run(0, "", "wait pods -l app=nothing --for=delete")
}

func (u commandUser) keepsARelease() {
	stays := configMapYAML("stays", "Bern")
	u.run(0, stays+configMapYAML("goes", "Chur"), "apply -f - --release shop --release-version 1")
	assert.Len(u, u.run(0, "", "status --release shop --release-version 1 -o json").results(), 2)
	u.run(1, "", "status --release shop --release-version 2")
	u.run(1, "", "status --release other")

	assert.Regexp(u, `goes +would be pruned`, u.run(0, stays, "apply -f - --release shop --prune --dry-run").stdout.String())
	u.run(2, "# nothing was rendered\n", "apply -f - --release shop --prune")
	assert.True(u, u.hasConfigMap("goes"))
	u.run(0, stays, "apply -f - --release shop --prune")
	assert.False(u, u.hasConfigMap("goes"))

	u.run(0, "", "delete --release shop --dry-run")
	assert.True(u, u.hasConfigMap("stays"))
	u.run(0, "", "delete --release shop")
	assert.False(u, u.hasConfigMap("stays"))
}

func (u commandUser) isToldWhatStays() {
	const hook = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: teardown, annotations: {helm.sh/hook: pre-delete}}}\n"
	theirs := configMapYAML("theirs", "Bern")
	_, err := cluster.Client.CoreV1().ConfigMaps(u.namespace).Create(u.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "theirs"}}, metav1.CreateOptions{})
	require.NoError(u, err)

	assert.Regexp(u, `teardown +skipped`, u.run(0, theirs+hook, "apply -f - --release shop").stdout.String())
	assert.False(u, u.hasConfigMap("teardown"))
	assert.Regexp(u, `theirs +kept.*it existed before`, u.run(0, "", "delete --release shop").stdout.String())
	assert.True(u, u.hasConfigMap("theirs"))

	u.run(0, theirs+"---\n{apiVersion: v1, kind: Namespace, metadata: {name: "+u.namespace+"-own}}\n", "apply -f - --release shop --take-ownership")
	assert.Empty(u, u.run(0, "", "delete --release shop -q").stderr.String(), "a look into the Namespace warns of nothing")
	assert.False(u, u.hasConfigMap("theirs"))
}

func (u commandUser) losesNothingToAFailedDownload() {
	folder := u.TempDir()
	save := func(name, content string) {
		require.NoError(u, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	deploy := "apply --release shop --prune -f " + folder
	save("site.yaml", configMapYAML("site", "Bern"))
	save("key.yaml", configMapYAML("key", "Chur"))
	save("values.yaml", "replicas: 2\n")
	u.run(0, "", deploy)

	save("site.yaml", configMapYAML("site", "Bern")+configMapYAML("new", "Sion"))
	for _, leftover := range []string{"404: Not Found", ""} {
		save("key.yaml", leftover)
		assert.Regexp(u, `error: .*key\.yaml`, u.run(2, "", deploy).stderr.String())
		assert.True(u, u.hasConfigMap("key"))
		assert.False(u, u.hasConfigMap("new"), "nothing is written")
	}
}

func (u commandUser) tellsRefusals() {
	u.run(0, configMapYAML("site", "Bern"), "apply -f - --field-manager rival")
	assert.Regexp(u, `(?s)rival.*--force-conflicts`, u.run(1, configMapYAML("site", "Chur"), "apply -f -").stderr.String())
	u.run(0, configMapYAML("site", "Chur"), "apply -f - --force-conflicts")
	assert.Regexp(u, `error: <stdin>:2: .*dtaa`, u.run(1, configMapYAML("misspelt", "Bern")+"dtaa: {}\n", "apply -f -").stderr.String())

	nobody := cluster.Account(u, u.namespace, sandbox.Rights{})
	assert.Contains(u, u.run(4, configMapYAML("other", "Bern"), "apply -f - --kubeconfig "+nobody.Kubeconfig).stderr.String(), "configmaps")
}

func (u commandUser) refusesAnUnknownKind() {
	run := u.run(2, configMapYAML("site", "Bern")+"---\n{apiVersion: apps/v1, kind: Deploymnet, metadata: {name: web}}\n", "apply -f -")
	assert.Contains(u, run.stderr.String(), "<stdin>:7: Deploymnet")
	assert.False(u, u.hasConfigMap("site"), "nothing is written")
}

func (u commandUser) warnsAndCompletes() {
	risky := strings.Replace(webYAML(sandbox.ImageHealthy), "      containers:", "      nodeSelector: {beta.kubernetes.io/os: linux}\n      containers:", 1)
	assert.Regexp(u, `^warning: .*beta.kubernetes.io/os.*\n$`, u.run(0, risky, "apply -f - -q --set skip=true").stderr.String())

	complete := exec.Command(u.program, "__complete", "wait", "-n", u.namespace, "deploy/")
	complete.Env = cluster.Env()
	choices, err := complete.Output()
	require.NoError(u, err)
	assert.Contains(u, string(choices), "deploy/web\n")
}
