package server

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/secret"
)

// keySecretData is a Secret's values as plain text. The schema calls it secret, so a program
// marks it before Pulumi sees it. It is an output where it is no input.
const keySecretData = "secretData"

// manifestOf returns a copy of the manifest in the inputs, with secretData in its stringData.
func manifestOf(inputs resource.PropertyMap) *unstructured.Unstructured {
	manifest := toObject(inputs["manifest"])
	switch given := plain(inputs[keySecretData]).(type) {
	case string: // it is not known yet
		manifest.Object["stringData"] = given
	case map[string]any:
		if manifest.Object["stringData"] == nil {
			delete(manifest.Object, "stringData") // nothing can be set in a null
		}
		for key, value := range given {
			if value != nil {
				_ = unstructured.SetNestedField(manifest.Object, value, "stringData", key) // fails only while stringData is unknown
			}
		}
	}
	return manifest
}

// takeSecretData undoes [manifestOf] for a refreshed manifest. It moves the keys of the inputs'
// secretData out of it, and returns them as the cluster has them.
func takeSecretData(refreshed *unstructured.Unstructured, inputs resource.PropertyMap) resource.PropertyValue {
	data, _ := plain(inputs[keySecretData]).(map[string]any)
	values, _ := refreshed.Object["stringData"].(map[string]any)
	for key, given := range data {
		if now, ok := values[key].(string); ok {
			data[key] = strings.ToValidUTF8(now, "\ufffd")
		} else if given != nil {
			delete(data, key)
		}
		delete(values, key)
	}
	if given, present := toObject(inputs["manifest"]).Object["stringData"]; len(values) == 0 && !present {
		delete(refreshed.Object, "stringData")
	} else if len(values) == 0 && given == nil {
		refreshed.Object["stringData"] = nil
	}
	return hide(resource.NewPropertyValue(data))
}

// secretDataOf returns secretData as an output, which is null for any other kind than Secret.
func secretDataOf(object resource.PropertyValue) resource.PropertyValue {
	live := toObject(object)
	if secret.Is(live) {
		return hide(resource.NewPropertyValue(secret.TextData(live)))
	}
	return resource.NewNullProperty()
}

// hideSecretValues marks the values in a Secret's manifest as secret, whether or not
// the program did. Its keys stay readable, so that a diff can name the one that changed.
func hideSecretValues(manifest resource.PropertyValue) resource.PropertyValue {
	object := toObject(manifest)
	var places [][]string
	switch {
	case secret.Is(object):
		places = secret.Places(object.Object)
	case object.GetKind() == "Secret" || object.GetKind() == unknown:
		places = [][]string{{"data"}, {"stringData"}}
	}
	for _, path := range places {
		manifest = hideAt(manifest, path)
	}
	return manifest
}

// hideAt returns a copy in which the value at the path is secret or, of data and stringData, each member.
func hideAt(value resource.PropertyValue, path []string) resource.PropertyValue {
	if len(path) == 0 {
		return hide(value)
	}
	key := resource.PropertyKey(path[0])
	if !value.IsObject() || !value.ObjectValue().HasValue(key) {
		return value
	}
	fields := value.ObjectValue().Copy()
	member := fields[key]
	if member.IsObject() && (key == "data" || key == "stringData") {
		fields[key] = hideAllBut(member, nil)
	} else {
		fields[key] = hideAt(member, path[1:])
	}
	return resource.NewObjectProperty(fields)
}

// hideAllBut returns a copy of a map in which each member is secret, unless it is among the public ones.
func hideAllBut(value resource.PropertyValue, public map[string]any) resource.PropertyValue {
	if !value.IsObject() {
		return value
	}
	fields := value.ObjectValue().Copy()
	for key, member := range fields {
		if _, shown := public[string(key)]; !shown {
			fields[key] = hide(member)
		}
	}
	return resource.NewObjectProperty(fields)
}

// hideOthersValues marks all of an object as secret but its identity and status. Someone else
// wrote it, so we cannot know which of its values they marked.
func hideOthersValues(object resource.PropertyValue) resource.PropertyValue {
	if !object.IsObject() {
		return object
	}
	public := secret.Public(toObject(object).Object)
	fields := hideAllBut(object, public).ObjectValue()
	metadata, _ := public["metadata"].(map[string]any)
	fields["metadata"] = hideAllBut(fields["metadata"], metadata)
	return resource.NewObjectProperty(fields)
}
