package provider

import (
	"encoding/base64"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/object"
)

// The host can only mark a whole attribute as sensitive. So a Secret's values, as
// the cluster has them, go only into secret_data and live.

// changedValue stands in a manifest for a Secret's value that has drifted.
const changedValue = "(changed in the cluster)"

var (
	secretFields   = []string{"data", "stringData"}
	secretDataType = tftypes.Map{ElementType: tftypes.String}
)

// secretDataOf returns secret_data as an output.
func secretDataOf(live *unstructured.Unstructured) tftypes.Value {
	if live == nil || !secret.Is(live) {
		return tftypes.NewValue(secretDataType, nil)
	}
	data := map[string]tftypes.Value{}
	for key, value := range secret.TextData(live) {
		data[key] = tftypes.NewValue(tftypes.String, value)
	}
	return tftypes.NewValue(secretDataType, data)
}

// refreshSecretData returns secret_data as an input, as the cluster has it now.
// Keys that others have added are theirs, and no drift.
func refreshSecretData(given tftypes.Value, live *unstructured.Unstructured) tftypes.Value {
	data, now := attributesOf(given), attributesOf(secretDataOf(live))
	for key := range data {
		switch {
		case !data.has(key):
		case now.has(key):
			data[key] = now[key]
		default:
			delete(data, key)
		}
	}
	return tftypes.NewValue(secretDataType, map[string]tftypes.Value(data))
}

// addSecretData puts the input secret_data into a manifest. A key that the manifest has
// wins: ignore_changes can turn the output, which repeats those keys, into an input.
func addSecretData(manifest *unstructured.Unstructured, given tftypes.Value) {
	if !given.IsKnown() {
		manifest.Object["data"] = unknown
		return
	}
	for key, value := range attributesOf(given) {
		text, set := toJSON(value).(string)
		if text != unknown {
			text = base64.StdEncoding.EncodeToString([]byte(text))
		}
		if set && (object.Path{"data", key}).In(manifest.Object) == nil && (object.Path{"stringData", key}).In(manifest.Object) == nil {
			_ = unstructured.SetNestedField(manifest.Object, text, "data", key) // fails only while data is unknown
		}
	}
}

// maskSecretDrift gives drifted the values of the manifest as it was written, with
// changedValue for each that the cluster no longer has.
func maskSecretDrift(drifted, written, live *unstructured.Unstructured) {
	now := secret.Data(live)
	overriding, _, _ := unstructured.NestedStringMap(written.Object, "stringData")
	for _, field := range secretFields {
		delete(drifted.Object, field)
		values, found, _ := unstructured.NestedStringMap(written.Object, field)
		for key, value := range values {
			if field == "data" {
				if _, overridden := overriding[key]; overridden {
					continue
				}
				decoded, _ := base64.StdEncoding.DecodeString(value) // all but changedValue has passed the server
				value = string(decoded)
			}
			if have, ok := now[key]; !ok || have != value {
				values[key] = changedValue
			}
		}
		if found {
			_ = unstructured.SetNestedStringMap(drifted.Object, values, field) // a top-level field can always be set
		}
	}
}

// unmask puts the live value in the place of each changedValue, which a state has after a
// refresh, and a plan if the key is ignored. It removes a key that the cluster lacks.
func unmask(manifest, live *unstructured.Unstructured) {
	if !secret.Is(manifest) {
		return
	}
	for _, field := range secretFields {
		values, _ := manifest.Object[field].(map[string]any)
		for key, value := range maps.Clone(values) {
			if value != changedValue {
				continue
			}
			delete(values, key)
			if live == nil {
				continue
			}
			encoded, found, _ := unstructured.NestedString(live.Object, "data", key)
			if found {
				_ = unstructured.SetNestedField(manifest.Object, encoded, "data", key) // data is a map or absent
			}
		}
	}
}
