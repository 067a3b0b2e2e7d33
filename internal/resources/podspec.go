package resources

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/status"
)

// These are the places where kinds keep a pod spec.
var (
	inPod         = []string{"spec"}
	inPodTemplate = []string{"template", "spec"}
	inWorkload    = []string{"spec", "template", "spec"}
	inCronJob     = []string{"spec", "jobTemplate", "spec", "template", "spec"}
)

var podSpecPaths = map[schema.GroupKind][]string{
	{Kind: "Pod"}:                        inPod,
	{Kind: "PodTemplate"}:                inPodTemplate,
	{Kind: "ReplicationController"}:      inWorkload,
	{Group: "apps", Kind: "Deployment"}:  inWorkload,
	{Group: "apps", Kind: "StatefulSet"}: inWorkload,
	{Group: "apps", Kind: "DaemonSet"}:   inWorkload,
	{Group: "apps", Kind: "ReplicaSet"}:  inWorkload,
	{Group: "batch", Kind: "Job"}:        inWorkload,
	{Group: "batch", Kind: "CronJob"}:    inCronJob,
}

// PodSpecPath returns the path of a built-in kind's pod spec, or nil if it has none. Never modify it.
func PodSpecPath(kind schema.GroupKind) []string { return podSpecPaths[kind] }

// PodSpec returns the spec of the pods that an object runs, not copied, or nil if it runs none, as a PodTemplate does not.
// A custom kind is taken to keep it where a Deployment does.
func PodSpec(kind schema.GroupKind, object map[string]any) map[string]any {
	if path := podSpecPaths[kind]; path != nil && kind.Kind != "PodTemplate" {
		return status.Map(object, path...)
	}
	return status.Map(object, inWorkload...)
}

// Containers returns the init containers and the containers, not copied, of an object of
// any kind that keeps them where a Pod, a Deployment or a CronJob does.
func Containers(object map[string]any) (all []any) {
	for _, path := range [][]string{inPod, inWorkload, inCronJob} {
		for _, field := range []string{"initContainers", "containers"} {
			containers, _ := status.Map(object, path...)[field].([]any)
			all = append(all, containers...)
		}
	}
	return all
}
