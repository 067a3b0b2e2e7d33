package keep

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubeawait/kubeawait/internal/annotations"
)

const release = "ops/shop"

var groups = map[string]string{
	"Deployment": "apps/", "ReplicaSet": "apps/", "StatefulSet": "apps/", "Job": "batch/", "CronJob": "batch/", "Widget": "example.com/",
	"CustomResourceDefinition": "apiextensions.k8s.io/", "Role": "rbac.authorization.k8s.io/", "RoleBinding": "rbac.authorization.k8s.io/",
}

// parse takes "Kind name", and then the inside of a YAML flow map. The UID is the name, and the namespace is app.
func parse(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	words := strings.SplitN(text+" ", " ", 3)
	object := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{"+words[2]+"}"), &object.Object))
	object.SetAPIVersion(groups[words[0]] + "v1")
	object.SetKind(words[0])
	object.SetName(words[1])
	object.SetUID(types.UID(words[1]))
	if words[0] != "Namespace" && words[0] != "CustomResourceDefinition" && words[0] != "PersistentVolume" {
		object.SetNamespace(cmp.Or(object.GetNamespace(), "app"))
	}
	return object
}

// writtenBy gives an object the release's annotation, as set by a manager.
func writtenBy(t *testing.T, object *unstructured.Unstructured, manager string, operation metav1.ManagedFieldsOperationType) *unstructured.Unstructured {
	t.Helper()
	require.NoError(t, unstructured.SetNestedField(object.Object, release, "metadata", "annotations", annotations.Release))
	owned := `"f:annotations": {"f:kubeawait.io/release": {}}`
	if object.GetOwnerReferences() != nil {
		owned += `, "f:ownerReferences": {}`
	}
	fields := &metav1.FieldsV1{Raw: []byte(`{"f:metadata": {` + owned + `}}`)}
	object.SetManagedFields([]metav1.ManagedFieldsEntry{{Manager: manager, Operation: operation, FieldsV1: fields}})
	return object
}

func ours(t *testing.T, texts ...string) (objects []Object) {
	t.Helper()
	for _, text := range texts {
		objects = append(objects, Describe(writtenBy(t, parse(t, text), "kubeawait", metav1.ManagedFieldsOperationApply)))
	}
	return objects
}

func theirs(t *testing.T, texts ...string) (objects []Object) {
	t.Helper()
	for _, text := range texts {
		objects = append(objects, Describe(parse(t, text)))
	}
	return objects
}

// kept returns "name: why" for each candidate that stays.
func kept(removal Removal, candidates []Object) (lines []string) {
	removal.Release = release
	for i, reason := range removal.Reasons(candidates) {
		if reason.Stays() {
			lines = append(lines, candidates[i].Name+": "+reason.Why)
		}
	}
	return lines
}

func TestMarks(t *testing.T) {
	for metadata, want := range map[string]string{
		`annotations: {}`: "",
		`annotations: {helm.sh/resource-policy: keep}`:                                     "prune delete",
		`annotations: {helm.sh/resource-policy: " Keep "}`:                                 "prune delete",
		`annotations: {helm.sh/resource-policy: delete}`:                                   "",
		`labels: {helm.sh/resource-policy: keep}`:                                          "",
		`annotations: {argocd.argoproj.io/sync-options: Prune=false}`:                      "prune",
		`annotations: {argocd.argoproj.io/sync-options: "Validate=false, Delete=false"}`:   "delete",
		`annotations: {argocd.argoproj.io/sync-options: "Prune=confirm,Delete=confirm"}`:   "prune delete",
		`annotations: {argocd.argoproj.io/sync-options: "PruneLast=false,Prune=true"}`:     "",
		`annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}`:                       "prune delete",
		`labels: {kustomize.toolkit.fluxcd.io/prune: disabled}`:                            "prune delete",
		`annotations: {kustomize.toolkit.fluxcd.io/prune: enabled}`:                        "",
		`annotations: {cli-utils.sigs.k8s.io/on-remove: keep}`:                             "prune delete",
		`annotations: {client.lifecycle.config.k8s.io/deletion: detach}`:                   "prune delete",
		`annotations: {kapp.k14s.io/delete-strategy: orphan}`:                              "prune delete",
		`annotations: {kubeawait.io/keep: "true", helm.sh/resource-policy: delete}`:        "prune delete",
		`annotations: {kubeawait.io/keep: "false", helm.sh/resource-policy: keep}`:         "",
		`annotations: {kubeawait.io/keep: flase}`:                                          "prune delete",
		`annotations: {kubeawait.io/keep: "false", kubeawait.io/release-borrowed: "true"}`: "prune delete",
	} {
		var keptBy []string
		for _, removal := range []string{"prune", "delete"} {
			if kept(Removal{Prune: removal == "prune"}, ours(t, "Secret key metadata: {"+metadata+"}")) != nil {
				keptBy = append(keptBy, removal)
			}
		}
		assert.Equal(t, want, strings.Join(keptBy, " "), metadata)
	}
}

