// Package outputs has the outputs that a release shares with a wait on many objects: each object's key, and its addresses.
package outputs

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Key names an object in a resource's outputs: Service/web, Service/other-namespace/web, Certificate.cert-manager.io/tls.
func Key(ref await.Ref, ownNamespace string) string {
	kind := ref.GroupVersionKind().GroupKind()
	if resources.BuiltIn(kind.Group) {
		kind.Group = ""
	}
	if ref.Namespace == "" || ref.Namespace == ownNamespace {
		return kind.String() + "/" + ref.Name
	}
	return kind.String() + "/" + ref.Namespace + "/" + ref.Name
}

// HasAddresses reports whether an object is a Service or an Ingress.
func HasAddresses(ref await.Ref) bool {
	kind := ref.GroupVersionKind().GroupKind().String()
	return kind == "Service" || kind == "Ingress.networking.k8s.io"
}

// Addresses returns the host names and IPs of a load balancer, or else a Service's cluster IPs.
func Addresses(live *unstructured.Unstructured) (addresses []string) {
	if live == nil || !HasAddresses(await.RefOf(live)) {
		return nil
	}
	if !IsBalanced(live) {
		addresses, _, _ = unstructured.NestedStringSlice(live.Object, "spec", "clusterIPs")
		return slices.DeleteFunc(addresses, func(ip string) bool { return ip == "None" })
	}
	points, _ := status.Field(live.Object, "status", "loadBalancer", "ingress").([]any)
	for _, point := range points {
		hostname, _ := status.Field(point, "hostname").(string)
		ip, _ := status.Field(point, "ip").(string)
		if hostname+ip != "" {
			addresses = append(addresses, cmp.Or(hostname, ip))
		}
	}
	return addresses
}

// IsBalanced reports whether a Service or an Ingress gets its addresses from a load balancer.
func IsBalanced(object *unstructured.Unstructured) bool {
	return object.GetKind() != "Service" || status.Field(object.Object, "spec", "type") == "LoadBalancer"
}
