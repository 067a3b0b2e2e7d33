package provider

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// objectResource is kubeawait_object, which writes an object and awaits it.
type objectResource struct{ provider *kubeawait }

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
			"field_manager":   schema.StringAttribute{Optional: true, Description: fieldManagerHelp},
			"force_conflicts": schema.BoolAttribute{Optional: true, Description: forceConflictsHelp},
		}),
		Blocks: map[string]schema.Block{"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true})},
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

// pin makes a manifest name the stored object, where it leaves the name or the namespace open.
func pin(manifest *unstructured.Unstructured, ref await.Ref) *unstructured.Unstructured {
	pinned := manifest.DeepCopy()
	pinned.SetName(cmp.Or(manifest.GetName(), ref.Name))
	pinned.SetNamespace(cmp.Or(manifest.GetNamespace(), ref.Namespace))
	return pinned
}

// defaults are an object's settings, which its annotations override.
func defaults(a attributes) await.Option { return await.Defaults(settings(a)...) }

func (r objectResource) writeOptions(a attributes) apply.WriteOptions {
	return apply.WriteOptions{
		Namespace:    r.provider.namespace(),
		FieldManager: cmp.Or(a.text("field_manager"), r.provider.config.text("field_manager")),
		Force:        cmp.Or(a.text("force_conflicts"), r.provider.config.text("force_conflicts")) == "true",
	}
}

// lastWritten returns the manifest of a state as it was sent or imported, with a Secret's values.
func lastWritten(state attributes, from origin) *unstructured.Unstructured {
	manifest := manifestOf(state)
	lifecycle.DropClaims(manifest) // a manifest that was copied from a cluster must not pass for Pulumi's
	if from.SecretData || from.Imported {
		addSecretData(manifest, state["secret_data"])
	}
	return manifest
}

// toWrite returns the manifest of a configuration as it is to be sent.
func toWrite(config attributes) *unstructured.Unstructured {
	return lastWritten(config, origin{SecretData: config.has("secret_data")})
}
