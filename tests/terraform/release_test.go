package terraform

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/tests/internal/app"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

const inventory = "kubeawait-release-app"

func (s *stack) holding(texts ...string) *stack { return s.set("manifests", texts) }

func TestReleaseFromCreateToDestroy(t *testing.T) {
	s := newStack(t, "release")
	v1, v2 := app.Workload("app", sandbox.ImageHealthy), app.Workload("app", sandbox.ImageHealthyV2)
	rest := app.Hook("migrate", "pre-upgrade") + app.Hook("goodbye", "pre-delete") + app.ConfigMap("kept", "blue", "helm.sh/resource-policy: keep")
	shown := s.holding(v1, app.Secret("hunter2-first")+app.ConfigMap("app", "blue"), rest).
		applies(`"create Deployment app"`, "apps/v1,Deployment,app,Ready", "v1,Secret,app,Ready")
	assert.Equal(t, []string{sandbox.ImageHealthy}, s.cluster.pods())
	assert.Contains(t, shown, `address = "`+s.cluster.field(services, "spec.clusterIP"))
	assert.Nil(t, s.cluster.get(jobs, "migrate"))
	s.plansNothing()

	// A change and a prune, from a saved plan.
	plan := s.holding(v2, app.Secret("hunter2-second"), rest).start("plan", "-out=saved")
	shown += plan.ends(0, `changes = [ + "update Deployment app: spec.template.spec.containers[app].image (`+sandbox.ImageHealthy+" -> "+sandbox.ImageHealthyV2+`)",`+
		` + "update Secret app: stringData.password", + "run the pre-upgrade hook Job migrate", + "prune ConfigMap app", ]`)
	assert.Less(t, strings.Count(plan.output.String(), "\n"), 60)
	shown += s.start("apply", "saved").ends(0)
	assert.ElementsMatch(t, []string{sandbox.ImageHealthyV2, "Succeeded"}, s.cluster.pods())
	assert.Nil(t, s.cluster.get(configMaps, "app"))
	assert.NotContains(t, shown, "hunter2")

	// A comment runs no hook.
	migration := s.cluster.get(jobs, "migrate").GetUID()
	s.holding("# the second version\n"+v2, app.Secret("hunter2-second"), rest).applies("await all objects again")
	assert.Equal(t, migration, s.cluster.get(jobs, "migrate").GetUID())

	s.cluster.patch(secrets, "app", `{"stringData": {"password": "hunter2-theirs"}}`)
	s.cluster.remove(services, "app")
	shown = s.applies("repair Secret app: it differs in data.password", "create Service app")
	assert.Equal(t, "aHVudGVyMi1zZWNvbmQ=", s.cluster.field(secrets, "data.password"))
	assert.Contains(t, shown, `address = "`+s.cluster.field(services, "spec.clusterIP"))
	assert.NotContains(t, shown, "hunter2")

	s.readOnly()
	s.start("plan", "-detailed-exitcode").ends(0, "Drift not checked")
	s.env = nil

	s.destroys()
	assert.Equal(t, int64(1), s.cluster.get(jobs, "goodbye").Object["status"].(map[string]any)["succeeded"])
	assert.NotNil(t, s.cluster.get(configMaps, "kept"))
	assert.Nil(t, s.cluster.get(deployments, "app"))
	assert.Nil(t, s.cluster.get(configMaps, inventory))
}

