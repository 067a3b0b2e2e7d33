package owners

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ClaimProtection is the finalizer that holds a PVC for as long as a pod uses it.
const ClaimProtection = "kubernetes.io/pvc-protection"

// kubernetesOwn are the finalizers that the control plane removes by itself.
var kubernetesOwn = []string{
	metav1.FinalizerDeleteDependents, metav1.FinalizerOrphanDependents, "kubernetes",
	ClaimProtection, "kubernetes.io/pv-protection", "kubernetes.io/pv-controller", "kubernetes.io/vac-protection",
	"batch.kubernetes.io/job-tracking", "customresourcecleanup.apiextensions.k8s.io", "service.kubernetes.io/load-balancer-cleanup",
	"networking.k8s.io/service-cidr-finalizer", "resource.kubernetes.io/delete-protection",
}

// NeedsController reports whether one of the finalizers is that of a controller which is no part of Kubernetes.
func NeedsController(finalizers []string) bool {
	return slices.ContainsFunc(finalizers, func(finalizer string) bool { return !slices.Contains(kubernetesOwn, finalizer) })
}

// GuardsUse reports whether, by its name, a controller's finalizer stays for as long as something uses the object.
func GuardsUse(finalizers []string) bool {
	return slices.ContainsFunc(finalizers, func(finalizer string) bool {
		letters := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(finalizer))
		named := slices.ContainsFunc([]string{"inuse", "usedby", "protection"}, func(word string) bool { return strings.Contains(letters, word) })
		return named && !slices.Contains(kubernetesOwn, finalizer)
	})
}
