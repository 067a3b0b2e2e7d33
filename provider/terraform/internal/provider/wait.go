package provider

import (
	"cmp"
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

// waitResource is kubeawait_wait, which awaits an object that something else writes.
// It owns nothing, so a failure can safely taint it.
type waitResource struct{ anyResource }

var (
	_ resource.ResourceWithValidateConfig = waitResource{}
	_ resource.ResourceWithModifyPlan     = waitResource{}
)

func (waitResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_wait"
}

func (waitResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Version:     schemaVersion,
		Description: "Waits until an object that something else writes exists and is ready. It never changes the cluster.",
		Attributes: withCommonAttributes(map[string]schema.Attribute{
			"api_version": schema.StringAttribute{Required: true, Description: "Such as apps/v1."},
			"kind":        schema.StringAttribute{Required: true, Description: "Such as Deployment."},
			"namespace":   schema.StringAttribute{Optional: true, Description: "Default: the provider's namespace."},
			"name":        schema.StringAttribute{Required: true, Description: "The object's name."},
			"triggers":    schema.DynamicAttribute{Optional: true, Description: "Any value. When it changes, the object is awaited again."},
			"secret_data": schema.MapAttribute{
				ElementType: types.StringType, Computed: true, Sensitive: true, Description: "A Secret's values, as plain text.",
			},
		}),
		Blocks: map[string]schema.Block{"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true})},
	}
}

func (waitResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := resourceOf(req.Config.Raw)
	validateSettings(config, &resp.Diagnostics)
	refuseEmpty(config, &resp.Diagnostics, "api_version", "kind", "namespace", "name")
	for _, problem := range lifecycle.RefProblems(target(config, "")) {
		name := strings.Replace(problem.Field, "apiVersion", "api_version", 1)
		resp.Diagnostics.AddAttributeError(path.Root(name), "Invalid "+name, name+" "+problem.Reason)
	}
}

func target(a attributes, namespace string) await.Ref {
	return await.Ref{
		APIVersion: a.text("api_version"), Kind: a.text("kind"), Namespace: cmp.Or(a.text("namespace"), namespace), Name: a.text("name"),
	}
}

// ModifyPlan leaves every change an update in place, which awaits again.
func (waitResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	terraform.AwaitAgain(ctx, req, resp, "id", "object", "live", "confirmed", "secret_data")
	plan := resourceOf(resp.Plan.Raw)
	if !plan.known("secret_data") {
		plan["secret_data"] = plannedSecretData(plan.text("kind"))
		resp.Plan.Raw = plan.as(resp.Plan.Raw)
	}
}

func (r waitResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.wait(ctx, "create", req.Plan, &resp.State, &resp.Diagnostics)
}

func (r waitResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.wait(ctx, "update", req.Plan, &resp.State, &resp.Diagnostics)
}

func (r waitResource) wait(ctx context.Context, operation string, plan tfsdk.Plan, saved *tfsdk.State, diags *diag.Diagnostics) {
	inputs := resourceOf(plan.Raw)
	op, ok := r.provider.begin(ctx, timeout(inputs, operation), diags)
	if !ok {
		return
	}
	result, err := op.Wait(ctx, target(inputs, r.provider.namespace()), settingsIn(inputs))
	saved.Raw = stateAfterWait(plan.Raw, result, err)
	diags.Append(terraform.Diagnostics(result, err)...)
}

// Read follows the object while it meets the rule, so that a new address reaches
// what depends on it. Otherwise the wait stays as it ended: a finished Job that has
// been cleaned up would never come back.
func (r waitResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	op, ok := r.provider.beginRefresh(ctx, &resp.Diagnostics)
	if !ok {
		return
	}
	state := resourceOf(req.State.Raw)
	result, err := op.RefreshWait(ctx, storedRef(state), settingsIn(state))
	if err != nil {
		resp.Diagnostics.AddWarning("Not refreshed", err.Error())
		return
	}
	warnOfIgnoredSettings(result, &resp.Diagnostics)
	if result.Err() == nil && result.Object.GetUID() != "" {
		setObject(state, result.Object)
		state["secret_data"] = secretDataOf(result.Object)
		resp.State.Raw = state.as(req.State.Raw)
	}
}

func (waitResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
