package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// ValidateConfig needs no cluster, and lets unknown values pass: the host calls it
// again, before the write, once they are known.
func (objectResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := resourceOf(req.Config.Raw)
	validateSettings(config, &resp.Diagnostics)
	refuseEmpty(config, &resp.Diagnostics, "field_manager")
	if !config["manifest"].IsKnown() {
		return
	}
	manifest := manifestOf(config)
	switch {
	case len(manifest.Object) == 0 || manifest.GetKind() == "List" && manifest.IsList():
		resp.Diagnostics.AddAttributeError(path.Root("manifest"), "Invalid manifest", "manifest must be one object, and not a List. "+
			`For YAML, write manifest = yamldecode(file("app.yaml")); for several objects, use for_each.`)
		return
	case secret.Is(manifest):
		warnOfInlineValues(manifest, &resp.Diagnostics)
		restoreNullKeys(manifest, attributesOf(config["manifest"]))
	}

	inputs := lifecycle.Inputs{Manifest: manifest, SecretDataField: "secret_data", Unknown: unknown}
	inputs.SecretData, _ = toJSON(config["secret_data"]).(map[string]any)
	reportProblems(inputs.Problems(), &resp.Diagnostics)
}

// restoreNullKeys puts back the keys that [toJSON] has left out of a Secret. One into which a value has slipped is among them.
func restoreNullKeys(manifest *unstructured.Unstructured, given attributes) {
	for _, field := range secretFields {
		for key, value := range attributesOf(given[field]) {
			_ = unstructured.SetNestedField(manifest.Object, toJSON(value), field, key) // the field has members, so it is a map
		}
	}
}

func warnOfInlineValues(manifest *unstructured.Unstructured, diags *diag.Diagnostics) {
	var inline []string
	for _, field := range secretFields {
		if values, _ := manifest.Object[field].(map[string]any); len(values) > 0 || manifest.Object[field] == unknown {
			inline = append(inline, field)
		}
	}
	if len(inline) > 0 { // not at the attribute, or the host would quote the very lines that hold the values
		diags.AddWarning("A Secret's values are in its manifest", "Plans show the values in "+strings.Join(inline, " and ")+
			" unless they are marked sensitive. Move them to secret_data, or wrap them in sensitive().")
	}
}
