package resources

import (
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// RevisionKey is the annotation in which the Deployment controller numbers a Deployment's rollouts and their ReplicaSets.
const RevisionKey = "deployment.kubernetes.io/revision"

// SameTemplate compares pod templates as the Deployment controller does.
func SameTemplate(a, b *corev1.PodTemplateSpec) bool {
	withoutHash := func(metadata metav1.ObjectMeta) *metav1.ObjectMeta {
		metadata.Labels = maps.Clone(metadata.Labels)
		delete(metadata.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
		return &metadata
	}
	return equality.Semantic.DeepEqual(withoutHash(a.ObjectMeta), withoutHash(b.ObjectMeta)) && equality.Semantic.DeepEqual(&a.Spec, &b.Spec)
}
