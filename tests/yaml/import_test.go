package yaml

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	coreapply "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

const objectType = "kubeawait:index:Object"

func TestImportedObjectsOutliveTheirOriginalManifests(t *testing.T) {
	s := newStack(t, "import")
	var program struct {
		Resources map[string]struct {
			Properties struct{ Manifest *unstructured.Unstructured }
		}
	}
	text, err := os.ReadFile("import/2-originals.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(text, &program))
	var imports []map[string]string
	for name, resource := range program.Resources {
		manifest := resource.Properties.Manifest
		plural, _ := meta.UnsafeGuessKindToResource(manifest.GroupVersionKind())
		live, err := cluster.Dynamic.Resource(plural).Namespace(s.namespace).Create(t.Context(), manifest, metav1.CreateOptions{})
		require.NoError(t, err)
		imports = append(imports, map[string]string{"type": objectType, "name": name, "id": apply.ID(await.RefOf(live))})
	}
	text, err = json.Marshal(map[string]any{"resources": imports})
	require.NoError(t, err)
	s.write("imports.json", text)
	s.pulumi("import", "--file=imports.json", "--yes", "--skip-preview", "--protect=false", "--generate-code=false").succeeds("6 imported")

	// The manifests name no namespace, and neither the kubeconfig's nor the provider's may move them.
	s.config = map[string]string{"kubeawait:skip": "true", "kubeawait:forceConflicts": "true"}
	require.NotContains(t, s.preview("2-originals").succeeds("6 to update"), "replace")
	s.config["kubeawait:namespace"] = "elsewhere"
	s.preview("2-originals").fails("set metadata.namespace")
	s.config["kubeawait:namespace"] = s.namespace
	require.NotContains(t, s.up("2-originals").succeeds("6 updated"), "replace")
	s.preview("2-originals", "--refresh", "--expect-no-changes").succeeds()
}

func TestImportTakesAnObjectOutOfItsRelease(t *testing.T) {
	s := newStack(t, "rename")
	object := coreapply.ConfigMap("settings", s.namespace).WithAnnotations(map[string]string{"kubeawait.io/release": "shop/web"}).
		WithLabels(map[string]string{"colour": "red"}).WithData(map[string]string{"colour": "red"})
	_, err := cluster.Client.CoreV1().ConfigMaps(s.namespace).Apply(t.Context(), object, metav1.ApplyOptions{FieldManager: "ci"})
	require.NoError(t, err)
	s.config["home"] = s.namespace
	s.importAsAdvised(s.up("0-as-imported").fails("it belongs to the release shop/web")).succeeds()
	s.up("0-as-imported").succeeds("1 updated")
	require.NotContains(t, s.configMaps()["settings"].Annotations, "kubeawait.io/release")
	s.preview("0-as-imported", "--expect-no-changes").succeeds()
}

func TestGetAndImportOfAnUnreadyObjectOnlyWarn(t *testing.T) {
	s := newStack(t, "get")
	pod := coreapply.Pod("web", s.namespace).WithSpec(coreapply.PodSpec().
		WithContainers(coreapply.Container().WithName("app").WithImage(sandbox.ImageNeverReady)))
	_, err := cluster.Client.CoreV1().Pods(s.namespace).Apply(t.Context(), pod, metav1.ApplyOptions{FieldManager: "ci"})
	require.NoError(t, err)
	s.config["id"] = "apiVersion=v1,kind=Pod,namespace=" + s.namespace + ",name=web"
	warning := "warning: Pod " + s.namespace + "/web is not ready"

	s.up("1-unready").succeeds(warning, `"web false false"`)
	s.pulumi("import", objectType, "ours", s.config["id"], "--yes", "--skip-preview", "--generate-code=false").succeeds(warning)
	require.True(t, s.state()["ours"].Outputs.WaitFailed, "so that the next run waits")
}

// An import writes nothing, so the object does not show that a resource holds it.
func TestRenameOfAnImportedObjectCanBeReverted(t *testing.T) {
	s := newStack(t, "rename")
	theirs, err := cluster.Client.CoreV1().ConfigMaps(s.namespace).Create(t.Context(), &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: "settings", Labels: map[string]string{"colour": "red"}}, Data: map[string]string{"colour": "red"},
	}, metav1.CreateOptions{FieldManager: apply.DefaultFieldManager})
	require.NoError(t, err)
	s.pulumi("import", objectType, "old", "apiVersion=v1,kind=ConfigMap,namespace="+s.namespace+",name=settings",
		"--yes", "--skip-preview", "--protect=false").succeeds()

	s.config["kubeawait:forceConflicts"], s.config["home"] = "true", s.namespace
	refusal := s.up("3-other-fails").fails()
	s.up("0-as-imported").succeeds()
	require.Equal(t, theirs.UID, s.configMaps()["settings"].UID)
	require.Equal(t, "red", s.configMaps()["settings"].Data["colour"])
	require.Contains(t, refusal, "alias")

	// Once it has been written, it is like any other.
	s.up("1-create").succeeds("1 updated")
	s.up("3-other-fails").fails()
	s.up("1-create", "--refresh").succeeds("was not deleted")
	s.destroy().succeeds()
	require.Empty(t, s.configMaps())
}
