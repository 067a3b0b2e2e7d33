package yaml

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func TestReplacementNeverLosesTheObject(t *testing.T) {
	s := newStack(t, "replace")
	s.up("1-create").succeeds()
	s.up("2-other-name").succeeds("1 replaced")
	require.Equal(t, []string{"second"}, slices.Collect(maps.Keys(s.configMaps())))
	uid := s.configMaps()["second"].UID

	// Here Pulumi creates the same object again, and then deletes "the old one".
	s.up("2-other-name", "--replace", s.state()["settings"].URN).succeeds("was not deleted")
	require.Equal(t, uid, s.configMaps()["second"].UID)
	s.up("3-other-resource").succeeds("was not deleted")
	require.Equal(t, uid, s.configMaps()["second"].UID)

	old := *s
	s.namespace = cluster.Namespace(t)
	s.config["kubeawait:namespace"] = s.namespace
	s.up("3-other-resource").succeeds("1 replaced")
	require.Empty(t, old.configMaps())
	require.Contains(t, s.configMaps(), "second")

	s.destroy().succeeds()
	require.Empty(t, s.configMaps())
}

func TestFailedRenameCanBeReverted(t *testing.T) {
	s := newStack(t, "rename")
	s.up("1-create").succeeds()
	uid := s.configMaps()["settings"].UID
	restored := func() {
		s.up("1-create", "--refresh").succeeds("1 updated")
		require.Equal(t, uid, s.configMaps()["settings"].UID)
		require.Equal(t, "red", s.configMaps()["settings"].Data["colour"])
		require.NotContains(t, s.state(), "new")
	}

	s.up("2-unready").fails()
	require.NotEmpty(t, s.state()["new"].InitErrors)
	s.up("1-create").fails("pulumi up --refresh")
	restored()

	s.up("3-other-fails").fails()
	s.up("1-create").fails("has this one's manifest", "pulumi up --refresh")
	restored()

	// With the same manifest, there is nothing to restore.
	s.up("4-same-manifest").fails()
	s.up("1-create").succeeds("was not deleted")

	// Whichever of the two goes last deletes the object.
	s.up("3-other-fails").fails()
	require.Contains(t, s.state(), "old")
	require.Contains(t, s.state(), "new")
	s.destroy().succeeds()
	require.Empty(t, s.configMaps())
}

func TestGeneratedNameIsKept(t *testing.T) {
	s := newStack(t, "generate-name")
	s.up("1-create").succeeds()
	names := slices.Collect(maps.Keys(s.configMaps()))
	s.refresh("--expect-no-changes").succeeds()
	s.up("2-update").succeeds("1 updated")
	require.Len(t, s.configMaps(), 1)
	require.Equal(t, "blue", s.configMaps()[names[0]].Data["colour"])
	s.destroy().succeeds()
	require.Empty(t, s.configMaps())
}

func TestDrift(t *testing.T) {
	s := newStack(t, "drift")
	configMaps := cluster.Client.CoreV1().ConfigMaps(s.namespace)
	s.up("1-create").succeeds()
	_, err := configMaps.Patch(t.Context(), "settings", types.MergePatchType,
		[]byte(`{"data": {"colour": "green", "extra": "theirs"}}`), metav1.PatchOptions{FieldManager: "hot-fix"})
	require.NoError(t, err)

	s.refresh().succeeds(`"red" => "green"`)
	s.up("1-create").fails("hot-fix", "forceConflicts")
	require.Equal(t, "green", s.configMaps()["settings"].Data["colour"])
	s.up("2-force").succeeds()
	require.Equal(t, map[string]string{"colour": "red", "size": "large", "extra": "theirs"}, s.configMaps()["settings"].Data)
	s.refresh("--expect-no-changes").succeeds()

	require.NoError(t, configMaps.Delete(t.Context(), "settings", metav1.DeleteOptions{}))
	s.refresh().succeeds("1 deleted")
	s.up("1-create").succeeds("1 created")
	require.Contains(t, s.configMaps(), "settings")
}

