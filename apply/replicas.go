package apply

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/inventory"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/status"
)

var autoscalers = builtIn("autoscaling", "horizontalpodautoscalers", "HorizontalPodAutoscaler")

// scaledBy returns the workload that an autoscaler in the namespace targets. KEDA's
// ScaledObject has the field of a HorizontalPodAutoscaler, with defaults for a Deployment.
func scaledBy(autoscaler *unstructured.Unstructured, namespace string) inventory.Key {
	reference := status.Map(autoscaler.Object, "spec", "scaleTargetRef")
	apiVersion, _ := reference["apiVersion"].(string)
	kind, _ := reference["kind"].(string)
	name, _ := reference["name"].(string)
	workload := schema.FromAPIVersionAndKind(cmp.Or(apiVersion, "apps/v1"), cmp.Or(kind, "Deployment"))
	return inventory.Key{Group: workload.Group, Kind: workload.Kind, Namespace: namespace, Name: name}
}

// autoscalerIndex knows which workloads are autoscaled. It lists a namespace once, when first asked.
type autoscalerIndex struct {
	mu       sync.Mutex
	scaled   map[inventory.Key]bool
	listings map[string]error // by namespace
}

// indexAutoscalers gives the targets one index, which starts with the autoscalers among them.
func indexAutoscalers(targets ...*target) {
	index := &autoscalerIndex{scaled: map[inventory.Key]bool{}, listings: map[string]error{}}
	for _, t := range targets {
		index.scaled[scaledBy(t.manifest, t.ref.Namespace)], t.autoscalers = true, index
	}
}

func (c *Client) isAutoscaled(ctx context.Context, t *target) (bool, error) {
	if t.autoscalers == nil { // a provider writes one object at a time, and the autoscaler may be its next
		if t.kind().Group == "apps" {
			return true, nil
		}
		indexAutoscalers(t)
	}
	index, namespace := t.autoscalers, t.ref.Namespace
	index.mu.Lock()
	defer index.mu.Unlock()
	_, listed := index.listings[namespace]
	if !listed && !index.scaled[t.key()] && namespace != "" {
		index.listings[namespace] = c.listAll(ctx, listing{resource: autoscalers, namespace: namespace}, func(autoscaler *unstructured.Unstructured) {
			index.scaled[scaledBy(autoscaler, namespace)] = true
		})
	}
	if index.scaled[t.key()] {
		return true, nil
	}
	return false, index.listings[namespace]
}

// leavesReplicasToAutoscaler reports whether the write would reset a count that must stay.
// The server removes a field that its only owner drops, and the default is one pod.
func (c *Client) leavesReplicasToAutoscaler(ctx context.Context, t *target, manager string) (bool, error) {
	replicas, given := status.Map(t.manifest.Object, "spec")["replicas"]
	null := given && t.live != nil // as a template leaves it
	resets := replicas == nil && (null || slices.Contains(managed.Appliers(t.live, "spec", "replicas"), manager))
	if !resets {
		return false, nil
	}
	scaled, err := c.isAutoscaled(ctx, t)
	if isForbidden(err) {
		t.warnings = append(t.warnings, "its replicas stay as they are: the role may not list horizontalpodautoscalers, so one may be scaling it")
		return true, nil
	}
	return scaled, err
}

// withReplicas returns a shallow copy of a manifest with another count, or none for nil.
func withReplicas(manifest *unstructured.Unstructured, replicas any) *unstructured.Unstructured {
	changed, spec := shallowCopy(manifest), map[string]any{}
	maps.Copy(spec, status.Map(manifest.Object, "spec"))
	delete(spec, "replicas")
	if replicas != nil {
		spec["replicas"] = replicas
	}
	changed.Object["spec"] = spec
	return changed
}
