package apply

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/status"
)

// immutable is a field that the API server will not let a write change.
type immutable struct {
	path string
	// byDefault is what the server stores if the manifest leaves the field out.
	byDefault any
	// assigned says that the cluster fills the field in. Then only two given values
	// can be told to differ.
	assigned bool
	// when, if set, says whether the field is immutable in this change.
	when func(before, after map[string]any) bool
	// except are the keys, at any depth within the field, that can change.
	except []string
	// defaults are what the server fills in for keys at any depth within the field.
	// Spelling one out, or dropping it, changes nothing and must not cost the object.
	defaults map[string]any
	// mutatedOnAdmission says that admission rules often rewrite the field's values, so that an
	// imported one does not show what its manifest said.
	mutatedOnAdmission bool
	// base64 says that the server stores the field's values without their line breaks.
	base64 bool
}

func (f immutable) excepts(key string) bool { return slices.Contains(f.except, key) }

var podDefaults = map[string]any{
	"dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler", "terminationGracePeriodSeconds": 30, "enableServiceLinks": true,
	"restartPolicy": "Always", "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
	"protocol": "TCP", "defaultMode": 0o644, "apiVersion": "v1", "hostNetwork": false, "readOnly": false,
	"scheme": "HTTP", "timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3,
}

var (
	selector = immutable{path: "spec.selector"}
	roleRef  = []immutable{{path: "roleRef.kind"}, {path: "roleRef.name"}}
)

var immutables = map[schema.GroupKind][]immutable{
	{Group: "apps", Kind: "Deployment"}: {selector},
	{Group: "apps", Kind: "ReplicaSet"}: {selector},
	{Group: "apps", Kind: "DaemonSet"}:  {selector},
	{Group: "apps", Kind: "StatefulSet"}: {selector, {path: "spec.serviceName", byDefault: ""},
		{path: "spec.podManagementPolicy", byDefault: "OrderedReady"},
		{path: "spec.volumeClaimTemplates", except: []string{"apiVersion", "kind", "status"}, defaults: map[string]any{"volumeMode": "Filesystem"}}},
	{Group: "batch", Kind: "Job"}: {{path: "spec.selector", assigned: true}, {path: "spec.template", defaults: podDefaults},
		{path: "spec.completionMode", byDefault: "NonIndexed"}, {path: "spec.completions", byDefault: 1, when: notIndexed},
		{path: "spec.podFailurePolicy"}, {path: "spec.successPolicy"}, {path: "spec.backoffLimitPerIndex"}, {path: "spec.managedBy"}},
	{Kind: "Pod"}: {{path: "spec", defaults: podDefaults, mutatedOnAdmission: true,
		except: []string{"image", "activeDeadlineSeconds", "tolerations", "schedulingGates"}}},
	{Kind: "Service"}: {{path: "spec.clusterIP", assigned: true, when: notHeadless}, {path: "spec.clusterIP", when: headless},
		{path: "spec.loadBalancerClass", assigned: true}},
	{Kind: "ConfigMap"}: {{path: "immutable", when: markedImmutable}, {path: "data", when: markedImmutable},
		{path: "binaryData", when: markedImmutable, base64: true}},
	{Kind: "Secret"}: {{path: "type", byDefault: "Opaque"}, {path: "immutable", when: markedImmutable},
		{path: "data", when: markedImmutable, base64: true}, {path: "stringData", when: markedImmutable}},
	{Kind: "PersistentVolumeClaim"}: {{path: "spec.accessModes"}, selector, {path: "spec.volumeMode", byDefault: "Filesystem"},
		{path: "spec.storageClassName", assigned: true}, {path: "spec.volumeName", assigned: true},
		{path: "spec.dataSource", assigned: true}, {path: "spec.dataSourceRef", assigned: true}},
	{Kind: "PersistentVolume"}: {{path: "spec.volumeMode", byDefault: "Filesystem"}, {path: "spec.nodeAffinity", assigned: true},
		{path: "spec.csi", except: []string{"controllerExpandSecretRef"}}, {path: "spec.hostPath.path"}, {path: "spec.local.path"},
		{path: "spec.nfs.server"}, {path: "spec.nfs.path"}},
	{Kind: "ResourceQuota"}: {{path: "spec.scopes"}},

	{Group: "rbac.authorization.k8s.io", Kind: "RoleBinding"}:        roleRef,
	{Group: "rbac.authorization.k8s.io", Kind: "ClusterRoleBinding"}: roleRef,

	{Group: "storage.k8s.io", Kind: "StorageClass"}: {{path: "provisioner"}, {path: "parameters"},
		{path: "reclaimPolicy", byDefault: "Delete"}, {path: "volumeBindingMode", byDefault: "Immediate"}},
	{Group: "scheduling.k8s.io", Kind: "PriorityClass"}: {{path: "value", byDefault: 0},
		{path: "preemptionPolicy", byDefault: "PreemptLowerPriority"}},

	{Group: "networking.k8s.io", Kind: "IngressClass"}:         {{path: "spec.controller"}},
	{Group: "node.k8s.io", Kind: "RuntimeClass"}:               {{path: "handler"}},
	{Group: "discovery.k8s.io", Kind: "EndpointSlice"}:         {{path: "addressType"}},
	{Group: "gateway.networking.k8s.io", Kind: "GatewayClass"}: {{path: "spec.controllerName"}},
}

func markedImmutable(before, _ map[string]any) bool { return before["immutable"] == true }

func notIndexed(before, _ map[string]any) bool {
	return status.Map(before, "spec")["completionMode"] != "Indexed"
}

func headless(before, after map[string]any) bool {
	return status.Map(before, "spec")["clusterIP"] == "None" || status.Map(after, "spec")["clusterIP"] == "None"
}

func notHeadless(before, after map[string]any) bool { return !headless(before, after) }
