package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/kubeawait/kubeawait/internal/secret"
)

// schemaVersion is that of both resources' states. Raise it only with an upgrader
// from each earlier one: tests/terraform/testdata keeps states that must still open.
const schemaVersion = 2

var (
	_ resource.ResourceWithUpgradeState = objectResource{}
	_ resource.ResourceWithUpgradeState = waitResource{}

	upgraders = map[int64]resource.StateUpgrader{1: {StateUpgrader: upgradeFrom1}}
)

func (objectResource) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return upgraders
}

func (waitResource) UpgradeState(context.Context) map[int64]resource.StateUpgrader { return upgraders }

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
	if whole, ok := toJSON(state["object"]).(map[string]any); ok {
		state.set("object", secret.Public(whole))
	}
	resp.State.Raw = state.as(stored)
}
