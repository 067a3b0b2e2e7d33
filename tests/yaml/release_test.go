package yaml

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/tests/internal/app"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// holding writes the texts that the program reads.
func (s *stack) holding(first, second string) *stack {
	s.write("first.yaml", []byte(first))
	s.write("second.yaml", []byte(second))
	return s
}

func (s *stack) webAddress() string {
	service, err := cluster.Client.CoreV1().Services(s.namespace).Get(s.t.Context(), "web", metav1.GetOptions{})
	require.NoError(s.t, err)
	return service.Spec.ClusterIP
}

func TestReleaseFromCreateToDestroy(t *testing.T) {
	const step, crashLog = "1-create", "fatal: [redacted]" // the rest of that line is in the secret text
	s := newStack(t, "release")
	v1, v2, broken := app.Workload("web", sandbox.ImageHealthy), app.Workload("web", sandbox.ImageHealthyV2), app.Workload("web", sandbox.ImageCrashLoop)
	first, second := app.Secret("hunter2-first")+app.ConfigMap("data", "blue"), app.Secret("hunter2-second")+app.ConfigMap("data", "blue")

	shown := s.holding(broken, first+app.ConfigMap("old", "blue")).up(step).fails(crashLog)
	assert.NotContains(t, s.stateFile(), "keeps crashing")
	uid := s.configMaps()["data"].UID
	shown += s.holding(v1, first+app.ConfigMap("old", "blue")).up(step).succeeds("Deployment is Ready", s.webAddress())
	s.serves(sandbox.ImageHealthy, 1)

	shown += s.holding(v2, second).play(step, "up", "--yes", "--diff").succeeds(
		"update Deployment web: spec.template.spec.containers[app].image ("+sandbox.ImageHealthy+" -> "+sandbox.ImageHealthyV2+")",
		"update Secret app: stringData.password", "prune ConfigMap old")
	s.serves(sandbox.ImageHealthyV2, 1)
	assert.NotContains(t, s.configMaps(), "old")

	s.holding(strings.Replace(v2, "selector:", "selectro:", 1), second).preview(step).fails("manifests[0]:2: Deployment", ".spec.selectro")
	s.holding(broken, second).up(step).fails(crashLog)
	s.up(step).fails(crashLog)
	s.holding(v2, second).up(step).succeeds()
	assert.Equal(t, sandbox.ImageHealthyV2, s.webImage())
	s.preview(step, "--refresh", "--expect-no-changes").succeeds()

	_, err := cluster.Client.CoreV1().ConfigMaps(s.namespace).Patch(t.Context(), "data", types.MergePatchType,
		[]byte(`{"data": {"colour": "red"}}`), metav1.PatchOptions{FieldManager: "kubectl-edit"})
	require.NoError(t, err)
	require.NoError(t, cluster.Client.CoreV1().Services(s.namespace).Delete(t.Context(), "web", metav1.DeleteOptions{}))
	s.refresh().succeeds("data is outdated: it differs in data.colour", "web is outdated: it does not exist")
	assert.Contains(t, s.up(step).succeeds(), s.webAddress())
	assert.Equal(t, "blue", s.configMaps()["data"].Data["colour"])
	assert.Equal(t, uid, s.configMaps()["data"].UID)
	assert.NotContains(t, shown+s.stateFile(), "hunter2")

	s.destroy().succeeds()
	assert.Empty(t, s.configMaps())
	assert.Empty(t, s.pods())
}

func TestReleaseIsImportedAndRenamed(t *testing.T) {
	s := newStack(t, "release-import")
	app.Apply(t, cluster, app.ConfigMap("app", "blue")+app.ConfigMap("old", "blue"), apply.Options{Namespace: s.namespace, Release: "app"})
	uid := s.configMaps()["app"].UID
	refusal := s.up("1-adopt").fails("already exists, and is managed by the kubeawait command")
	assert.Equal(t, "blue", s.configMaps()["app"].Data["colour"])

	assert.NotContains(t, s.importAsAdvised(refusal).succeeds(), "failed to validate")
	s.play("1-adopt", "up", "--yes").succeeds("/app: data.colour", "prune ConfigMap "+s.namespace+"/old")
	assert.NotContains(t, s.configMaps(), "old")

	// With the alias the URN is another, so only the record shows that the first release is this resource's.
	s.up("2-other-name-fails").fails("timed out")
	s.up("3-reverted").succeeds()
	assert.Equal(t, "red", s.configMaps()["app"].Data["colour"])

	s.play("4-other-name", "up", "--yes").succeeds("texts that are not known yet", "1 replaced")
	assert.Equal(t, uid, s.configMaps()["app"].UID)
	assert.Equal(t, "green", s.configMaps()["late"].Data["colour"])
	assert.NotContains(t, s.configMaps(), "kubeawait-release-app")

	// Now this stack is like a second one with the same names.
	s.pulumi("state", "delete", "--yes", s.state()["moved"].URN).succeeds()
	s.up("4-other-name").fails("already exists, and is managed by a resource of a Pulumi stack")
}

func TestWaitsOnMany(t *testing.T) {
	s := newStack(t, "many")
	app.HelmUpgrade(t, cluster, s.namespace, 1, app.Workload("web", sandbox.ImageSlow))
	s.config["revision"] = "one"
	s.up("1-create").succeeds(s.webAddress())
	s.serves(sandbox.ImageSlow, 1)
	s.preview("1-create", "--refresh", "--expect-no-changes").succeeds()

	app.HelmUpgrade(t, cluster, s.namespace, 2, app.Workload("web", sandbox.ImageCrashLoop))
	s.config["revision"] = "two"
	s.up("1-create").fails(sandbox.CrashLog)
	assert.True(t, s.state()["chart"].Outputs.WaitFailed)
}

func TestMisspeltFieldFailsThePreview(t *testing.T) {
	newStack(t, "check").preview("1-misspelt").fails(".dtaa: field not declared in schema", "noCheck")
}