func TestACopiedAnnotationIsNoEvidence(t *testing.T) {
	const child, plain = "Secret copy metadata: {ownerReferences: [{uid: parent}]}", "Secret copy"
	for _, c := range []struct {
		object, manager string
		operation       metav1.ManagedFieldsOperationType
		stays           bool
	}{
		{child, "kube-controller-manager", metav1.ManagedFieldsOperationUpdate, true},
		{plain, "kubeawait", metav1.ManagedFieldsOperationUpdate, true},
		{child, "operator", metav1.ManagedFieldsOperationApply, true},
		{child, "kubeawait", metav1.ManagedFieldsOperationApply, false},
		{plain, "team", metav1.ManagedFieldsOperationApply, false},
	} {
		reason := Removal{Release: release}.OwnReason(Describe(writtenBy(t, parse(t, c.object), c.manager, c.operation)))
		assert.Equal(t, c.stays, reason.Kind == NotOurs, "%+v", c)
	}
}

func TestWhatAPodNeeds(t *testing.T) {
	candidates := ours(t, "ConfigMap x", "Secret x", "ServiceAccount x", "PersistentVolumeClaim x")
	for spec, want := range map[string]string{
		`containers: [{name: x, image: x}]`:                                            "",
		`containers: [{envFrom: [{configMapRef: {name: x}}]}]`:                         "ConfigMap",
		`containers: [{envFrom: [{configMapRef: {name: x, optional: true}}]}]`:         "",
		`containers: [], initContainers: [{envFrom: [{secretRef: {name: x}}]}]`:        "Secret",
		`containers: [{env: [{value: x}, {valueFrom: {configMapKeyRef: {name: x}}}]}]`: "ConfigMap",
		`containers: [{env: [{valueFrom: {secretKeyRef: {name: x}}}]}]`:                "Secret",
		`containers: [], volumes: [{configMap: {name: x}}, {secret: {secretName: x}}]`: "ConfigMap Secret",
		`containers: [], volumes: [{projected: {sources: [{configMap: {name: x}}]}}]`:  "ConfigMap",
		`containers: [], volumes: [{projected: {sources: [{secret: {name: x}}]}}]`:     "Secret",
		`containers: [], volumes: [{csi: {nodePublishSecretRef: {name: x}}}]`:          "Secret",
		`containers: [], volumes: [{persistentVolumeClaim: {claimName: x}}]`:           "PersistentVolumeClaim",
		`containers: [], imagePullSecrets: [{name: x}], serviceAccountName: x`:         "Secret ServiceAccount",
	} {
		var needed []string
		for i, reason := range (Removal{Release: release, Others: theirs(t, "Pod p spec: {"+spec+"}")}).Reasons(candidates) {
			if reason.Stays() {
				needed = append(needed, candidates[i].Kind)
			}
		}
		assert.Equal(t, want, strings.Join(needed, " "), spec)
	}
}

const (
	uses     = `spec: {containers: [{envFrom: [{configMapRef: {name: old}}]}]}`
	template = `template: {` + uses + `}`
	helmKeep = `metadata: {annotations: {helm.sh/resource-policy: keep}}`
	widgets  = `CustomResourceDefinition widgets spec: {group: example.com, names: {kind: Widget}}`
	deleting = `deletionTimestamp: "2026-01-01T00:00:00Z"`
	canary   = `StatefulSet db spec: {updateStrategy: {rollingUpdate: {partition: 1}}}`
)

func ownedBy(uid string, more ...string) string {
	return fmt.Sprintf("metadata: {ownerReferences: [{uid: %s}], %s}, ", uid, strings.Join(more, ", "))
}

