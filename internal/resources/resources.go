// Package resources names the built-in resources that rules watch, and reads their objects.
package resources

import (
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// These resources are served under the same name by every supported cluster, so
// they need no discovery.
var (
	Pods                   = corev1.SchemeGroupVersion.WithResource("pods")
	Nodes                  = corev1.SchemeGroupVersion.WithResource("nodes")
	Events                 = corev1.SchemeGroupVersion.WithResource("events")
	Secrets                = corev1.SchemeGroupVersion.WithResource("secrets")
	ConfigMaps             = corev1.SchemeGroupVersion.WithResource("configmaps")
	PVCs                   = corev1.SchemeGroupVersion.WithResource("persistentvolumeclaims")
	ReplicaSets            = appsv1.SchemeGroupVersion.WithResource("replicasets")
	Deployments            = appsv1.SchemeGroupVersion.WithResource("deployments")
	StatefulSets           = appsv1.SchemeGroupVersion.WithResource("statefulsets")
	DaemonSets             = appsv1.SchemeGroupVersion.WithResource("daemonsets")
	Jobs                   = schema.GroupVersionResource{Group: "batch", Version: "v1", Resource: "jobs"}
	ReplicationControllers = corev1.SchemeGroupVersion.WithResource("replicationcontrollers")
	ControllerRevisions    = appsv1.SchemeGroupVersion.WithResource("controllerrevisions")
	StorageClasses         = storagev1.SchemeGroupVersion.WithResource("storageclasses")
	EndpointSlices         = discoveryv1.SchemeGroupVersion.WithResource("endpointslices")
	CRDs                   = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
)

// Workloads are the resources through which a custom resource may own pods, beside ReplicaSets.
var Workloads = []schema.GroupVersionResource{StatefulSets, Deployments, DaemonSets, Jobs}

// BuiltIn reports whether the API server itself serves the group. The suffix
// k8s.io does not tell: the Gateway API and volume snapshots are custom resources.
func BuiltIn(group string) bool {
	switch group {
	case "", "apps", "autoscaling", "batch", "extensions", "policy",
		"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io",
		"authentication.k8s.io", "authorization.k8s.io", "certificates.k8s.io", "coordination.k8s.io",
		"discovery.k8s.io", "events.k8s.io", "flowcontrol.apiserver.k8s.io", "internal.apiserver.k8s.io",
		"lifecycle.k8s.io", "networking.k8s.io", "node.k8s.io", "rbac.authorization.k8s.io", "resource.k8s.io",
		"scheduling.k8s.io", "storage.k8s.io", "storagemigration.k8s.io":
		return true
	}
	return false
}

// MayBeCustom reports whether a CRD could define the kinds of a group.
func MayBeCustom(group string) bool { return !BuiltIn(group) && strings.Contains(group, ".") }

// RunsToAnEnd reports whether a kind is Job or Pod, the hooks that Helm waits for.
func RunsToAnEnd(kind schema.GroupKind) bool {
	return kind == schema.GroupKind{Group: "batch", Kind: "Job"} || kind == schema.GroupKind{Kind: "Pod"}
}

// A generated name is the first MaxNamePrefix characters of a generateName, and NameSuffix random ones.
const (
	MaxNamePrefix = 58
	NameSuffix    = 5
)

// MayServeOthers reports whether the objects of a group may be something that a workload needs in order to start,
// such as an operator's database. A route or a gateway is not: it is more likely waiting for the workload.
func MayServeOthers(group string) bool {
	return !BuiltIn(group) && group != "gateway.networking.k8s.io"
}

// LastSeen returns when an event last happened, whichever events API wrote it.
func LastSeen(event *corev1.Event) time.Time {
	switch {
	case event.Series != nil:
		return event.Series.LastObservedTime.Time
	case !event.LastTimestamp.IsZero():
		return event.LastTimestamp.Time
	case !event.EventTime.IsZero():
		return event.EventTime.Time
	}
	return event.CreationTimestamp.Time
}
