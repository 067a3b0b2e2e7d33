package terraform

import (
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

func TestImportedObjectsOutliveTheirOriginalManifests(t *testing.T) {
	s := newStack(t, "originals")
	s.copy("../../yaml/import/2-originals.yaml", "originals.yaml")
	var program struct {
		Resources map[string]struct {
			Properties struct{ Manifest *unstructured.Unstructured }
		}
	}
	require.NoError(t, yaml.Unmarshal([]byte(s.read("originals.yaml")), &program))
	for _, resource := range program.Resources {
		manifest := resource.Properties.Manifest
		plural, _ := meta.UnsafeGuessKindToResource(manifest.GroupVersionKind())
		_, err := cluster.Dynamic.Resource(plural).Namespace(s.cluster.namespace).Create(t.Context(), manifest, metav1.CreateOptions{FieldManager: stranger})
		require.NoError(t, err)
	}

	s.set("home", s.cluster.namespace).plans("6 to import, 1 to add, 6 to change, 0 to destroy")
	// The manifests name no namespace, and the provider's must not move them.
	s.set("home", "elsewhere").fails("set metadata.namespace")
	s.set("home", s.cluster.namespace).applies("6 imported, 1 added, 6 changed, 0 destroyed")
	s.plansNothing()
}
