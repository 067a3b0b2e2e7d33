package fakecluster

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// resource is a served kind. All are of the version v1.
type resource struct {
	group, plural, kind string
	hasStatus           bool
}

var resources = []resource{
	{"", "namespaces", "Namespace", true},
	{"", "configmaps", "ConfigMap", false},
	{"", "secrets", "Secret", false},
	{"", "events", "Event", false},
	{"", "persistentvolumeclaims", "PersistentVolumeClaim", true},
	{"", "pods", "Pod", true},
	{"apps", "daemonsets", "DaemonSet", true},
	{"apps", "deployments", "Deployment", true},
	{"apps", "replicasets", "ReplicaSet", true},
	{"apps", "statefulsets", "StatefulSet", true},
	{"batch", "cronjobs", "CronJob", true},
	{"batch", "jobs", "Job", true},
}

func (r resource) groupResource() schema.GroupResource {
	return schema.GroupResource{Group: r.group, Resource: r.plural}
}

func apiVersionOf(group string) string {
	return schema.GroupVersion{Group: group, Version: "v1"}.String()
}

func groupList() metav1.APIGroupList {
	list := metav1.APIGroupList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIGroupList"}}
	for i, r := range resources {
		if r.group != "" && r.group != resources[i-1].group {
			version := metav1.GroupVersionForDiscovery{GroupVersion: apiVersionOf(r.group), Version: "v1"}
			list.Groups = append(list.Groups, metav1.APIGroup{Name: r.group, Versions: []metav1.GroupVersionForDiscovery{version}, PreferredVersion: version})
		}
	}
	return list
}

// resourceList has no resources for an unknown group.
func resourceList(group string) metav1.APIResourceList {
	list := metav1.APIResourceList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"}, GroupVersion: apiVersionOf(group)}
	for _, r := range resources {
		if r.group != group {
			continue
		}
		served := metav1.APIResource{
			Name: r.plural, Kind: r.kind, Namespaced: r.kind != "Namespace", Verbs: []string{"create", "delete", "get", "list", "patch", "update", "watch"},
		}
		list.APIResources = append(list.APIResources, served)
		if r.hasStatus {
			served.Name, served.Verbs = r.plural+"/status", nil
			list.APIResources = append(list.APIResources, served)
		}
	}
	return list
}
