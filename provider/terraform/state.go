package terraform

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/await"
)

// Ready is the name under which a resource's schema must hold [ReadyAttribute].
const Ready = "ready"

// ReadyAttribute returns the attribute that is false if the last wait failed, or a refresh found the object unready.
func ReadyAttribute() schema.BoolAttribute {
	return schema.BoolAttribute{
		Computed:    true,
		Description: "Whether the object is ready. While it is false, every apply awaits the object again.",
	}
}

// Disposable reports whether an object of this kind can be destroyed and created
// again without losing data: a Deployment, a DaemonSet, a Job or a Pod.
func Disposable(kind runtimeschema.GroupKind) bool {
	switch kind.String() {
	case "Deployment.apps", "DaemonSet.apps", "Job.batch", "Pod":
		return true
	}
	return false
}

// Created ends a Create whose write succeeded. Fill resp.State first, every computed
// attribute but ready included, also if the wait failed.
//
// After a failed wait a [Disposable] object stays in the state, tainted. Any other
// is left out of it, so Create must accept an object that its last attempt wrote.
func Created(ctx context.Context, resp *resource.CreateResponse, result await.Result, err error) {
	if err != nil && !Disposable(result.Ref.GroupVersionKind().GroupKind()) {
		resp.State.RemoveResource(ctx)
		resp.Diagnostics.Append(diagnose(result, err,
			"The object stays in the cluster but is left out of the state, so that no retry destroys its data. "+
				"The next apply writes it again and awaits it; until then, destroy does not know it.")...)
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(Ready), err == nil)...)
	resp.Diagnostics.Append(diagnose(result, err, "The resource is tainted: the next apply replaces the object and awaits it.")...)
}

// Updated ends an Update whose write succeeded. Fill resp.State first from the new
// plan, every computed attribute but ready included, also if the wait failed.
func Updated(ctx context.Context, resp *resource.UpdateResponse, result await.Result, err error) {
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(Ready), err == nil)...)
	resp.Diagnostics.Append(diagnose(result, err,
		"The change is in the cluster and in the state. The next apply awaits it again, in place; to undo it, revert the configuration.")...)
}

// Refreshed ends a Read, given the result of [await.Client.Read]. It sets ready to
// false, with a warning, if the object is not ready. It sets it to true only on import:
// a crashing pod can look healthy for a moment, so only a wait may clear a failure.
func Refreshed(ctx context.Context, resp *resource.ReadResponse, result await.Result) {
	var was types.Bool
	resp.Diagnostics.Append(resp.State.GetAttribute(ctx, path.Root(Ready), &was)...)
	unready := result.Err()
	if unready != nil {
		resp.Diagnostics.AddWarning(unready.Error(), "The next apply awaits it.")
	}
	ready := unready == nil && (was.IsNull() || was.ValueBool())
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(Ready), ready)...)
}

// AwaitAgain belongs in ModifyPlan. While ready is false, it plans an update in place
// by making ready unknown, and with it the outputs: the top-level computed
// attributes that Update may change.
func AwaitAgain(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse, outputs ...string) {
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	var ready types.Bool
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root(Ready), &ready)...)
	if ready.ValueBool() {
		return
	}
	for _, name := range append([]string{Ready}, outputs...) {
		typ, diags := resp.Plan.Schema.TypeAtPath(ctx, path.Root(name))
		resp.Diagnostics.Append(diags...)
		if diags.HasError() {
			return
		}
		unknown, err := typ.ValueFromTerraform(ctx, tftypes.NewValue(typ.TerraformType(ctx), tftypes.UnknownValue))
		if err != nil {
			resp.Diagnostics.AddAttributeError(path.Root(name), "Cannot plan another wait", err.Error())
			return
		}
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root(name), unknown)...)
	}
}
