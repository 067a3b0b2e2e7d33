package hooks

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
)

func TestOf(t *testing.T) {
	deploy := []Event{PreInstall, PreUpgrade}
	for _, c := range []struct {
		annotations map[string]string
		want        Hook
	}{
		{map[string]string{"argocd.argoproj.io/hook": "Sync"}, Hook{}},
		{map[string]string{"helm.sh/hook": "pre-install, Pre-Upgrade"}, Hook{Mark: "helm.sh/hook: pre-install,Pre-Upgrade", Events: deploy, DeleteBefore: true}},
		{
			map[string]string{"helm.sh/hook": "post-install", "helm.sh/hook-weight": " -5", "helm.sh/hook-delete-policy": "hook-succeeded, hook-failed"},
			Hook{Mark: "helm.sh/hook: post-install", Events: []Event{PostInstall}, Weight: ptr.To(-5), DeleteOnSuccess: true, DeleteOnFailure: true},
		},
		{
			map[string]string{"helm.sh/hook": "test", "helm.sh/hook-weight": "high", "argocd.argoproj.io/hook-delete-policy": "HookFailed"},
			Hook{Mark: "helm.sh/hook: test", Weight: ptr.To(0), DeleteBefore: true},
		},
		{
			map[string]string{"argocd.argoproj.io/hook": "PreSync", "argocd.argoproj.io/hook-delete-policy": "BeforeHookCreation,HookSucceeded"},
			Hook{Mark: "argocd.argoproj.io/hook: PreSync", Events: deploy, DeleteBefore: true, DeleteOnSuccess: true},
		},
	} {
		object := &unstructured.Unstructured{}
		object.SetAnnotations(c.annotations)
		assert.Equal(t, c.want, Of(object), c.annotations)
	}
}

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
