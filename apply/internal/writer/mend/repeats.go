package mend

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/status"
)

// key has the fields that identify an item of a list, each with its default, or nil if it has none.
// The key of a list of plain values is nil.
type key = map[string]any

var (
	byName   = key{"name": nil}
	podLists = map[string]key{
		"containers": byName, "initContainers": byName, "volumes": byName, "resourceClaims": byName, "schedulingGates": byName,
		"imagePullSecrets": {"name": ""}, "hostAliases": {"ip": nil}, "topologySpreadConstraints": {"topologyKey": nil, "whenUnsatisfiable": nil},
	}
	containerLists = map[string]key{
		"env": byName, "ports": {"containerPort": nil, "protocol": "TCP"}, "volumeMounts": {"mountPath": nil}, "volumeDevices": {"devicePath": nil},
	}
)

// dropKnownRepeats mends the lists of pod specs, wherever they are, and a Service's ports. That saves a refused
// request on each apply, and reaches the pod templates of custom resources whose schema does not declare the keys.
func dropKnownRepeats(object map[string]any, kind string) (warnings []string) {
	if kind == "Service" {
		return dropRepeats(status.Map(object, "spec"), "ports", "spec.ports", key{"port": nil, "protocol": "TCP"})
	}
	if kind == "CustomResourceDefinition.apiextensions.k8s.io" { // it is large, and holds none
		return nil
	}
	visit(object, place{}, func(parent map[string]any, name string, at place) {
		pod, _ := parent[name].(map[string]any)
		containers, hasContainers := pod["containers"].([]any)
		if name == "spec" && hasContainers && !slices.ContainsFunc(containers, isPattern) {
			warnings = append(warnings, mendPod(pod, at.path)...)
		}
	})
	return warnings
}

// isPattern tells a policy's rule for containers, with a name such as "*", from a container.
func isPattern(container any) bool {
	name, _ := status.Field(container, "name").(string)
	return container != nil && len(validation.IsDNS1123Label(name)) > 0
}

func mendPod(pod map[string]any, path string) []string {
	warnings := dropRepeatsOfAll(pod, path, podLists)
	for _, name := range []string{"initContainers", "containers"} {
		containers, _ := pod[name].([]any)
		for i, item := range containers {
			container, _ := item.(map[string]any)
			ports := portNumbers(container)
			keepReferences(container)
			warnings = append(warnings, dropRepeatsOfAll(container, fmt.Sprintf("%s.%s[%d]", path, name, i), containerLists)...)
			for kept := range portNumbers(container) {
				delete(ports, kept)
			}
			numberPorts(container, ports)
		}
	}
	return warnings
}

func dropRepeatsOfAll(parent map[string]any, path string, lists map[string]key) (warnings []string) {
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		warnings = append(warnings, dropRepeats(parent, name, path+"."+name, lists[name])...)
	}
	return warnings
}

// dropRepeats leaves the last of the items that have the same key, and drops null items. It warns where they differ.
func dropRepeats(parent map[string]any, name, path string, by key) (warnings []string) {
	items, isList := parent[name].([]any)
	if !isList {
		return nil
	}
	last, warned := map[string]int{}, map[string]bool{}
	identities := make([]string, len(items))
	for i, item := range items {
		identities[i] = identity(item, by)
		last[identities[i]] = i
	}
	kept := make([]any, 0, len(items))
	for i, item := range items {
		id := identities[i]
		switch {
		case item == nil:
		case id == "" || last[id] == i:
			kept = append(kept, item)
		case !warned[id] && !fields.Equal(withDefaults(item, by), withDefaults(items[last[id]], by)):
			warned[id] = true
			warnings = append(warnings, fmt.Sprintf("%s has entries for %s that differ; the last one is used", path, id))
		}
	}
	parent[name] = kept
	return warnings
}

// identity returns an item's key as text, or "" if it lacks a part.
func identity(item any, by key) string {
	if by == nil {
		return asJSON(item)
	}
	members, _ := withDefaults(item, by).(map[string]any)
	var parts []string
	for _, name := range fields.Keys(by, nil) {
		if members[name] == nil {
			return ""
		}
		parts = append(parts, name+"="+asJSON(members[name]))
	}
	return strings.Join(parts, ",")
}

func withDefaults(item any, by key) any {
	members, isMap := item.(map[string]any)
	if !isMap {
		return item
	}
	members = maps.Clone(members)
	for name, value := range by {
		if members[name] == nil {
			members[name] = value
		}
	}
	return members
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value) // a manifest that is not JSON is refused when it is sent
	return string(encoded)
}
