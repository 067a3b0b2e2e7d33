package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/kubeawait/kubeawait/internal/secret"
)

// schemaVersion is that of every resource's state. Raise it only with an upgrader
// from each earlier one: tests/terraform/testdata keeps states that must still open.
const schemaVersion = 2

var _ resource.ResourceWithUpgradeState = objectResource{}

func (objectResource) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{1: {StateUpgrader: upgradeFrom1}}
}

func (waitResource) UpgradeState(ctx context.Context) map[int64]resource.StateUpgrader {
	return objectResource{}.UpgradeState(ctx)
}

// upgradeFrom1 moves the whole object from object to live, which version 1 lacks. The host
// upgrades before it plans, so not even a plan that skips the refresh shows the old value.
func upgradeFrom1(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
	stored, err := req.RawState.Unmarshal(resp.State.Schema.Type().TerraformType(ctx))
	if err != nil {
		resp.Diagnostics.AddError("Damaged state", err.Error())
		return
	}
	state := attributesOf(stored)
	state["live"] = state["object"]
	if state.has("object") {
		whole := members(state["object"])
		whole["metadata"] = members(attributesOf(state["object"])["metadata"])
		state.set("object", secret.Public(whole))
	}
	resp.State.Raw = state.as(stored)
}

// members returns those of an object as they are. Converting them to JSON would drop their nulls.
func members(object tftypes.Value) map[string]any {
	all := map[string]any{}
	for name, member := range attributesOf(object) {
		all[name] = member
	}
	return all
}
