package hooks

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestNotForDeploy(t *testing.T) {
	for _, c := range []struct{ helm, argo, want string }{
		{},
		{helm: "pre-delete", want: "helm.sh/hook: pre-delete"},
		{helm: " Test-Success ,\n post-rollback,", want: "helm.sh/hook: Test-Success,post-rollback"},
		{helm: "pre-install"},
		{helm: "pre-delete,post-upgrade"},
		{helm: "crd-install"},
		{helm: " , "},
		{argo: "PostDelete,SyncFail", want: "argocd.argoproj.io/hook: PostDelete,SyncFail"},
		{argo: "PreSync"},
		{helm: "pre-delete", argo: "Skip", want: "helm.sh/hook: pre-delete"},
		{helm: "post-install", argo: "PostDelete"},
	} {
		object := &unstructured.Unstructured{}
		object.SetAnnotations(map[string]string{"helm.sh/hook": c.helm, "argocd.argoproj.io/hook": c.argo})
		assert.Equal(t, c.want, NotForDeploy(object), "%+v", c)
	}
}
