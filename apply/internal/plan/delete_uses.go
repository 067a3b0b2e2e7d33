package plan

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

const claimKind, volumeKind = "PersistentVolumeClaim", "PersistentVolume"

// podSpecOf returns that of a live, built-in workload or Pod, or else nil.
func podSpecOf(in core.Input) map[string]any {
	if in.Live == nil || !resources.BuiltIn(in.Kind().Group) {
		return nil
	}
	return resources.PodSpec(in.Kind(), in.Live.Object)
}

// users has, for each chosen input, the chosen workloads whose pods refer to it. For a volume it has its PVC.
func (r Removal) users(chosen []int) graph {
	places, users := index(r.Inputs, chosen), graph{}
	// A StatefulSet's PVCs are named TEMPLATE-SET-ORDINAL.
	claims := map[core.Key][]int{}
	for _, i := range chosen {
		if ref := r.Inputs[i].Ref; r.is(i, claimKind) {
			key := core.Key{Namespace: ref.Namespace, Name: strings.TrimRight(ref.Name, "0123456789")}
			claims[key] = append(claims[key], i)
		}
	}
	for _, i := range chosen {
		in := r.Inputs[i]
		for _, key := range references(in) {
			if used, ok := places[key]; ok {
				users[used] = append(users[used], i)
			}
		}
		for _, template := range listAt(in, "spec", "volumeClaimTemplates") {
			for _, claim := range claims[core.Key{Namespace: in.Ref.Namespace, Name: textAt(template, "metadata", "name") + "-" + in.Ref.Name + "-"}] {
				users[claim] = append(users[claim], i)
			}
		}
	}
	return users
}

// references returns the objects that a live workload's pods refer to, or the volume of a PVC.
func references(in core.Input) []core.Key {
	if in.Live != nil && in.Kind() == (schema.GroupKind{Kind: claimKind}) {
		return []core.Key{{Kind: volumeKind, Name: textAt(in.Live.Object, "spec", "volumeName")}}
	}
	spec := podSpecOf(in)
	var pod corev1.PodSpec
	if spec == nil || runtime.DefaultUnstructuredConverter.FromUnstructured(spec, &pod) != nil {
		return nil
	}
	keys := []core.Key{accountOf(in), {Group: "scheduling.k8s.io", Kind: "PriorityClass", Name: pod.PriorityClassName}}
	add := func(kind, name string) {
		keys = append(keys, core.Key{Kind: kind, Namespace: in.Ref.Namespace, Name: name})
	}
	for _, source := range resources.SourcesOf(&pod) {
		add(source.Kind, source.Name)
	}
	for _, secret := range pod.ImagePullSecrets {
		add("Secret", secret.Name)
	}
	for _, volume := range pod.Volumes {
		if volume.PersistentVolumeClaim != nil {
			add(claimKind, volume.PersistentVolumeClaim.ClaimName)
		}
	}
	return keys
}

func accountOf(workload core.Input) core.Key {
	name := cmp.Or(textAt(podSpecOf(workload), "serviceAccountName"), "default")
	return core.Key{Kind: rbacv1.ServiceAccountKind, Namespace: workload.Ref.Namespace, Name: name}
}

// withRights returns a test for the workloads whose service account may have a controller's rights:
// it is in a binding that is going, or it is one of their own that we know nothing of.
func (r Removal) withRights() func(workload int) bool {
	going, bound := index(r.Inputs, r.Going), map[core.Key]bool{}
	for _, i := range r.Going {
		for _, subject := range listAt(r.Inputs[i], "subjects") {
			namespace := cmp.Or(textAt(subject, "namespace"), r.Inputs[i].Ref.Namespace)
			bound[core.Key{Kind: textAt(subject, "kind"), Namespace: namespace, Name: textAt(subject, "name")}] = true
		}
	}
	return func(workload int) bool {
		account := accountOf(r.Inputs[workload])
		_, known := going[account]
		return bound[account] || !known && account.Name != "default"
	}
}

// contents has, for each chosen Namespace, CRD or APIService, the chosen inputs that would go with it, or stop working.
func (r Removal) contents(chosen []int) graph {
	places, definers, contents := index(r.Inputs, chosen), map[schema.GroupKind][]int{}, graph{}
	for _, i := range chosen {
		if in := r.Inputs[i]; in.Live != nil {
			if kind, ok := definedKind(in, status.Map(in.Live.Object, "spec")); ok && definers[kind] == nil {
				definers[kind] = []int{i}
			}
		}
	}
	for _, i := range chosen {
		in := r.Inputs[i]
		namespaces := []string{in.Ref.Namespace}
		for _, service := range servicesCalled(in) {
			namespaces = append(namespaces, service.Namespace)
		}
		for _, name := range namespaces {
			if namespace, ok := places[core.Key{Kind: core.Namespace.Kind, Name: name}]; ok {
				contents[namespace] = append(contents[namespace], i)
			}
		}
		for _, kind := range []schema.GroupKind{in.Kind(), {Group: in.Kind().Group}} {
			for _, definer := range definers[kind] {
				contents[definer] = append(contents[definer], i)
			}
		}
	}
	return contents
}

// backends returns the Services that the API server calls because of an object that is going.
func (r Removal) backends() map[core.Key]bool {
	backends := map[core.Key]bool{}
	for _, i := range r.Going {
		for _, service := range servicesCalled(r.Inputs[i]) {
			backends[service] = true
		}
	}
	return backends
}

// servicesCalled returns those of a live webhook configuration, APIService or CRD.
func servicesCalled(in core.Input) (services []core.Key) {
	if in.Live == nil || !resources.BuiltIn(in.Kind().Group) {
		return nil
	}
	spec := in.Live.Object["spec"]
	found := []any{status.Field(spec, "service"), status.Field(spec, "conversion", "webhook", "clientConfig", "service")}
	for _, webhook := range listAt(in, "webhooks") {
		found = append(found, status.Field(webhook, "clientConfig", "service"))
	}
	for _, service := range found {
		if service != nil {
			services = append(services, core.Key{Kind: "Service", Namespace: textAt(service, "namespace"), Name: textAt(service, "name")})
		}
	}
	return services
}

// listAt returns a list of the live object, if there is one.
func listAt(in core.Input, path ...string) []any {
	if in.Live == nil {
		return nil
	}
	list, _ := status.Field(in.Live.Object, path...).([]any)
	return list
}

func textAt(value any, path ...string) string {
	text, _ := status.Field(value, path...).(string)
	return text
}
