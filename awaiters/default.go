package awaiters

import (
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/catalogue"
	"github.com/kubeawait/kubeawait/internal/resources"
)

// Default returns a fresh registry of the built-in rules.
func Default() *Registry { return Only(slices.Collect(maps.Keys(builtIn()))...) }

// Only returns a fresh registry that awaits just these kinds as [Default] does: by their built-in rule or, for a
// custom kind, by the catalogue of operators or by convention. [Registry.SetFallback] says what happens to all other kinds.
func Only(kinds ...schema.GroupKind) *Registry {
	r, rules := &Registry{}, builtIn()
	for _, kind := range kinds {
		if rule, found := rules[kind]; found || resources.BuiltIn(kind.Group) {
			r.Register(kind.WithVersion(""), rule.over(defaultAwaiter(kind, nil)))
		} else {
			r.named = append(r.named, kind)
		}
	}
	return r
}

// Stored returns an awaiter that does not wait: an object is ready, as unconfirmed, as soon as the API server has it.
// The user's own conditions, such as wait-for, still apply, and a deletion is still awaited.
func Stored() Awaiter {
	const rule = "stored"
	return Awaiter{
		Creation: func(Snapshot) Verdict {
			return Verdict{State: Ready, Message: "stored, and not awaited", Rule: rule, Unconfirmed: true}
		},
		SkipsGenerationCheck: func(v Verdict) bool { return v.Rule == rule },
	}
}

// builtIn returns the built-in rules. Never modify them.
var builtIn = sync.OnceValue(func() map[schema.GroupKind]Awaiter {
	rules := map[schema.GroupKind]Awaiter{}
	add := func(group, kind string, a Awaiter) { rules[schema.GroupKind{Group: group, Kind: kind}] = a }
	add("apps", "Deployment", deployment())
	add("apps", "ReplicaSet", replicaSet())
	add("", "ReplicationController", replicaSet())
	add("apps", "StatefulSet", statefulSet())
	add("apps", "DaemonSet", daemonSet())
	add("batch", "Job", job())
	add("", "Pod", pod())

	add("", "Service", service())
	add("networking.k8s.io", "Ingress", ingress())
	add("", "PersistentVolumeClaim", pvc())
	add("", "PersistentVolume", Awaiter{Creation: Typed(volumeUsable)})
	add("", "Namespace", Awaiter{Creation: Typed(namespaceActive), Delete: namespaceDeletion})
	add("apiextensions.k8s.io", "CustomResourceDefinition", crd())
	add("apiregistration.k8s.io", "APIService", apiService())
	add("", "Secret", Awaiter{Creation: secretFilled})
	add("", "ResourceQuota", Awaiter{Creation: Typed(quotaEnforced)})
	add("policy", "PodDisruptionBudget", budget())
	add("autoscaling", "HorizontalPodAutoscaler", autoscaler())
	add("", "Node", Awaiter{Creation: AllTrue("Ready")})
	add("networking.k8s.io", "ServiceCIDR", Awaiter{Creation: AllTrue("Ready")})
	add("storage.k8s.io", "VolumeAttachment", Awaiter{Creation: Typed(volumeAttached)})
	add("flowcontrol.apiserver.k8s.io", "FlowSchema", flowSchema())
	add("admissionregistration.k8s.io", "ValidatingAdmissionPolicy", Awaiter{Creation: policyTypeChecked})

	add("certificates.k8s.io", "CertificateSigningRequest", Awaiter{Creation: certificateIssued})
	add("certificates.k8s.io", "PodCertificateRequest", Awaiter{Creation: endsWith("Issued", "Denied", "Failed")})
	add("storagemigration.k8s.io", "StorageVersionMigration", Awaiter{Creation: endsWith("Succeeded", "Failed")})
	add("resource.k8s.io", "ResourcePoolStatusRequest", Awaiter{Creation: endsWith("Complete", "Failed")})
	add("lifecycle.k8s.io", "EvictionRequest", Awaiter{Creation: targetEvicted})
	add("lifecycle.k8s.io", "Eviction", Awaiter{Creation: targetEvicted})

	add(gatewayGroup, "GatewayClass", Awaiter{Creation: AllTrue("Accepted")})
	add(gatewayGroup, "Gateway", Awaiter{Creation: gatewayProgrammed})
	for _, kind := range []string{"HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"} {
		add(gatewayGroup, kind, Awaiter{Creation: routeAccepted})
	}
	return rules
})

// defaultAwaiter is for a kind that is not registered, where there is no fallback.
func defaultAwaiter(kind schema.GroupKind, known catalogue.Catalogue) Awaiter {
	switch _, hasRule := builtIn()[kind]; {
	case !resources.BuiltIn(kind.Group):
		return customAwaiter(known)
	case hasRule:
		return Stored()
	}
	return Awaiter{Creation: stored}
}

// stored is the rule for kinds that no controller has to act on.
func stored(Snapshot) Verdict { return Ready.Because("stored") }
