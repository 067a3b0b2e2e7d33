package provider

import (
	"cmp"
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/kubeawait/kubeawait/provider/internal/contents"
	"github.com/kubeawait/kubeawait/provider/internal/help"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/release"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

const releaseType = "kubeawait_release"

// releaseResource is kubeawait_release, which applies many objects as one release.
type releaseResource struct{ anyResource }

var (
	_ resource.ResourceWithValidateConfig = releaseResource{}
	_ resource.ResourceWithModifyPlan     = releaseResource{}
	_ resource.ResourceWithImportState    = releaseResource{}
)

func (releaseResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = releaseType
}

func (releaseResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Version:     schemaVersion,
		Description: help.Release,
		Attributes: map[string]schema.Attribute{
			"name":      schema.StringAttribute{Required: true, Description: help.ReleaseName},
			"namespace": schema.StringAttribute{Optional: true, Description: help.ReleaseNamespace},
			"manifests": schema.ListAttribute{ElementType: types.StringType, Required: true, Sensitive: true, Description: help.Manifests},

			"field_manager":    schema.StringAttribute{Optional: true, Description: help.FieldManager},
			"force_conflicts":  schema.BoolAttribute{Optional: true, Description: help.ForceConflicts},
			"take_ownership":   schema.BoolAttribute{Optional: true, Description: help.TakeOwnership},
			"create_namespace": schema.BoolAttribute{Optional: true, Description: help.CreateNamespace},
			"no_hooks":         schema.BoolAttribute{Optional: true, Description: help.NoHooks},
			"no_check":         schema.BoolAttribute{Optional: true, Description: help.NoCheck},

			"id":        schema.StringAttribute{Computed: true, Description: "The release's namespace and name, as in `shop/web`."},
			"holder":    schema.StringAttribute{Computed: true, Description: "The random value by which the release's inventory names this resource as its manager."},
			"objects":   objectsAttribute(),
			"addresses": addressesAttribute(),
			"changes": schema.ListAttribute{
				ElementType: types.StringType, Computed: true,
				Description: "What the plan does, a line for each object. It is only for reading: the next plan begins with none.",
			},
			"confirmed":     schema.BoolAttribute{Computed: true, Description: help.Confirmed},
			terraform.Ready: schema.BoolAttribute{Computed: true, Description: "False if the last apply failed, or a refresh found an object unready, changed or missing."},
		},
		Blocks: map[string]schema.Block{"timeouts": timeoutsBlock(ctx, true)},
	}
	maps.Copy(resp.Schema.Attributes, settingAttributes())
}

func (releaseResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := resourceOf(req.Config.Raw)
	validateSettings(config, &resp.Diagnostics)
	refuseEmpty(config, &resp.Diagnostics, "name", "namespace", "field_manager")
	given := release.Resource{ID: release.ID{Namespace: config.text("namespace"), Name: config.text("name")}, Texts: textsOf(config)}
	reportProblems(given.Problems(), &resp.Diagnostics)
}

// textsOf leaves out a null, which is how HCL writes an optional item.
func textsOf(a attributes) (texts []contents.Text) {
	if !a["manifests"].IsKnown() {
		return []contents.Text{{Unknown: true}}
	}
	for i, item := range elements(a["manifests"]) {
		if !item.IsNull() {
			texts = append(texts, contents.Text{Index: i, Content: textOf(item), Unknown: !item.IsKnown()})
		}
	}
	return texts
}

// planned converts a configuration or a plan.
func (r releaseResource) planned(inputs attributes) release.Resource {
	id := release.ID{Namespace: inputs.text("namespace"), Name: inputs.text("name")}
	if !inputs.has("namespace") && r.provider.config.known("namespace") {
		id.Namespace = r.provider.namespace()
	}
	return release.Resource{
		ID: id, Texts: textsOf(inputs), Settings: settingsIn(inputs),
		FieldManager: r.provider.either(inputs, "field_manager"), Force: r.provider.either(inputs, "force_conflicts") == "true",
		TakeOwnership: inputs.text("take_ownership") == "true", CreateNamespace: inputs.text("create_namespace") == "true",
		NoHooks: inputs.text("no_hooks") == "true", NoCheck: r.provider.skipsCheck(inputs),
	}
}

// stored converts a state.
func (r releaseResource) stored(state attributes, record release.Record) release.Resource {
	s := r.planned(state)
	s.ID, _ = release.ParseID(state.text("id")) // we wrote it, or checked it on import
	s.Record, s.FieldManager = record, cmp.Or(record.Manager, s.FieldManager)
	s.Record.Holder = cmp.Or(record.Holder, state.text("holder")) // the host withholds the private state when it replaces a tainted resource
	return s
}