func TestWhatStaysKeepsOthers(t *testing.T) {
	type texts = []string
	for name, c := range map[string]struct{ candidates, staying, around, want texts }{
		"a pod that has finished or is terminating needs nothing": {
			candidates: texts{"ConfigMap old"},
			around:     texts{"Pod a status: {phase: Succeeded}, " + uses, "Pod b metadata: {" + deleting + "}, " + uses},
		},
		"nor does one in another namespace": {candidates: texts{"ConfigMap old"}, around: texts{"Pod a metadata: {namespace: other}, " + uses}},
		"nor the pods of a workload that goes too": {
			candidates: texts{"ConfigMap old", "Deployment web spec: {" + template + "}"},
			around:     texts{"ReplicaSet rs " + ownedBy("web") + "spec: {replicas: 1, " + template + "}", "Pod a " + ownedBy("rs") + uses},
		},
		"nor an earlier ReplicaSet or a finished Job": {
			candidates: texts{"ConfigMap old"}, staying: texts{"Deployment web"},
			around: texts{
				"ReplicaSet rs " + ownedBy("web") + "spec: {replicas: 0, " + template + "}",
				`Job j status: {conditions: [{type: Complete, status: "True"}]}, spec: {` + template + "}",
			},
		},
		"a paused Deployment's ReplicaSet": {
			candidates: texts{"ConfigMap old"}, staying: texts{"Deployment web spec: {paused: true}"},
			around: texts{"ReplicaSet rs " + ownedBy("web") + "spec: {replicas: 1, " + template + "}"},
			want:   texts{"old: ReplicaSet app/rs still needs it"},
		},
		"a pod that restarts below a partition": {
			candidates: texts{"ConfigMap old"}, staying: texts{canary}, around: texts{"Pod db-0 " + ownedBy("db", deleting) + uses},
			want: texts{"old: Pod app/db-0 still needs it"},
		},
		"an optional ConfigMap stays only for pods that are held back": {
			candidates: texts{"ConfigMap old", "ConfigMap dropped"}, staying: texts{"Deployment web spec: {paused: true}", "StatefulSet db"},
			around: texts{
				"ReplicaSet rs " + ownedBy("web"), "Pod a " + ownedBy("rs") + "spec: {containers: [], volumes: [{configMap: {name: old, optional: true}}]}",
				"Pod db-0 " + ownedBy("db") + "spec: {containers: [], volumes: [{configMap: {name: dropped, optional: true}}]}",
			},
			want: texts{"old: Pod app/a still needs it"},
		},
		"a CronJob between its runs": {
			candidates: texts{"ConfigMap old"}, staying: texts{"CronJob nightly spec: {jobTemplate: {spec: {" + template + "}}}"},
			want: texts{"old: CronJob app/nightly still needs it"},
		},
		"a needed account keeps its rights and its pull Secret": {
			candidates: texts{
				"Role reader", "RoleBinding binding roleRef: {kind: Role, name: reader}, subjects: [{kind: ServiceAccount, name: account}]",
				"Secret pull", "ServiceAccount account imagePullSecrets: [{name: pull}]",
			},
			around: texts{"Pod a spec: {containers: [], serviceAccountName: account}"},
			want: texts{
				"reader: RoleBinding app/binding still needs it", "binding: ServiceAccount app/account still needs it",
				"pull: ServiceAccount app/account still needs it", "account: Pod app/a still needs it",
			},
		},
		"rights are revoked from an account that the manifests still hold": {
			candidates: texts{"RoleBinding binding subjects: [{kind: ServiceAccount, name: account}]"}, staying: texts{"ServiceAccount account"},
		},
		"a kept claim keeps its volume and its Namespace": {
			candidates: texts{"Namespace app", "PersistentVolume disk", "PersistentVolumeClaim data spec: {volumeName: disk}, " + helmKeep},
			want: texts{
				"app: PersistentVolumeClaim app/data would go with it", "disk: PersistentVolumeClaim app/data still needs it",
				"data: it is marked helm.sh/resource-policy: keep",
			},
		},
		"someone else's claim keeps its volume": {
			candidates: texts{"PersistentVolume disk spec: {claimRef: {namespace: app, name: data}}, status: {phase: Bound}"},
			want:       texts{"disk: PersistentVolumeClaim app/data still needs it"},
		},
		"so does one that was bound after its write": {
			candidates: texts{"PersistentVolume disk spec: {claimRef: {namespace: app, name: data}}, status: {phase: Bound}"}, staying: texts{"PersistentVolumeClaim data"},
			want: texts{"disk: PersistentVolumeClaim app/data still needs it"},
		},
		"a claim and its volume go together": {
			candidates: texts{"PersistentVolume disk spec: {claimRef: {namespace: app, name: data}}, status: {phase: Bound}", "PersistentVolumeClaim data spec: {volumeName: disk}"},
		},
		"a kept volume would be erased without its claim": {
			candidates: texts{
				"PersistentVolume disk spec: {persistentVolumeReclaimPolicy: Delete, claimRef: {namespace: app, name: data}}, status: {phase: Bound}, " + helmKeep,
				"PersistentVolumeClaim data",
			},
			want: texts{"disk: it is marked helm.sh/resource-policy: keep", "data: PersistentVolume disk still needs it"},
		},
		"a kept volume keeps its driver's Secret": {
			candidates: texts{"PersistentVolume disk spec: {csi: {nodeStageSecretRef: {namespace: app, name: login}}}, " + helmKeep, "Secret login"},
			want:       texts{"disk: it is marked helm.sh/resource-policy: keep", "login: PersistentVolume disk still needs it"},
		},
		"the owner of a kept object": {
			candidates: texts{"Widget sealed", "Secret key " + ownedBy("sealed", `annotations: {kubeawait.io/keep: "true"}`)},
			want:       texts{"sealed: Secret app/key would go with it", "key: it is marked kubeawait.io/keep"},
		},
		"and of a borrowed one": {
			candidates: texts{"Widget sealed", "Secret key " + ownedBy("sealed", `annotations: {kubeawait.io/release-borrowed: "true"}`)},
			want:       texts{"sealed: Secret app/key would go with it", "key: it existed before the release wrote to it, and no apply took ownership"},
		},
		"what is terminating is awaited all the same": {candidates: texts{"ConfigMap old metadata: {" + deleting + "}"}, around: texts{"Pod a " + uses}},

		"a Namespace goes with strays": {candidates: texts{"Namespace app", "ConfigMap old"}, around: texts{"ServiceAccount default", "Secret stray"}},
		"but not with another release's object": {
			candidates: texts{"Namespace app"}, around: texts{"Secret db metadata: {annotations: {kubeawait.io/release: ops/orders}}"},
			want: texts{"app: Secret app/db of the release ops/orders would go with it"},
		},
		"or its inventory": {
			candidates: texts{"Namespace app"}, around: texts{"ConfigMap kubeawait-release-orders metadata: {labels: {kubeawait.io/release: orders}}"},
			want: texts{"app: ConfigMap app/kubeawait-release-orders of the release app/orders would go with it"},
		},
		"or Helm's record": {
			candidates: texts{"Namespace app"}, around: texts{"Secret record metadata: {labels: {owner: helm, name: db}}"},
			want: texts{"app: Secret app/record of the Helm release db would go with it"},
		},
		"or an object of Helm": {
			candidates: texts{"Namespace app"}, around: texts{"Secret db metadata: {annotations: {meta.helm.sh/release-name: db}}"},
			want: texts{"app: Secret app/db of the Helm release db would go with it"},
		},
		"or of a Pulumi stack": {
			candidates: texts{"Namespace app"}, around: texts{"Secret db metadata: {annotations: {pulumi.kubeawait.io/claim: a1}}"},
			want: texts{"app: Secret app/db of a Pulumi stack would go with it"},
		},
		"or what an earlier deletion kept": {
			candidates: texts{"Namespace app"}, around: texts{"PersistentVolumeClaim data " + helmKeep},
			want: texts{"app: PersistentVolumeClaim app/data would go with it"},
		},
		"a CRD goes with the release's objects and their children": {
			candidates: texts{widgets, "Widget ours"}, around: texts{"Widget child " + ownedBy("ours"), "Widget grandchild " + ownedBy("child")},
		},
		"but not with a stranger's": {
			candidates: texts{widgets, "Namespace app"}, around: texts{"Widget a " + ownedBy("b"), "Widget b " + ownedBy("a")},
			want: texts{"widgets: Widget app/a would go with it", "app: Widget app/a would go with it"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, kept(Removal{Staying: ours(t, c.staying...), Others: theirs(t, c.around...)}, ours(t, c.candidates...)))
		})
	}
}

