package server

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// settingKey turns stall-timeout into stallTimeout.
func settingKey(name string) resource.PropertyKey {
	words := strings.Split(name, "-")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return resource.PropertyKey(strings.Join(words, ""))
}

func settingsIn(properties resource.PropertyMap) lifecycle.Settings {
	settings := lifecycle.Settings{}
	for _, setting := range await.Settings() {
		settings[setting.Name] = text(properties[settingKey(setting.Name)])
	}
	return settings
}

// failures collects what is wrong with a resource's or the provider's properties.
type failures []*rpc.CheckFailure

// add words the failure itself and leaves its Property empty. Otherwise Pulumi would
// print that property's whole value as the program gave it: a Secret's data, a kubeconfig.
func (f *failures) add(path, reason string) {
	*f = append(*f, &rpc.CheckFailure{Reason: "property " + path + ": " + reason})
}

// checkProperties holds the properties against their schema, and validates each
// setting. It passes what is unknown: Pulumi checks again once it is known.
func checkProperties(properties resource.PropertyMap, schema map[string]property, required ...resource.PropertyKey) (f failures) {
	for _, key := range required {
		if !revealed(properties[key]).HasValue() {
			f.add(string(key), "is required")
		}
	}
	for _, problem := range settingsIn(properties).Problems() {
		f.add(string(settingKey(problem.Field)), strings.TrimPrefix(problem.Reason, problem.Field+": "))
	}
	settings := settingProperties()
	for _, key := range properties.StableKeys() {
		name, value := string(key), revealed(properties[key])
		spec, known := schema[name]
		_, isSetting := settings[name]
		switch {
		case resource.IsInternalPropertyKey(key) || value.IsNull():
		case !known:
			f.add(name, "there is no such property")
		case value.ContainsUnknowns() || isSetting:
		case spec.Type == "boolean" && text(value) != "true" && text(value) != "false":
			f.add(name, "want true or false")
		case spec.Type == "string" && !value.IsString():
			f.add(name, "want a string")
		case spec.Type == "string" && strings.TrimSpace(value.StringValue()) == "":
			f.add(name, "is empty: give a value, or leave the property out")
		}
	}
	return f
}
