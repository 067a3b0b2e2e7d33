package writer

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Autoscalers knows which workloads are autoscaled. It lists a namespace once, when first asked.
type Autoscalers struct {
	mu       sync.Mutex
	scaled   map[core.Key]bool
	listings map[string]error // by namespace
}

// AutoscalersAmong starts with the autoscalers among the inputs of one call.
func AutoscalersAmong(inputs ...core.Input) *Autoscalers {
	a := &Autoscalers{scaled: map[core.Key]bool{}, listings: map[string]error{}}
	for _, i := range core.Active(inputs) {
		a.scaled[scaledBy(inputs[i].Manifest, inputs[i].Ref.Namespace)] = true
	}
	return a
}

// AutoscalersFor is for a caller that writes one object at a time. The autoscaler of a
// built-in workload may be its next, so that workload counts as autoscaled.
func AutoscalersFor(in core.Input) *Autoscalers {
	a := AutoscalersAmong()
	a.scaled[core.KeyOf(in.Ref)] = in.Kind().Group == "apps"
	return a
}

// scaledBy returns the workload that an autoscaler in the namespace targets. KEDA's
// ScaledObject has the field of a HorizontalPodAutoscaler, with defaults for a Deployment.
func scaledBy(autoscaler *unstructured.Unstructured, namespace string) core.Key {
	reference := status.Map(autoscaler.Object, "spec", "scaleTargetRef")
	apiVersion, _ := reference["apiVersion"].(string)
	kind, _ := reference["kind"].(string)
	name, _ := reference["name"].(string)
	workload := schema.FromAPIVersionAndKind(cmp.Or(apiVersion, "apps/v1"), cmp.Or(kind, "Deployment"))
	return core.Key{Group: workload.Group, Kind: workload.Kind, Namespace: namespace, Name: name}
}

// scales reports whether an autoscaler targets the object.
func (a *Autoscalers) scales(ctx context.Context, reader Reader, in core.Input) (bool, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := core.KeyOf(in.Ref)
	if _, listed := a.listings[key.Namespace]; !listed && !a.scaled[key] && key.Namespace != "" {
		listing := core.Listing{Resource: kube.V1("autoscaling", "horizontalpodautoscalers", "HorizontalPodAutoscaler"), Namespace: key.Namespace}
		a.listings[key.Namespace] = reader.List(ctx, listing, func(autoscaler *unstructured.Unstructured) {
			a.scaled[scaledBy(autoscaler, key.Namespace)] = true
		})
	}
	if a.scaled[key] {
		return true, nil
	}
	return false, a.listings[key.Namespace]
}

// keepReplicas takes the count out of a write that would reset what an autoscaler has set.
// The server removes a field that its only owner drops, and the default is one pod.
func (w *write) keepReplicas(ctx context.Context) error {
	replicas, isNull := status.Map(w.in.Manifest.Object, "spec")["replicas"] // "replicas:" with no value, as a template may leave it
	if replicas != nil || w.in.Live == nil {
		return nil
	}
	ours := slices.Contains(managed.Appliers(w.in.Live, "spec", "replicas"), w.policy.Former)
	mayTake := func() bool {
		plan := w.plan(w.in.Live)
		return plan.Going.Has(managed.PathOf("spec", "replicas")) || plan.Incomplete && status.Field(w.in.Live.Object, "spec", "replicas") != nil
	}
	if !isNull && !ours && (!w.policy.TakeAll || !mayTake()) {
		return nil
	}
	keep, err := w.options.Autoscalers.scales(ctx, w.reader, w.in)
	if core.Forbidden.Has(err) {
		keep, err = true, nil
		w.warnings = append(w.warnings, "its replicas stay as they are: the role may not list horizontalpodautoscalers, so one may be scaling it")
	}
	if keep {
		w.in.Manifest, w.policy.KeepReplicas = withReplicas(w.in.Manifest, nil), true
	}
	return err
}

// withReplicas returns a shallow copy of a manifest with another count, or none for nil.
func withReplicas(manifest *unstructured.Unstructured, replicas any) *unstructured.Unstructured {
	changed, spec := core.ShallowCopy(manifest), map[string]any{}
	maps.Copy(spec, status.Map(manifest.Object, "spec"))
	delete(spec, "replicas")
	if replicas != nil {
		spec["replicas"] = replicas
	}
	changed.Object["spec"] = spec
	return changed
}
