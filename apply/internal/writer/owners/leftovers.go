package owners

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

var accountFields = []string{"serviceAccountName", "serviceAccount"}

var strategies = map[string]string{"Deployment.apps": "strategy", "StatefulSet.apps": "updateStrategy", "DaemonSet.apps": "updateStrategy"}

// Trim is [managed.Trim], and keeps what [Decide] needs to know of an object that one manager has written alone.
func Trim(live *unstructured.Unstructured) {
	paths := [][]string{{"spec", "replicas"}, {"spec", "clusterIP"}, {"spec", "clusterIPs"}, {"spec", "ipFamilyPolicy"}, {"stringData"}}
	pod := resources.PodSpecPath(live.GroupVersionKind().GroupKind())
	for _, name := range accountFields {
		paths = append(paths, slices.Concat(pod, []string{name}))
	}
	managed.Trim(live, paths...)
}

func kindOf(object *unstructured.Unstructured) string {
	return object.GroupVersionKind().GroupKind().String()
}

// leftovers returns what the server or kubectl has filled in for an earlier manifest, and would stay against this one.
// going is what is taken in order to be removed, and others what is left to other managers.
func (d decision) leftovers(going, others managed.Set) []managed.Path {
	return slices.Concat(d.leftoverStrategy(others), d.leftoverAccount(going, others), d.leftoverVolumes(others), d.leftoverValues())
}

// leftoverStrategy finds the default rollingUpdate, which the server refuses beside another type of strategy.
func (d decision) leftoverStrategy(others managed.Set) []managed.Path {
	name := strategies[kindOf(d.object)]
	kind, settings := managed.PathOf("spec", name, "type"), managed.PathOf("spec", name, "rollingUpdate")
	wanted := d.manifest.at(kind)
	if name == "" || wanted != "Recreate" && wanted != "OnDelete" || d.manifest.has(settings) || !d.live.has(settings) {
		return nil
	}
	if wanted == d.live.at(kind) && others.Reaches(settings) { // a DaemonSet may have both
		return nil
	}
	return []managed.Path{settings}
}

// leftoverAccount finds the copies of a service account's name. The server fills in each of
// serviceAccountName and the deprecated serviceAccount from the other, so a dropped one comes back.
func (d decision) leftoverAccount(going, others managed.Set) []managed.Path {
	pod := resources.PodSpecPath(d.object.GroupVersionKind().GroupKind())
	name, alias := append(managed.PathOf(pod...), "f:serviceAccountName"), append(managed.PathOf(pod...), "f:serviceAccount")
	wanted, _ := d.manifest.at(name).(string)
	wantedAlias, _ := d.manifest.at(alias).(string)
	present, _ := d.live.at(name).(string)
	isAssigned := kindOf(d.object) == "Pod" && present == "default"
	if pod == nil || wanted != "" || present == "" || present == wantedAlias || isAssigned || others.Has(name) && !d.manifest.has(name) {
		return nil
	}
	both := []managed.Path{name, alias}
	if !slices.ContainsFunc(both, func(path managed.Path) bool { return d.ours.Has(path) || going.Has(path) || d.manifest.has(path) }) {
		return nil
	}
	return slices.DeleteFunc(both, d.manifest.has)
}

// leftoverVolumes finds the emptyDir that a volume with no source gets, and that the server refuses beside another source.
func (d decision) leftoverVolumes(others managed.Set) (paths []managed.Path) {
	pod := resources.PodSpecPath(d.object.GroupVersionKind().GroupKind())
	if pod == nil {
		return nil
	}
	list := append(managed.PathOf(pod...), "f:volumes")
	volumes, _ := d.manifest.at(list).([]any)
	for _, item := range volumes {
		volume, _ := item.(map[string]any)
		source := slices.Concat(list, managed.Path{fmt.Sprintf(`k:{"name":%q}`, volume["name"]), "f:emptyDir"})
		if len(volume) > 1 && !d.manifest.has(source) && d.live.has(source) && !d.ours.Reaches(source) && !others.Reaches(source) {
			paths = append(paths, source)
		}
	}
	return paths
}

// staysHeadless reports whether the server would keep a clusterIP of None that no one asks for any more.
func (d decision) staysHeadless(others managed.Set) bool {
	address, addresses := managed.PathOf("spec", "clusterIP"), managed.PathOf("spec", "clusterIPs")
	given, _ := d.manifest.at(address).(string)
	givenList, _ := d.manifest.at(addresses).([]any)
	isExternal := d.manifest.at(managed.PathOf("spec", "type")) == string(corev1.ServiceTypeExternalName)
	return kindOf(d.object) == "Service" && d.live.at(address) == corev1.ClusterIPNone && given == "" && len(givenList) == 0 &&
		!isExternal && (d.manifest.has(address) || !others.Has(address) && !others.Has(addresses))
}

// ResetIPFamilyPolicy gives a Service's manifest the default for a dual-stack policy that it drops, which the server would keep. live may be nil.
func ResetIPFamilyPolicy(live, manifest *unstructured.Unstructured, policy Policy) {
	if live == nil || kindOf(live) != "Service" {
		return
	}
	spec, owners := status.Map(manifest.Object, "spec"), managed.Appliers(live, "spec", "ipFamilyPolicy")
	families, _ := spec["ipFamilies"].([]any)
	addresses, _ := spec["clusterIPs"].([]any)
	hasOtherDefault := spec["type"] == string(corev1.ServiceTypeExternalName) || spec["clusterIP"] == corev1.ClusterIPNone && fields.IsEmpty(spec["selector"])
	isDropped := spec != nil && spec["ipFamilyPolicy"] == nil && slices.Equal(owners, []string{policy.Former})
	isDual := status.Field(live.Object, "spec", "ipFamilyPolicy") != string(corev1.IPFamilyPolicySingleStack)
	if isDropped && isDual && !hasOtherDefault && len(families) < 2 && len(addresses) < 2 {
		spec["ipFamilyPolicy"] = string(corev1.IPFamilyPolicySingleStack)
	}
}
