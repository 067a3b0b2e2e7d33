package keep

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
)

func TestWhatADeletionByManifestsKeeps(t *testing.T) {
	type marks = map[string]string
	const hook, policy, ours = "helm.sh/hook", "helm.sh/resource-policy", "kubeawait.io/keep"
	for name, c := range map[string]struct {
		kind           string
		manifest, live marks
		stays          bool
	}{
		"an ordinary PVC":                      {"PersistentVolumeClaim", nil, nil, false},
		"a PVC that is a hook":                 {"PersistentVolumeClaim", marks{hook: "pre-install"}, nil, true},
		"the same, if its manifest lets it go": {"PersistentVolumeClaim", marks{hook: "pre-install", ours: "false"}, nil, false},
		"a hook that holds no data":            {"ConfigMap", marks{hook: "pre-install"}, nil, false},
		"Helm's mark in the manifest":          {"Secret", marks{policy: "keep"}, nil, true},
		"the same, if the live object says no": {"Secret", marks{policy: "keep"}, marks{ours: "false"}, false},
		"our mark in the manifest wins":        {"Secret", marks{ours: "true"}, marks{ours: "false"}, true},
	} {
		annotated := func(annotations marks) *unstructured.Unstructured {
			o := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": c.kind, "metadata": map[string]any{"name": "data"}}}
			o.SetAnnotations(annotations)
			return o
		}
		assert.Equal(t, c.stays, AmongManifests([]core.Input{{Manifest: annotated(c.manifest), Live: annotated(c.live)}})[0].Stays(), name)
	}
}
