package provider

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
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
	if problem := cmp.Or(secretKeyProblem(config), manifestProblem(toJSON(config["manifest"]))); problem != "" {
		if manifest := manifestOf(config); manifest.GetKind() == "Secret" {
			resp.Diagnostics.AddError("Invalid manifest", problem) // at the attribute, the host would quote its lines
		} else {
			resp.Diagnostics.AddAttributeError(path.Root("manifest"), "Invalid manifest", problem)
		}
		return
	}
	if manifest := manifestOf(config); manifest.GetAPIVersion() != unknown && manifest.GetKind() != unknown {
		validateSecret(manifest, config, &resp.Diagnostics)
	}
}

// secretKeyProblem finds a value that has slipped into a key, which a plan would print. It
// reads the host's own value, since such a key has a null, which JSON leaves out.
func secretKeyProblem(config attributes) string {
	manifest := attributesOf(config["manifest"])
	if manifest.text("kind") != "Secret" || manifest.text("apiVersion") != "v1" {
		return ""
	}
	for _, field := range secretFields {
		for key := range attributesOf(manifest[field]) {
			if err := secret.CheckValues(field, map[string]any{key: nil}); err != nil {
				return err.Error() + "."
			}
		}
	}
	return ""
}

// manifestProblem says what is wrong with a manifest, without quoting a Secret's value.
func manifestProblem(value any) string {
	object, ok := value.(map[string]any)
	if !ok {
		return `manifest must be one object. For YAML, write manifest = yamldecode(file("app.yaml")); for several objects, use for_each.`
	}
	for _, field := range []string{"apiVersion", "kind"} {
		if text, _ := object[field].(string); text == "" {
			return field + " must be set, as a string."
		}
	}
	manifest := &unstructured.Unstructured{Object: object}
	if _, err := schema.ParseGroupVersion(manifest.GetAPIVersion()); err != nil {
		return `apiVersion must be like "v1" or "apps/v1".`
	}
	if manifest.GetKind() == "List" && manifest.IsList() {
		return "manifest must be one object, and not a List; for several objects, use for_each."
	}
	if object["metadata"] == unknown {
		return ""
	}
	metadata, _ := object["metadata"].(map[string]any)
	for _, field := range []string{"name", "generateName", "namespace"} {
		if _, isText := metadata[field].(string); !isText && metadata[field] != nil {
			return "metadata." + field + " must be a string: put it in quotes."
		}
	}
	if manifest.GetName() == "" && manifest.GetGenerateName() == "" {
		return "metadata.name must be set."
	}
	for _, field := range []string{"labels", "annotations"} {
		if problem := stringMapProblem("metadata."+field, metadata[field]); problem != "" {
			return problem
		}
	}
	if secret.Is(manifest) {
		for _, field := range secretFields {
			if problem := stringMapProblem(field, object[field]); problem != "" {
				return problem
			}
		}
	}
	return annotationProblem(manifest)
}

func stringMapProblem(name string, value any) string {
	members, ok := value.(map[string]any)
	if !ok && value != nil && value != unknown {
		return name + " must be a map of strings."
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if _, ok := members[key].(string); !ok {
			return fmt.Sprintf("%s[%q] must be a string: put it in quotes.", name, key)
		}
	}
	return ""
}

// annotationProblem checks the settings among the annotations that are known.
func annotationProblem(manifest *unstructured.Unstructured) string {
	annotations := manifest.GetAnnotations()
	maps.DeleteFunc(annotations, func(_, value string) bool { return value == unknown })
	probe := await.Ref{APIVersion: manifest.GetAPIVersion(), Kind: manifest.GetKind(), Name: "any"}.Object()
	probe.SetAnnotations(annotations)
	if err := await.Validate(probe); err != nil {
		return messageOf(err)
	}
	return ""
}

func validateSecret(manifest *unstructured.Unstructured, config attributes, diags *diag.Diagnostics) {
	if !secret.Is(manifest) {
		if config.has("secret_data") && config["secret_data"].IsKnown() {
			diags.AddAttributeError(path.Root("secret_data"), "Invalid secret_data", "secret_data is only for a Secret, and this is a "+manifest.GetKind()+".")
		}
		return
	}
	given := attributesOf(config["secret_data"])
	var inline []string
	for _, field := range secretFields {
		values, _ := manifest.Object[field].(map[string]any)
		if len(values) > 0 || manifest.Object[field] == unknown {
			inline = append(inline, field)
		}
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if given.has(key) {
				diags.AddAttributeError(path.Root("secret_data"), "Invalid secret_data", fmt.Sprintf("The key %q is also in the manifest's %s.", key, field))
			}
		}
	}
	if len(inline) > 0 {
		// Not at the attribute, or the host would quote the very lines that hold the values.
		diags.AddWarning("A Secret's values are in its manifest",
			"Plans show the values in "+strings.Join(inline, " and ")+" unless they are marked sensitive. Move them to secret_data, or wrap them in sensitive().")
	}
}
