package awaiters

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/resources"
)

// Default returns a fresh registry of the built-in rules.
func Default() *Registry {
	r := &Registry{}
	add := func(group, kind string, a Awaiter) {
		r.Register(schema.GroupVersionKind{Group: group, Kind: kind}, a)
	}
	add("apps", "Deployment", deployment())
	add("apps", "ReplicaSet", replicaSet())
	add("", "ReplicationController", replicaSet())
	add("apps", "StatefulSet", statefulSet())
	add("apps", "DaemonSet", daemonSet())
	add("batch", "Job", job())
	add("", "Pod", pod())

	add("", "Service", service())
	add("networking.k8s.io", "Ingress", Awaiter{Creation: ingressAddressed})
	add("", "PersistentVolumeClaim", pvc())
	add("", "PersistentVolume", Awaiter{Creation: Typed(volumeUsable)})
	add("", "Namespace", Awaiter{Creation: Typed(namespaceActive), Delete: namespaceDeletion})
	add("apiextensions.k8s.io", "CustomResourceDefinition", crd())
	add("apiregistration.k8s.io", "APIService", Awaiter{Creation: allTrue("Available")})
	add("", "Secret", Awaiter{Creation: secretFilled})
	add("", "ResourceQuota", Awaiter{Creation: Typed(quotaEnforced)})
	add("policy", "PodDisruptionBudget", Awaiter{Creation: budgetObserved})
	add("autoscaling", "HorizontalPodAutoscaler", Awaiter{Creation: stored, Read: autoscalerWarnings})

	add(gatewayGroup, "GatewayClass", Awaiter{Creation: allTrue("Accepted")})
	add(gatewayGroup, "Gateway", Awaiter{Creation: gatewayProgrammed})
	for _, kind := range []string{"HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"} {
		add(gatewayGroup, kind, Awaiter{Creation: routeAccepted})
	}
	return r
}

func defaultHooks(kind schema.GroupKind) (creation, update Hook) {
	if resources.BuiltIn(kind.Group) {
		return stored, stored
	}
	return byConvention, updatedByConvention
}

// stored is the rule for kinds that no controller has to act on.
func stored(Snapshot) Verdict { return ready("stored") }
