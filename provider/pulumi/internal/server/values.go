package server

import (
	"encoding/json"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/provider/pulumi"
)

// unknown stands in a manifest for a value that a preview does not know yet.
const unknown = plugin.UnknownStringValue

var computed = resource.MakeComputed(resource.NewStringProperty(""))

// text returns a setting in the words of an annotation: a string as it is, and a
// boolean, number or list as JSON. What is absent or unknown is empty.
func text(value resource.PropertyValue) string {
	value = revealed(value)
	switch {
	case value.IsNull() || value.ContainsUnknowns():
		return ""
	case value.IsString():
		return value.StringValue()
	}
	encoded, _ := json.Marshal(pulumi.Plain(value)) // it came from JSON
	return string(encoded)
}

func revealed(value resource.PropertyValue) resource.PropertyValue {
	for value.IsSecret() {
		value = value.SecretValue().Element
	}
	return value
}

// plain is [pulumi.Plain], with unknown in the place of each unknown value.
func plain(value resource.PropertyValue) any {
	return value.MapRepl(nil, func(v resource.PropertyValue) (any, bool) {
		if v.IsSecret() {
			return plain(v.SecretValue().Element), true
		}
		return unknown, v.IsComputed()
	})
}

// toObject returns a copy of a manifest or stored object, which is empty if the value is no map.
func toObject(value resource.PropertyValue) *unstructured.Unstructured {
	fields, ok := plain(value).(map[string]any)
	if !ok {
		fields = map[string]any{}
	}
	return &unstructured.Unstructured{Object: fields}
}

func hide(value resource.PropertyValue) resource.PropertyValue {
	if value.IsSecret() || value.IsNull() {
		return value
	}
	return resource.MakeSecret(value)
}

// keepSecrecy returns now, a later form of old, secret wherever old was.
func keepSecrecy(old, now resource.PropertyValue) resource.PropertyValue {
	switch {
	case !old.ContainsSecrets():
		return now
	case reflect.DeepEqual(plain(old), plain(now)):
		return old
	case old.IsObject() && now.IsObject():
		fields := resource.PropertyMap{}
		for key, value := range now.ObjectValue() {
			fields[key] = keepSecrecy(old.ObjectValue()[key], value)
		}
		return resource.NewObjectProperty(fields)
	}
	return hide(now) // a list as a whole, since its items may have moved
}
