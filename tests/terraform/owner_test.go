package terraform

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1 "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/kubeawait/kubeawait/apply"
)

// marks writes the ConfigMap app as a release or a Pulumi stack does.
func (c namespaceClient) marks(manager, annotation string) {
	c.t.Helper()
	object := corev1.ConfigMap("app", c.namespace).WithAnnotations(map[string]string{annotation: "shop/web"}).WithData(map[string]string{"colour": "blue"})
	_, err := cluster.Client.CoreV1().ConfigMaps(c.namespace).Apply(c.t.Context(), object, metav1.ApplyOptions{FieldManager: manager})
	require.NoError(c.t, err)
}

func TestObjectOfAnotherOwnerTakesAnImport(t *testing.T) {
	for name, c := range map[string]struct{ manager, annotation, owner string }{
		"release":                    {apply.DefaultFieldManager, "kubeawait.io/release", "the release shop/web"},
		"stack with its own manager": {"team", "pulumi.kubeawait.io/claim", "a Pulumi stack"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t, "config")
			s.cluster.marks(c.manager, c.annotation)
			uid, id := s.cluster.uid(configMaps), "apiVersion=v1,kind=ConfigMap,namespace="+s.cluster.namespace+",name=app"
			s.fails("it belongs to "+c.owner, "tofu import kubeawait_object.NAME "+id)

			// The first apply writes, although the manifest is just what the import read.
			s.edit("name = var.name", "name = var.name, namespace = var.namespace")
			s.edit("tomap({ colour = var.colour })", "{ colour = var.colour }")
			s.start("import", "kubeawait_object.app", id).ends(0)
			s.applies(inPlace)
			assert.Empty(t, s.cluster.get(configMaps, "app").GetAnnotations(), "its former owner would still delete it")
			s.edit("create_before_destroy = false", "create_before_destroy = true")
			s.startApply("-replace=kubeawait_object.app").ends(0, "1 added, 0 changed, 1 destroyed")
			assert.Equal(t, uid, s.cluster.uid(configMaps))
			s.destroys()
			assert.Nil(t, s.cluster.get(configMaps, "app"))
		})
	}
}

func TestObjectThatAReleaseTookIsNeitherWrittenNorDestroyed(t *testing.T) {
	s := newStack(t, "config")
	s.applies()
	s.cluster.marks(apply.DefaultFieldManager, "kubeawait.io/release")
	s.set("colour", "red").fails("belongs to the release shop/web now", "tofu import")
	s.startApply("-destroy").ends(0, "was not deleted", "the release shop/web")
	assert.Equal(t, "blue", s.cluster.field(configMaps, "data.colour"))
	assert.Empty(t, s.state())
}

func TestSecretImportedFromAReleaseKeepsItsValues(t *testing.T) {
	s := newStack(t, "secret")
	object := corev1.Secret("app", s.cluster.namespace).WithAnnotations(map[string]string{"kubeawait.io/release": "shop/web"}).
		WithData(map[string][]byte{"password": []byte("only-copy"), "binary": {0xff}})
	_, err := cluster.Client.CoreV1().Secrets(s.cluster.namespace).Apply(t.Context(), object, metav1.ApplyOptions{FieldManager: apply.DefaultFieldManager})
	require.NoError(t, err)
	s.start("import", "kubeawait_object.app", "apiVersion=v1,kind=Secret,namespace="+s.cluster.namespace+",name=app").ends(0)
	for _, data := range []map[string]string{nil, {"user": "shop"}, nil} {
		s.set("data", data).applies("1 to change, 0 to destroy")
		assert.Equal(t, encoded("only-copy"), s.cluster.field(secrets, "data.password"))
		assert.Equal(t, encoded("\xff"), s.cluster.field(secrets, "data.binary"))
	}
}
