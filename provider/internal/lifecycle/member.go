package lifecycle

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/status"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
)

// A Member's State is one of these, or that of an object which is not ready.
const (
	// Ready is any state in which a wait succeeds, so that a plan can tell it beforehand.
	Ready    = string(awaiters.Ready)
	missing  = string(awaiters.Missing)
	outdated = "Outdated"
)

// Member is one object of a release, or of a wait on many.
type Member struct {
	await.Ref
	// Key names it in the outputs.
	Key   string `json:"key"`
	State string `json:"state"`
	// Drift says how it differs from its manifest, if it does.
	Drift string `json:"drift,omitempty"`
	// WaitSkipped says that its last write was not awaited, so that a refresh must not ask for a wait either.
	WaitSkipped bool     `json:"waitSkipped,omitempty"`
	Addresses   []string `json:"addresses,omitempty"`
}

// HasAddresses reports whether an object is a Service or an Ingress.
func HasAddresses(ref await.Ref) bool {
	kind := ref.GroupVersionKind().GroupKind().String()
	return kind == "Service" || kind == "Ingress.networking.k8s.io"
}

// Addresses returns those of the Services and Ingresses among some objects, by key.
func Addresses(members []Member) map[string][]string {
	all := map[string][]string{}
	for _, m := range members {
		if HasAddresses(m.Ref) {
			all[m.Key] = m.Addresses
		}
	}
	return all
}

// memberOf describes an object by its report. Its key is that of its manifest, if it has one.
func memberOf(item apply.Item, held contents.Contents, namespace string) Member {
	m := Member{Ref: item.Ref, Key: contents.Key(item.Ref, namespace), State: Ready, Addresses: addressesOf(item.Result.Object)}
	o := held.Find(item.Ref)
	if o != nil {
		m.Key = held.Key(o)
	}
	return m
}

// addressesOf returns the host names and IPs of a load balancer, or else a Service's cluster IPs.
func addressesOf(live *unstructured.Unstructured) (addresses []string) {
	if live == nil || !HasAddresses(await.RefOf(live)) {
		return nil
	}
	if !isBalanced(live) {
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

// isBalanced reports whether a Service or an Ingress gets its addresses from a load balancer.
func isBalanced(object *unstructured.Unstructured) bool {
	return object.GetKind() != "Service" || status.Field(object.Object, "spec", "type") == "LoadBalancer"
}

// objectKey is an object's identity, which is the same in every version of its API group.
func objectKey(ref await.Ref) await.Ref {
	ref.APIVersion = ref.GroupVersionKind().Group
	return ref
}

func membersByObject(members []Member) map[await.Ref]Member {
	all := make(map[await.Ref]Member, len(members))
	for _, m := range members {
		all[objectKey(m.Ref)] = m
	}
	return all
}
