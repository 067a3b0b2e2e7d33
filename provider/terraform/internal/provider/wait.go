package provider

import (
	"cmp"
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/help"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/wait"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

// waitResource is kubeawait_wait, which awaits objects that something else writes.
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
		Description: help.Wait,
		Attributes: withCommonAttributes(map[string]schema.Attribute{
			"api_version":  schema.StringAttribute{Optional: true, Description: help.APIVersion},
			"kind":         schema.StringAttribute{Optional: true, Description: help.Kind},
			"namespace":    schema.StringAttribute{Optional: true, Description: help.WaitNamespace},
			"name":         schema.StringAttribute{Optional: true, Description: help.WaitName},
			"selector":     schema.StringAttribute{Optional: true, Description: help.Selector},
			"helm_release": schema.StringAttribute{Optional: true, Description: help.HelmRelease},
			"triggers":     schema.DynamicAttribute{Optional: true, Description: help.Triggers},
			"addresses":    addressesAttribute(),
			"secret_data": schema.MapAttribute{
				ElementType: types.StringType, Computed: true, Sensitive: true, Description: "A Secret's values, as plain text.",
			},
		}),
		Blocks: map[string]schema.Block{"timeouts": timeoutsBlock(ctx, false)},
	}
}

func (waitResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := resourceOf(req.Config.Raw)
	validateSettings(config, &resp.Diagnostics)
	refuseEmpty(config, &resp.Diagnostics, "api_version", "kind", "namespace", "name", "selector", "helm_release")
	rename := strings.NewReplacer("apiVersion", "api_version", "helmRelease", "helm_release").Replace
	given := func(field string) (set, known bool) { return config.has(rename(field)), config.known(rename(field)) }
	for _, problem := range target(config, "").Problems(given, rename) {
		name := rename(problem.Field)
		resp.Diagnostics.AddAttributeError(path.Root(name), "Invalid "+name, name+" "+problem.Reason)
	}
}

func target(a attributes, namespace string) wait.Target {
	return wait.Target{
		Ref:      await.Ref{APIVersion: a.text("api_version"), Kind: a.text("kind"), Namespace: cmp.Or(a.text("namespace"), namespace), Name: a.text("name")},
		Selector: a.text("selector"), HelmRelease: a.text("helm_release"),
	}
}

// ModifyPlan leaves every change an update in place, which awaits again. The outputs that the target cannot have stay out of the plan.
func (waitResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	terraform.AwaitAgain(ctx, req, resp, "id", "object", "live", "confirmed", "secret_data", "addresses")
	plan := resourceOf(resp.Plan.Raw)
	if plan.known("confirmed") {
		return
	}
	plan["secret_data"] = plannedSecretData(plan.text("kind"))
	if !plan.has("name") {
		clearObject(plan)
	}
	if !plan.has("selector") && !plan.has("helm_release") {
		plan["addresses"] = tftypes.NewValue(addressesType, nil)
	}
	resp.Plan.Raw = plan.as(resp.Plan.Raw)
}

// clearObject is for a wait on many objects.
func clearObject(a attributes) {
	a["object"], a["live"] = tftypes.NewValue(tftypes.DynamicPseudoType, nil), tftypes.NewValue(tftypes.DynamicPseudoType, nil)
	a["secret_data"] = secretDataOf(nil)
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
	awaited := target(inputs, r.provider.namespace())
	if !awaited.IsMany() {
		result, err := wait.ForOne(ctx, op, awaited.Ref, settingsIn(inputs))
		saved.Raw = stateAfterWait(plan.Raw, result, err)
		diags.Append(terraform.Diagnostics(result, err)...)
		return
	}
	found, err := wait.ForMany(ctx, op, awaited, settingsIn(inputs))
	inputs.set("id", awaited.ID())
	inputs.set(terraform.Ready, err == nil)
	inputs.set("confirmed", found.Confirmed)
	inputs["addresses"] = addressesValue(found.Addresses)
	saved.Raw = inputs.as(plan.Raw)
	reportFailures(err, "", diags)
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
	awaited := target(state, wait.NamespaceOfMany(state.text("id")))
	if awaited.IsMany() {
		found, err := wait.RefreshMany(ctx, op, awaited, settingsIn(state))
		switch {
		case err != nil:
			resp.Diagnostics.AddWarning("Not refreshed", err.Error())
		case !found.Gone && found.Unready == nil:
			state["addresses"] = addressesValue(found.Addresses)
			resp.State.Raw = state.as(req.State.Raw)
		}
		return
	}
	result, err := wait.RefreshOne(ctx, op, storedRef(state), settingsIn(state))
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
