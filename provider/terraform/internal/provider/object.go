package provider

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/provider/internal/help"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/object"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

// objectResource is kubeawait_object, which writes an object and awaits it.
type objectResource struct{ anyResource }

var (
	_ resource.ResourceWithValidateConfig = objectResource{}
	_ resource.ResourceWithModifyPlan     = objectResource{}
	_ resource.ResourceWithImportState    = objectResource{}
)

func (objectResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_object"
}

func (objectResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Version:     schemaVersion,
		Description: "Writes a Kubernetes object by server-side apply, and waits until its controller has made it true.",
		Attributes: withCommonAttributes(map[string]schema.Attribute{
			"manifest": schema.DynamicAttribute{Required: true, Description: "The object to write, in HCL or from yamldecode."},
			"secret_data": schema.MapAttribute{
				ElementType: types.StringType, Optional: true, Computed: true, Sensitive: true,
				Description: "A Secret's values, as plain text. If it is not set, it holds those in the cluster.",
			},
			"field_manager":   schema.StringAttribute{Optional: true, Description: help.FieldManager},
			"force_conflicts": schema.BoolAttribute{Optional: true, Description: help.ForceConflicts},
			"no_check":        schema.BoolAttribute{Optional: true, Description: help.NoCheck},
		}),
		Blocks: map[string]schema.Block{"timeouts": timeoutsBlock(ctx, true)},
	}
}

// manifestOf returns the manifest attribute. It is empty if that is not an object, or not known.
func manifestOf(a attributes) *unstructured.Unstructured {
	object, ok := toJSON(a["manifest"]).(map[string]any)
	if !ok {
		object = map[string]any{}
	}
	return &unstructured.Unstructured{Object: object}
}

// lastWritten returns the manifest of a state as it was sent or imported, with a Secret's values.
func lastWritten(state attributes, from origin) *unstructured.Unstructured {
	manifest := manifestOf(state)
	if from.SecretData || from.Imported {
		addSecretData(manifest, state["secret_data"])
	}
	return manifest
}

// toWrite returns the manifest of a configuration as it is to be sent.
func toWrite(config attributes) *unstructured.Unstructured {
	return lastWritten(config, origin{SecretData: config.has("secret_data")})
}

// planned converts a configuration.
func (r objectResource) planned(config attributes) object.Resource {
	return object.Resource{
		Manifest: toWrite(config), Settings: settingsIn(config),
		FieldManager: r.provider.either(config, "field_manager"), Force: r.provider.either(config, "force_conflicts") == "true",
	}
}

// stored converts a state.
func (r objectResource) stored(state attributes, from origin) object.Resource {
	s := r.planned(state)
	s.Manifest, s.Ref, s.UID = lastWritten(state, from), storedRef(state), storedUID(state)
	s.Imported, s.WaitFailed, s.WaitSkipped = from.Imported, state.text(terraform.Ready) != "true", from.Skipped
	switch {
	case from.Imported:
	case from.Manager != "" || state.has("field_manager"):
		s.LastManagers = []string{cmp.Or(from.Manager, s.Manager()), from.TriedManager}
	default: // a state of 0.1.0 lacks the provider's manager, which may have changed since
		s.LastManagers, s.GuessManager = []string{s.Manager(), from.TriedManager, apply.DefaultFieldManager}, true
	}
	return s
}
