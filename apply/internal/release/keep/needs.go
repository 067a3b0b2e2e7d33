package keep

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

var (
	configMapKind     = schema.GroupKind{Kind: "ConfigMap"}
	secretKind        = schema.GroupKind{Kind: "Secret"}
	accountKind       = schema.GroupKind{Kind: "ServiceAccount"}
	pvcKind           = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	volumeKind        = schema.GroupKind{Kind: "PersistentVolume"}
	priorityClassKind = schema.GroupKind{Group: "scheduling.k8s.io", Kind: "PriorityClass"}
	runtimeClassKind  = schema.GroupKind{Group: "node.k8s.io", Kind: "RuntimeClass"}
	storageClassKind  = schema.GroupKind{Group: "storage.k8s.io", Kind: "StorageClass"}

	usedByPods = map[schema.GroupKind]bool{
		configMapKind: true, secretKind: true, accountKind: true, pvcKind: true, priorityClassKind: true, runtimeClassKind: true,
	}
)

// readNeeds finds the objects without which this one would not start, or would lose its data.
func (o *Object) readNeeds(content map[string]any) {
	spec := content["spec"]
	switch o.kind().String() {
	case "Pod":
		phase := textAt(content, "status", "phase")
		if phase != string(corev1.PodSucceeded) && phase != string(corev1.PodFailed) {
			o.readPod(spec)
		}
	case "ServiceAccount":
		o.needPullSecrets(typed[corev1.ServiceAccount](content).ImagePullSecrets)
	case "PersistentVolumeClaim":
		o.need(volumeKind, "", textAt(spec, "volumeName"))
		if textAt(spec, "volumeName") == "" {
			o.need(storageClassKind, "", textAt(spec, "storageClassName"))
		}
	case "PersistentVolume":
		o.readVolume(typed[corev1.PersistentVolume](content))
	case "RoleBinding.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io":
		o.readBinding(typed[rbacv1.RoleBinding](content))
	default: // a workload, also a custom one that has its template in the usual place
		if !o.makesNoMorePods(content) {
			o.readPod(resources.PodSpec(o.kind(), content))
		}
		partition, _ := status.Number(status.Field(spec, "updateStrategy", "rollingUpdate", "partition"))
		paused, onDelete := status.Field(spec, "paused") == true, textAt(spec, "updateStrategy", "type") == "OnDelete"
		o.keepsOldPods = o.kind().Group == "apps" && (partition > 0 || paused || onDelete)
	}
}

// makesNoMorePods is true of a finished Job, and of a Deployment's earlier ReplicaSets.
func (o *Object) makesNoMorePods(content map[string]any) bool {
	switch o.kind().String() {
	case "ReplicaSet.apps":
		replicas, _ := status.Number(status.Field(content, "spec", "replicas"))
		return replicas == 0 && len(o.owners) > 0
	case "Job.batch":
		conditions, _ := status.Field(content, "status", "conditions").([]any)
		return slices.ContainsFunc(conditions, func(condition any) bool {
			kind := textAt(condition, "type")
			return (kind == "Complete" || kind == "Failed") && textAt(condition, "status") == "True"
		})
	}
	return false
}

func (o *Object) readPod(spec any) {
	if status.Field(spec, "containers") == nil {
		return
	}
	pod := typed[corev1.PodSpec](spec)
	o.need(accountKind, o.Namespace, cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount, "default"))
	o.need(priorityClassKind, "", pod.PriorityClassName)
	o.need(runtimeClassKind, "", ptr.Deref(pod.RuntimeClassName, ""))
	o.needPullSecrets(pod.ImagePullSecrets)
	for _, source := range resources.SourcesOf(&pod) {
		if source.Optional {
			o.optional = append(o.optional, core.Key{Kind: source.Kind, Namespace: o.Namespace, Name: source.Name})
		} else {
			o.need(schema.GroupKind{Kind: source.Kind}, o.Namespace, source.Name)
		}
	}
	for _, volume := range pod.Volumes {
		if volume.PersistentVolumeClaim != nil {
			o.need(pvcKind, o.Namespace, volume.PersistentVolumeClaim.ClaimName)
		}
	}
}

func (o *Object) readVolume(volume corev1.PersistentVolume) {
	csi := volume.Spec.CSI
	if csi != nil {
		for _, secret := range []*corev1.SecretReference{csi.ControllerPublishSecretRef, csi.NodeStageSecretRef, csi.NodePublishSecretRef} {
			if secret != nil {
				o.need(secretKind, secret.Namespace, secret.Name)
			}
		}
	}
	claim := volume.Spec.ClaimRef
	if claim == nil || volume.Status.Phase != corev1.VolumeBound {
		return
	}
	o.boundPVC = &await.Ref{APIVersion: "v1", Kind: pvcKind.Kind, Namespace: claim.Namespace, Name: claim.Name}
	if volume.Spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimRetain { // it is erased once its PVC is gone
		o.need(pvcKind, claim.Namespace, claim.Name)
	}
}

func (o *Object) readBinding(binding rbacv1.RoleBinding) {
	namespace := o.Namespace
	if binding.RoleRef.Kind == "ClusterRole" {
		namespace = ""
	}
	o.need(schema.GroupKind{Group: rbacv1.GroupName, Kind: binding.RoleRef.Kind}, namespace, binding.RoleRef.Name)
	for _, subject := range binding.Subjects {
		if subject.Kind == rbacv1.ServiceAccountKind {
			o.subjects = append(o.subjects, core.Key{Kind: subject.Kind, Namespace: cmp.Or(subject.Namespace, o.Namespace), Name: subject.Name})
		}
	}
}

func (o *Object) needPullSecrets(secrets []corev1.LocalObjectReference) {
	for _, secret := range secrets {
		o.need(secretKind, o.Namespace, secret.Name)
	}
}

func (o *Object) need(kind schema.GroupKind, namespace, name string) {
	if name != "" {
		o.needs = append(o.needs, core.Key{Group: kind.Group, Kind: kind.Kind, Namespace: namespace, Name: name})
	}
}

// typed converts as much of a value as fits. Only a custom resource's may not.
func typed[T any](value any) (converted T) {
	content, _ := value.(map[string]any)
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(content, &converted)
	return converted
}
