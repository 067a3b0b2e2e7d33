// Package play acts the parts of the workload controllers and the kubelet on a fake
// cluster, one step at a time, so that a test chooses the order of the steps.
package play

import (
	"fmt"
	"maps"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
)

// Cluster is what a rollout is played on.
type Cluster interface {
	Put(runtime.Object) *unstructured.Unstructured
	Edit(runtime.Object, func(*unstructured.Unstructured)) *unstructured.Unstructured
	Remove(runtime.Object)
}

// Rollout is one revision of a workload. It is not safe for concurrent use.
type Rollout struct {
	// Want is the number of pods that the spec asks for; 1 where it has no say.
	Want int
	// Pods are those made so far, by index.
	Pods map[int]*unstructured.Unstructured
	// Owner is the owner of the pods: a Deployment's ReplicaSet, once made, or the workload.
	Owner *unstructured.Unstructured

	cluster  Cluster
	workload *unstructured.Unstructured
	template corev1.PodTemplateSpec
	revision string
}

// New prepares the rollout of a write. It changes nothing yet.
func New(cluster Cluster, written *unstructured.Unstructured) *Rollout {
	r := &Rollout{Want: 1, Pods: map[int]*unstructured.Unstructured{}, cluster: cluster, workload: written, revision: strconv.FormatInt(written.GetGeneration(), 10)}
	if replicas, found, _ := unstructured.NestedInt64(written.Object, "spec", "replicas"); found {
		r.Want = int(replicas)
	}
	template, _, _ := unstructured.NestedMap(written.Object, "spec", "template")
	if written.GetKind() == "Pod" {
		template = written.Object
	}
	must(runtime.DefaultUnstructuredConverter.FromUnstructured(template, &r.template))
	if r.template.Spec.RestartPolicy == "" {
		r.template.Spec.RestartPolicy = corev1.RestartPolicyAlways
	}
	if written.GetKind() != "Deployment" {
		r.Owner = written
	}
	return r
}

func (r *Rollout) meta(name string, owner *unstructured.Unstructured) metav1.ObjectMeta {
	labels := map[string]string{}
	maps.Copy(labels, r.template.Labels)
	return metav1.ObjectMeta{
		Name: name, Namespace: r.workload.GetNamespace(), Labels: labels,
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())},
	}
}

// Start makes a Deployment's ReplicaSet. For other kinds it does nothing.
func (r *Rollout) Start() {
	if r.Owner != nil {
		return
	}
	set := &appsv1.ReplicaSet{ObjectMeta: r.meta(r.workload.GetName()+"-r"+r.revision, r.workload)}
	set.Annotations = map[string]string{"deployment.kubernetes.io/revision": r.revision}
	set.Spec.Replicas = ptr.To(int32(r.Want))
	template, _, _ := unstructured.NestedMap(r.workload.Object, "spec", "template")
	must(runtime.DefaultUnstructuredConverter.FromUnstructured(template, &set.Spec.Template))
	r.cluster.Remove(set) // that of an earlier Deployment of this name
	r.Owner = r.cluster.Put(set)
}

// Pod makes pod i, if it does not exist, and gives it a status.
func (r *Rollout) Pod(i int, status corev1.PodStatus) *unstructured.Unstructured {
	r.Start()
	if r.workload.GetKind() == "Pod" {
		r.Pods[i] = r.workload
	}
	if pod := r.Pods[i]; pod != nil {
		return r.cluster.Edit(pod, func(u *unstructured.Unstructured) { u.Object["status"] = content(&status) })
	}
	name := fmt.Sprintf("%s-r%s-%d", r.workload.GetName(), r.revision, i)
	if r.workload.GetKind() == "StatefulSet" {
		name = fmt.Sprintf("%s-%d", r.workload.GetName(), i)
	}
	pod := &corev1.Pod{ObjectMeta: r.meta(name, r.Owner), Spec: *r.template.Spec.DeepCopy(), Status: status}
	pod.Spec.NodeName = fmt.Sprintf("node-%d", i)
	pod.Labels["pod-template-generation"], pod.Labels[appsv1.ControllerRevisionHashLabelKey] = r.revision, "r"+r.revision
	pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = "r" + r.revision
	r.cluster.Remove(pod) // a StatefulSet reuses its names
	r.Pods[i] = r.cluster.Put(pod)
	return r.Pods[i]
}

// All gives every wanted pod a status.
func (r *Rollout) All(status corev1.PodStatus) {
	for i := range r.Want {
		r.Pod(i, status)
	}
}

// RemovePods deletes the pods of this revision.
func (r *Rollout) RemovePods() {
	for i, pod := range r.Pods {
		r.cluster.Remove(pod)
		delete(r.Pods, i)
	}
}

// Counts are a controller's view of its pods.
type Counts struct{ Total, Updated, Available int }

// Report writes the workload's status, as of the written generation or of a later
// one with the same template. Each of more may then change it.
func (r *Rollout) Report(c Counts, more ...func(status map[string]any)) {
	r.cluster.Edit(r.workload, func(u *unstructured.Unstructured) {
		status := map[string]any{
			"observedGeneration": r.workload.GetGeneration(),
			"replicas":           c.Total, "updatedReplicas": c.Updated, "readyReplicas": c.Available, "availableReplicas": c.Available,
		}
		annotations := map[string]string{}
		maps.Copy(annotations, u.GetAnnotations())
		switch u.GetKind() {
		case "Pod":
			return
		case "Deployment":
			annotations["deployment.kubernetes.io/revision"] = r.revision
		case "StatefulSet":
			status["updateRevision"], status["currentRevision"] = "r"+r.revision, "r"+r.revision
			if c.Updated < r.Want {
				status["currentRevision"] = "earlier"
			}
		case "DaemonSet":
			annotations["deprecated.daemonset.template.generation"] = r.revision
			status = map[string]any{
				"observedGeneration": r.workload.GetGeneration(), "desiredNumberScheduled": r.Want, "currentNumberScheduled": min(c.Total, r.Want),
				"updatedNumberScheduled": c.Updated, "numberReady": c.Available, "numberAvailable": c.Available,
			}
		case "Job":
			status = map[string]any{"active": c.Total - c.Available, "succeeded": c.Available}
			if c.Available >= r.Want {
				status["conditions"] = []any{map[string]any{"type": "Complete", "status": "True"}}
			}
		}
		for _, change := range more {
			change(status)
		}
		u.Object["status"] = status
		if len(annotations) > 0 {
			u.SetAnnotations(annotations)
		}
	})
}

// Follow makes later reports describe another write with the same template.
func (r *Rollout) Follow(written *unstructured.Unstructured) {
	r.workload, r.Want = written, New(r.cluster, written).Want
}

// Finish reports that the rollout is complete.
func (r *Rollout) Finish() { r.Report(Counts{r.Want, r.Want, r.Want}) }

func content(typed any) map[string]any {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	must(err)
	return fields
}

func must(err error) {
	if err != nil {
		panic("awaittest: " + err.Error())
	}
}
