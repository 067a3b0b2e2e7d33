package apply_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/fakecluster"
	"github.com/kubeawait/kubeawait/internal/status"
)

type key = fakecluster.Key

// The two releases. Each has its inventory in the namespace of its name.
const shop, blog = "shop", "blog"

// extra is a Namespace that a release lists while it has an object in it.
const extra = "extra"

// slots are the objects that a release may have. They are few, so that the runs meet. 0 stands for none.
var slots = []key{
	{},
	{Kind: "Job", Namespace: shop, Name: "migrate"},
	{Kind: "ConfigMap", Namespace: shop, Name: "config"},
	{Kind: "Secret", Namespace: shop, Name: "token"},
	{Kind: "ConfigMap", Namespace: extra, Name: "config"},
	{Kind: "Job", Namespace: shop, Name: "index"},
	{Kind: "ConfigMap", Namespace: shop, Name: "flags"},
	{Kind: "Job", Namespace: extra, Name: "report"},
}

func namespaceKey(name string) key { return key{Kind: "Namespace", Name: name} }

// version is the manifests of a release at one time.
type version map[key]spec

// edited returns the next version. The release blog competes only for ordinary ConfigMaps and Secrets, since it may not replace a Job of shop.
func (v version) edited(release string, edits []edit) version {
	next := version{}
	maps.Copy(next, v)
	for _, e := range edits {
		delete(next, slots[e.MoveFrom])
		switch {
		case e.Remove:
			delete(next, slots[e.Slot])
		case release == shop || slots[e.Slot].Kind != "Job" && e.Spec.Hook == "":
			next[slots[e.Slot]] = e.Spec
		}
	}
	return next
}

// complete adds the Namespaces, and an object without which the version could be empty.
func (v version) complete(release string, ownNamespace bool) version {
	all := maps.Clone(v)
	all[key{Kind: "ConfigMap", Namespace: release, Name: "base"}] = spec{}
	for k := range v {
		if k.Namespace == extra {
			all[namespaceKey(extra)] = spec{}
		}
	}
	if ownNamespace && release == shop {
		all[namespaceKey(shop)] = spec{}
	}
	return all
}

// withoutFailures returns edits after which every Job succeeds.
func (v version) withoutFailures() (edits []edit) {
	for slot, k := range slots {
		if s := v[k]; s.Fails {
			s.Fails = false
			edits = append(edits, edit{Slot: slot, Spec: s})
		}
	}
	return edits
}

func (v version) keys() []key { return slices.SortedFunc(maps.Keys(v), key.Compare) }

// dependency returns the object that another is declared to depend on, if there is one.
func (v version) dependency(k key) (key, bool) {
	on := slots[v[k].DependsOn]
	other, listed := v[on]
	return on, listed && other.Hook == "" && other.Wave <= v[k].Wave
}

func (v version) manifests() (all []*unstructured.Unstructured) {
	for _, k := range v.keys() {
		all = append(all, v.manifest(k))
	}
	return all
}

func (v version) manifest(k key) *unstructured.Unstructured {
	s, object, marks := v[k], emptyObject(k), map[string]string{}
	switch {
	case k.Kind == "Namespace":
		marks[keepKey] = "false"
	case s.Hook != "":
		marks[hookKey], marks["helm.sh/hook-weight"], marks["helm.sh/hook-delete-policy"] = s.Hook, strconv.Itoa(s.Wave), s.Policy
	case s.Wave != 0:
		marks[waveKey] = strconv.Itoa(s.Wave)
	}
	if on, depends := v.dependency(k); depends {
		marks[dependsOnKey] = reference(on)
	}
	if s.Keep {
		marks[keepKey] = "true"
	}
	switch k.Kind {
	case "ConfigMap", "Secret":
		object.Object["data"] = map[string]any{"revision": s.content(k)}
	case "Job":
		marks["kubeawait.io/replace"] = "if-needed"
		script := map[string]any{"revision": s.content(k), fakecluster.TakesKey: s.Takes.String(), fakecluster.FailsKey: strconv.FormatBool(s.Fails)}
		object.Object["spec"] = map[string]any{"template": map[string]any{
			"metadata": map[string]any{"annotations": script},
			"spec":     map[string]any{"restartPolicy": "Never", "containers": []any{map[string]any{"name": "job", "image": "job"}}},
		}}
	}
	maps.DeleteFunc(marks, func(_, value string) bool { return value == "" })
	if len(marks) > 0 {
		object.SetAnnotations(marks)
	}
	return object
}

const keepKey, hookKey, waveKey, dependsOnKey = "kubeawait.io/keep", "helm.sh/hook", "kubeawait.io/wave", "config.kubernetes.io/depends-on"

func emptyObject(k key) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetAPIVersion(strings.TrimPrefix(groupOf(k)+"/v1", "/"))
	object.SetKind(k.Kind)
	object.SetNamespace(k.Namespace)
	object.SetName(k.Name)
	return object
}

func groupOf(k key) string {
	if k.Kind == "Job" {
		return "batch"
	}
	return ""
}

func reference(k key) string {
	return strings.Join([]string{groupOf(k), "namespaces", k.Namespace, k.Kind, k.Name}, "/")
}

// content is the text by which an object shows which manifest it is from.
func (s spec) content(k key) string {
	if k.Kind == "Namespace" {
		return ""
	}
	return base64.StdEncoding.EncodeToString(fmt.Append(nil, "revision ", s.Revision, s.Takes, s.Fails))
}

func contentOf(object *unstructured.Unstructured) string {
	path := []string{"data", "revision"}
	if object.GetKind() == "Job" {
		path = []string{"spec", "template", "metadata", "annotations", "revision"}
	}
	content, _ := status.Field(object.Object, path...).(string)
	return content
}

// phase is "pre" or "post" for a hook, and otherwise empty.
func (s spec) phase() string {
	phase, _, _ := strings.Cut(s.Hook, "-")
	return phase
}

// alwaysRuns reports whether a hook is for an install and an upgrade alike.
func (s spec) alwaysRuns() bool { return strings.Contains(s.Hook, ",") }
