package terraform

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func TestImport(t *testing.T) {
	s := newStack(t, "job")
	s.cluster.create(jobs, `
apiVersion: batch/v1
kind: Job
metadata: {name: app}
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers: [{name: app, image: "`+sandbox.ImageHealthy+`", resources: {requests: {cpu: 100m}}}]`)
	uid := s.cluster.uid(jobs)

	refusal := s.set("image", sandbox.ImageHealthy).fails("already exists")
	command := regexp.MustCompile(`tofu import kubeawait_object.NAME (\S+)`).FindStringSubmatch(refusal)
	require.NotNil(t, command, refusal)
	s.start("import", "kubeawait_object.app", "app").ends(1, "Invalid import ID")
	s.start("import", "kubeawait_object.app", command[1]+"-not").ends(1, "non-existent")
	s.start("import", "kubeawait_object.app", command[1]).ends(0)

	// The server's defaults in the template are no reason to run the Job again. Another image is.
	s.set("image", sandbox.ImageHealthyV2).plans("must be replaced")
	s.set("image", sandbox.ImageHealthy).set("force", true).applies(inPlace) // to the server, 0.1 is not its own 100m
	assert.Equal(t, uid, s.cluster.uid(jobs))
	s.plansNothing()
}

func TestImportedStatefulSetIsNotReplacedForItsDefaults(t *testing.T) {
	s := newStack(t, "claims")
	s.cluster.create(statefulSets, `
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: app}
spec:
  replicas: 0
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec: {containers: [{name: app, image: "`+sandbox.ImageHealthy+`"}]}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`)
	uid := s.cluster.uid(statefulSets)
	s.start("import", "kubeawait_object.app", "apiVersion=apps/v1,kind=StatefulSet,namespace="+s.cluster.namespace+",name=app").ends(0)

	s.set("size", "2Gi").plans(inPlace, "cannot change spec.volumeClaimTemplates")
	// The server finds a conflict, since its defaults make the claim templates differ from ours. But the write would not change them.
	s.set("size", "1Gi").applies(inPlace)
	assert.Equal(t, uid, s.cluster.uid(statefulSets))
	s.plansNothing()
}

func TestDrift(t *testing.T) {
	s := newStack(t, "config")
	s.applies()
	s.cluster.patch(configMaps, "app", `{"data": {"theirs": "no drift"}}`)
	s.plansNothing()

	s.cluster.patch(configMaps, "app", `{"data": {"colour": "red"}}`)
	s.fails(`colour = "red" -> "blue"`, stranger, "force_conflicts = true")
	assert.Equal(t, "red", s.cluster.field(configMaps, "data.colour"))
	s.set("force", true).applies(inPlace)
	assert.Equal(t, "map[colour:blue theirs:no drift]", s.cluster.field(configMaps, "data"))

	s.cluster.remove(configMaps, "app")
	s.applies("1 added, 0 changed, 0 destroyed")
	assert.Equal(t, "blue", s.cluster.field(configMaps, "data.colour"))

	// A stranger's object of the same name is not ours to destroy.
	s.cluster.remove(configMaps, "app")
	s.cluster.create(configMaps, `{apiVersion: v1, kind: ConfigMap, metadata: {name: app}}`)
	s.startApply("-destroy", "-refresh=false").ends(0, "another object has taken its name")
	assert.NotNil(t, s.cluster.get(configMaps, "app"))
}

func TestPlanNeedsOnlyTheRightToRead(t *testing.T) {
	s := newStack(t, "config")
	s.applies()
	reader := cluster.Account(t, s.cluster.namespace, sandbox.Rights{Namespace: []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"configmaps"}, Verbs: []string{"get"}},
	}})
	s.env = []string{"KUBE_CONFIG_PATH=" + reader.Kubeconfig}
	s.start("plan", "-detailed-exitcode").ends(0, "Drift not checked")
}