func TestNoFailureDestroysARelease(t *testing.T) {
	s := newStack(t, "release")
	good, broken, data := app.Workload("app", sandbox.ImageHealthy), app.Workload("app", sandbox.ImageCrashLoop), app.ConfigMap("app", "blue")
	s.holding(broken, data).fails(sandbox.CrashLog, "left out of the state")
	uid := s.cluster.uid(configMaps)
	s.holding(app.ConfigMap("of-another-stack", "red")).fails("The creation will be refused", "whose first apply has not succeeded")
	s.holding(good, data).applies("1 to add, 0 to change, 0 to destroy", "The run goes on with it")

	s.holding(broken).fails(sandbox.CrashLog, "prune ConfigMap app")
	assert.False(t, s.state()["app"].Attributes.Ready)
	s.fails(inPlace, sandbox.CrashLog, "prune ConfigMap")
	s.holding(good, data).applies(inPlace)
	assert.Equal(t, sandbox.ImageHealthy, s.cluster.image(deployments))

	s.holding(strings.Replace(good, "selector:", "selectro:", 1), data).start("plan").ends(1, "manifests[0]:2: Deployment", ".spec.selectro")
	s.holding(good, "").fails("no objects in manifests[1], and the prune would delete ConfigMap")
	s.holding(good, data).plansNothing()
	assert.Equal(t, uid, s.cluster.uid(configMaps))

	// Only the user can ask for that.
	s.start("taint", "kubeawait_release.app").ends(0)
	s.holding(data).applies("1 added, 0 changed, 1 destroyed")
	assert.NotEqual(t, uid, s.cluster.uid(configMaps))
}

func TestReleaseOfTheCommandIsRefusedUntilItIsImported(t *testing.T) {
	s := newStack(t, "release")
	app.Apply(t, cluster, app.ConfigMap("app", "blue")+app.ConfigMap("old", "blue"), apply.Options{Namespace: s.cluster.namespace, Release: "app"})
	id, uid := s.cluster.namespace+"/app", s.cluster.uid(configMaps)
	s.holding(app.ConfigMap("app", "red")).fails("already exists, and is managed by the kubeawait command", "tofu import kubeawait_release.NAME "+id)
	assert.Equal(t, "blue", s.cluster.field(configMaps, "data.colour"))

	s.start("import", "kubeawait_release.app", id).ends(0)
	s.applies(inPlace, "prune ConfigMap "+s.cluster.namespace+"/old", "update ConfigMap "+id+": data.colour")
	assert.Equal(t, uid, s.cluster.uid(configMaps))
	assert.Nil(t, s.cluster.get(configMaps, "old"))
	s.plansNothing()

	// Another stack has imported it, so this one must leave it alone.
	s.cluster.patch(configMaps, inventory, `{"metadata": {"annotations": {"kubeawait.io/release-holder": "pulumi-another"}}}`)
	s.holding(app.ConfigMap("app", "green")).startApply("-refresh=false").ends(1, "is now managed by a resource of a Pulumi stack")
	s.startApply("-destroy", "-refresh=false").ends(0, "was not deleted")
	assert.Equal(t, "red", s.cluster.field(configMaps, "data.colour"))
}

func TestReleaseWithUnknownInputs(t *testing.T) {
	s := newStack(t, "release-unknown")
	s.set("kubeconfig", cluster.Kubeconfig).set("known", app.ConfigMap("app", "blue")).set("late", app.ConfigMap("late", "blue"))
	s.applies("changes = (known after apply)", "the run will create ConfigMap app")
	uid := s.cluster.uid(configMaps)

	s.set("late", app.ConfigMap("later", "blue")).applies("0 to add, 2 to change, 0 to destroy")
	assert.Nil(t, s.cluster.get(configMaps, "late"))
	require.NotNil(t, s.cluster.get(configMaps, "later"))
	assert.Equal(t, uid, s.cluster.uid(configMaps))

	s.set("revision", 2).applies("may need to be replaced", "changes = (known after apply)") // and the name proves to be the same

	s.cluster.remove(configMaps, inventory)
	s.set("late", app.ConfigMap("last", "blue")).applies()
	assert.Nil(t, s.cluster.get(configMaps, "later"))
	s.cluster.remove(configMaps, inventory)
	s.destroys()
	assert.Nil(t, s.cluster.get(configMaps, "last"))
}

func TestTwoResourcesCannotShareARelease(t *testing.T) {
	s := newStack(t, "release")
	s.write("second.tf", []byte(`resource "kubeawait_release" "second" {
		name      = "app"
		manifests = [var.manifests[0], "{apiVersion: v1, kind: ConfigMap, metadata: {name: second}}"]
	}`))
	s.holding(app.Workload("app", sandbox.ImageSlow)).fails("two resources describe the release")
	assert.Len(t, s.state(), 1)
}
