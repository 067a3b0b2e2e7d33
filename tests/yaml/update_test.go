package yaml

import (
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

func TestUpdateWritesWhatChangedAndNothingThatIsIgnored(t *testing.T) {
	s := newStack(t, "ignore")
	deployments, secrets := cluster.Client.AppsV1().Deployments(s.namespace), cluster.Client.CoreV1().Secrets(s.namespace)
	s.config["release"] = "1"
	s.up("1-create").succeeds()
	theirs := metav1.PatchOptions{FieldManager: "someone-else"}
	_, err := deployments.Patch(t.Context(), "web", types.MergePatchType, []byte(`{"spec": {"replicas": 3}}`), theirs, "scale")
	require.NoError(t, err)
	_, err = secrets.Patch(t.Context(), "login", types.MergePatchType, []byte(`{"stringData": {"password": "rotated"}}`), theirs)
	require.NoError(t, err)

	s.config["release"] = "2"
	s.up("1-create").succeeds("4 updated")
	web, err := deployments.Get(t.Context(), "web", metav1.GetOptions{})
	require.NoError(t, err)
	require.Equal(t, "v2", web.Spec.Template.Labels["release"])
	require.EqualValues(t, 3, *web.Spec.Replicas)
	require.Equal(t, "registry.example/healthy:1", s.webImage())
	login, err := secrets.Get(t.Context(), "login", metav1.GetOptions{})
	require.NoError(t, err)
	require.Equal(t, map[string][]byte{"password": []byte("rotated"), "release": []byte("release-2")}, login.Data)
	require.Equal(t, "print(2)", s.configMaps()["script"].Data["__main__.py"])

	// Neither a secret output nor an ignored value leaves a diff.
	s.preview("1-create", "--expect-no-changes").succeeds()
	s.refresh().succeeds()
	s.preview("1-create", "--expect-no-changes").succeeds()
}

func TestNewFieldManagerTakesOverTheFields(t *testing.T) {
	s := newStack(t, "manager")
	s.up("1-create").succeeds()
	s.config["kubeawait:fieldManager"] = "inherits"
	s.up("1-create").succeeds()
	s.refresh("--expect-no-changes").succeeds()

	s.up("2-other-managers").succeeds("3 updated")
	require.Len(t, s.configMaps(), 3)
	for name, object := range s.configMaps() {
		require.Equal(t, map[string]string{"a": "2"}, object.Data, name)
		require.Len(t, object.ManagedFields, 1, name)
		require.Equal(t, name, object.ManagedFields[0].Manager)
	}
}

func TestLargerDiskReplacesAStatefulSetOnlyOnRequest(t *testing.T) {
	s := newStack(t, "disk")
	size := func() string {
		db, err := cluster.Client.AppsV1().StatefulSets(s.namespace).Get(t.Context(), "db", metav1.GetOptions{})
		require.NoError(t, err)
		return db.Spec.VolumeClaimTemplates[0].Spec.Resources.Requests.Storage().String()
	}
	s.config["size"] = "1Gi"
	s.up("1-create").succeeds()

	s.config["size"] = "2Gi"
	s.preview("1-create").fails("cannot change spec.volumeClaimTemplates")
	s.up("1-create").fails("cannot change spec.volumeClaimTemplates", "patch pvc data-db-0", "--cascade=orphan")
	require.Equal(t, "1Gi", size())
	s.up("1-create", "--replace", s.state()["db"].URN).succeeds("1 replaced")
	require.Equal(t, "2Gi", size())

	s.config["size"] = "3Gi"
	s.up("2-replace-on-changes").succeeds("1 replaced")
	require.Equal(t, "3Gi", size())
}
