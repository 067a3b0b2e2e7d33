package mend

import (
	"slices"

	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/status"
)

// dropBuiltInNulls leaves out the keys that have no value. The server would store a zero for one in a map, such as a limit of 0.
func dropBuiltInNulls(object map[string]any, kind string) {
	var spared []string
	switch kind {
	case "ConfigMap", "Secret": // the key is stored with an empty value, and a pod that names it cannot start without it
		for _, values := range []map[string]any{status.Map(object, "data"), status.Map(object, "binaryData")} {
			for key, value := range values {
				if value == nil {
					values[key] = ""
				}
			}
		}
	case "CustomResourceDefinition.apiextensions.k8s.io": // a default may be null
		spared = []string{"schema"}
	case "ControllerRevision.apps":
		spared = []string{"data"}
	case "Job.batch": // to stop sending one of these would remove the labels that the server has put there
		template := status.Map(object, "spec", "template")
		keepEmpty(status.Map(template, "metadata"), "labels")
		keepEmpty(template, "metadata")
	}
	dropNulls(object, spared)
	for _, name := range []string{"strategy", "updateStrategy"} {
		strategy := status.Map(object, "spec", name)
		if (strategy["type"] == "Recreate" || strategy["type"] == "OnDelete") && fields.IsEmpty(strategy["rollingUpdate"]) {
			delete(strategy, "rollingUpdate")
		}
	}
}

func keepEmpty(parent map[string]any, name string) {
	if value, given := parent[name]; given && value == nil {
		parent[name] = map[string]any{}
	}
}

// dropNulls removes the null members of all maps, but does not look into the members with a spared name.
func dropNulls(value any, spared []string) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			if member == nil {
				delete(value, name)
			} else if !slices.Contains(spared, name) {
				dropNulls(member, spared)
			}
		}
	case []any:
		for _, item := range value {
			dropNulls(item, spared)
		}
	}
}

// dropNull removes a member if it is null, or else the null items of its list.
func dropNull(parent map[string]any, name string) {
	switch value := parent[name].(type) {
	case nil:
		delete(parent, name)
	case []any:
		parent[name] = slices.DeleteFunc(value, func(item any) bool { return item == nil })
	}
}