func TestMistypedAnnotationInTheClusterOnlyWarns(t *testing.T) {
	s := newStack(t, "config")
	s.applies()
	s.cluster.patch(configMaps, "app", `{"metadata": {"annotations": {"kubeawait.io/timout": "5m"}}}`)
	s.start("plan", "-detailed-exitcode").ends(0, "kubeawait.io/timout")
	s.set("colour", "red").applies("kubeawait.io/timout")
	s.destroys()
	assert.Nil(t, s.cluster.get(configMaps, "app"))
}

func TestRefreshSeesLostHealth(t *testing.T) {
	s := newStack(t, "address")
	run := s.startApply()
	s.until("the Service exists", func() bool { return s.cluster.get(services, "app") != nil })
	s.cluster.patch(services, "app", `{"status": {"loadBalancer": {"ingress": [{"hostname": "lb.example"}]}}}`, "status")
	run.ends(0, `address = "lb.example"`)

	s.cluster.patch(services, "app", `{"status": {"loadBalancer": {"ingress": null}}}`, "status")
	s.plans(inPlace, "ready = false -> (known after apply)")

	// What is not awaited is not expected to be ready.
	s.set("skip", []string{"update", "delete"}).applies()
	assert.False(t, s.state()["app"].Attributes.Confirmed)
	s.plansNothing()
}

func TestChangeOfIdentityReplaces(t *testing.T) {
	s := newStack(t, "config")
	s.applies()
	s.set("name", "other").applies("must be replaced")
	assert.Nil(t, s.cluster.get(configMaps, "app"))
	assert.NotNil(t, s.cluster.get(configMaps, "other"))

	old := s.cluster
	s.cluster.namespace = cluster.Namespace(t)
	s.set("namespace", s.cluster.namespace).applies("must be replaced")
	assert.Nil(t, old.get(configMaps, "other"))
	assert.NotNil(t, s.cluster.get(configMaps, "other"))
}

func TestSuccessorKeepsTheObject(t *testing.T) {
	s := newStack(t, "config")
	s.applies()
	uid := s.cluster.uid(configMaps)
	s.edit("create_before_destroy = false", "create_before_destroy = true")
	s.startApply("-replace=kubeawait_object.app").ends(0, "1 added, 0 changed, 1 destroyed")
	assert.Equal(t, uid, s.cluster.uid(configMaps))

	s.edit(`"kubeawait_object" "app"`, `"kubeawait_object" "renamed"`)
	s.edit("create_before_destroy = true", "create_before_destroy = false")
	s.applies("1 added, 0 changed, 1 destroyed")
	assert.Equal(t, "blue", s.cluster.field(configMaps, "data.colour"))
}

func TestPlanNeedsNoClusterAndNoDefinition(t *testing.T) {
	s := newStack(t, "definition")
	widgets := schema.GroupVersionResource{Group: s.cluster.namespace + ".example.com", Version: "v1", Resource: "widgets"}
	s.env = []string{"KUBE_CONFIG_PATH=" + s.dir + "/absent"}
	s.set("kubeconfig", cluster.Kubeconfig).start("plan", "-out=plan").ends(0, "5 to add")
	s.startApply("plan").ends(0)
	assert.Equal(t, "map[mixed:[1 two <nil>] ratio:0.5 size:1]", s.cluster.field(widgets, "spec"))
	generated := s.state()["generated"].Attributes.ID
	assert.Contains(t, generated, "name=note-")
	s.plansNothing()

	// A manifest that is unknown at plan time is updated, and not replaced on a guess.
	uid := s.cluster.uid(widgets)
	s.set("size", 2).applies("may need to be replaced", "0 destroyed")
	assert.Equal(t, "2", s.cluster.field(widgets, "spec.size"))
	assert.Equal(t, uid, s.cluster.uid(widgets))
	assert.Equal(t, generated, s.state()["generated"].Attributes.ID)

	// Nor does a connection that is unknown again lose the objects.
	s.startApply("-replace=terraform_data.cluster").ends(0, "Not refreshed", "1 added, 0 changed, 1 destroyed")
	s.destroys()
	assert.Nil(t, s.cluster.get(widgets, "app"))
}