func TestStrangersObjectIsRefusedAndThenImportedWithTheGivenCommand(t *testing.T) {
	s := newStack(t, "import")
	statefulSets, labels := cluster.Client.AppsV1().StatefulSets(s.namespace), map[string]string{"app": "db"}
	theirs, err := statefulSets.Create(t.Context(), &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Name: "db"},
		Spec: appsv1.StatefulSetSpec{ServiceName: "db", Selector: &metav1.LabelSelector{MatchLabels: labels}, Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: sandbox.ImageHealthy}}},
		}},
	}, metav1.CreateOptions{})
	require.NoError(t, err)

	refusal := s.up("1-adopt").fails("already exists")
	require.NotContains(t, s.state(), "db")
	s.pulumi("import", "--yes", "--skip-preview", "kubeawait:index:Object", "db", "StatefulSet/db").fails("is not like apiVersion=")
	s.importAsAdvised(refusal).succeeds("1 imported", "serviceName: db")

	s.up("1-adopt").succeeds("1 updated")
	ours, err := statefulSets.Get(t.Context(), "db", metav1.GetOptions{})
	require.NoError(t, err)
	require.Equal(t, theirs.UID, ours.UID)
	require.Equal(t, theirs.Spec, ours.Spec)
	s.destroy().succeeds()
	require.Empty(t, s.pods())
}

func TestDefinitionAndItsObjectInOneRun(t *testing.T) {
	s := newStack(t, "crd")
	widgets := cluster.Dynamic.Resource(schema.GroupVersionResource{Group: "yaml.example.com", Version: "v1", Resource: "widgets"}).Namespace(s.namespace)
	s.preview("1-create").succeeds("3 to create")
	up := s.up("1-create").shows("status.phase")
	_, err := widgets.Patch(t.Context(), "widget", types.MergePatchType, []byte(`{"status": {"phase": "Up"}}`), metav1.PatchOptions{}, "status")
	require.NoError(t, err)
	up.succeeds()
	require.Equal(t, "Up", s.state()["crd-test"].Outputs.Phase)
	require.True(t, s.state()["crd-test"].Outputs.Confirmed)

	s.destroy().succeeds()
	_, err = widgets.List(t.Context(), metav1.ListOptions{})
	require.ErrorContains(t, err, "could not find the requested resource")
}

func TestWaitFeedsAnotherResource(t *testing.T) {
	s := newStack(t, "wait")
	services := cluster.Client.CoreV1().Services(s.namespace)
	assign := func(ingress string) {
		_, err := services.Patch(t.Context(), "front", types.MergePatchType,
			[]byte(`{"status": {"loadBalancer": {"ingress": `+ingress+`}}}`), metav1.PatchOptions{}, "status")
		require.NoError(t, err)
	}
	s.preview("1-create").succeeds("3 to create")
	up := s.up("1-create").shows("exist")
	_, err := services.Create(t.Context(), &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: "front"},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}}},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	up.shows("address")
	require.Empty(t, s.configMaps())
	assign(`[{"hostname": "one.example"}]`)
	up.succeeds()
	require.Equal(t, "one.example", s.configMaps()["address"].Data["host"])

	assign(`[{"hostname": "two.example"}]`)
	s.up("2-trigger").succeeds("2 updated")
	require.Equal(t, "two.example", s.configMaps()["address"].Data["host"])

	assign("null")
	s.refresh().succeeds("unhealthy")
	s.destroy().succeeds()
	_, err = services.Get(t.Context(), "front", metav1.GetOptions{})
	require.NoError(t, err, "a wait deletes nothing")
}

func TestProvidersSkipDoesNotEndAWait(t *testing.T) {
	s := newStack(t, "wait-skip")
	s.config["kubeawait:skip"] = "true"
	s.up("1-absent-condition").fails("timed out")
	require.Contains(t, s.state(), "settings")
	require.NotContains(t, s.state(), "ready")
}