func TestOrphanedPodsStillNeedTheirConfiguration(t *testing.T) {
	candidates := ours(t, "ConfigMap old", "StatefulSet db")
	candidates[1].Orphans = true
	assert.Equal(t, []string{"old: Pod app/a still needs it"}, kept(Removal{Others: theirs(t, "Pod a "+ownedBy("db")+uses)}, candidates))
}

func TestADryRunCountsOnlyThePodsThatTheWriteWouldLeave(t *testing.T) {
	for workload, stays := range map[string]bool{"StatefulSet db": false, canary: true, "StatefulSet db spec: {updateStrategy: {type: OnDelete}}": true} {
		removal := Removal{Prune: true, Staying: []Object{DescribeDryRun(parse(t, workload))}, Others: theirs(t, "Pod db-0 "+ownedBy("db")+uses)}
		assert.Equal(t, stays, kept(removal, ours(t, "ConfigMap old")) != nil, workload)
	}
}

func TestWithoutPodsOnlyAHeldBackWorkloadKeepsConfiguration(t *testing.T) {
	for workload, stays := range map[string]bool{"StatefulSet db": false, canary: true} {
		removal := Removal{Prune: true, Staying: ours(t, workload), PodsHidden: map[string]bool{"app": true}}
		assert.Equal(t, stays, kept(removal, ours(t, "ConfigMap old")) != nil, workload)
	}
}
