// Package hooks reads the hook annotations that charts carry for Helm and Argo CD.
package hooks

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

// annotations has, for each tool, the events that are not part of an install or an upgrade.
// If an object has both annotations, Helm's decides, since such a chart was written for Helm.
var annotations = []struct {
	key       string
	nonDeploy []string
}{
	{"helm.sh/hook", []string{"pre-delete", "post-delete", "pre-rollback", "post-rollback", "test", "test-success", "test-failure"}},
	{"argocd.argoproj.io/hook", []string{"predelete", "postdelete", "syncfail"}},
}

// NotForDeploy returns an object's hook annotation, as "helm.sh/hook: pre-delete", if its
// hooks are only for a deletion, a rollback or a test. Otherwise it returns "".
func NotForDeploy(object *unstructured.Unstructured) string {
	for _, annotation := range annotations {
		value, _ := status.Field(object.Object, "metadata", "annotations", annotation.key).(string)
		events := strings.Fields(strings.ReplaceAll(value, ",", " "))
		if len(events) == 0 {
			continue
		}
		for _, event := range events {
			if !slices.Contains(annotation.nonDeploy, strings.ToLower(event)) {
				return ""
			}
		}
		return annotation.key + ": " + strings.Join(events, ",")
	}
	return ""
}
