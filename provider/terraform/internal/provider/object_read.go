package provider

import (
	"context"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/object"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

func (r objectResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if _, err := apply.ParseID(req.ID); err != nil {
		resp.Diagnostics.AddError("Invalid import ID", err.Error())
		return
	}
	if _, ok := r.provider.begin(ctx, 0, &resp.Diagnostics); ok {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), req.ID)...)
		origin{Imported: true}.save(ctx, resp.Private, &resp.Diagnostics)
	}
}

// Read answers two questions apart: manifest shows drift, and ready shows health.
func (r objectResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	op, ok := r.provider.beginRefresh(ctx, &resp.Diagnostics)
	if !ok {
		return
	}
	state, from := resourceOf(req.State.Raw), originOf(ctx, req.Private, &resp.Diagnostics)
	stored := r.stored(state, from)
	if from.Imported { // each Read imports it anew, until the first write
		stored.Manifest = nil
	}
	found, err := object.Read(ctx, op, stored)
	if err != nil {
		resp.Diagnostics.Append(terraform.Diagnostics(found.Result, err)...)
		return
	}
	if found.Live == nil {
		resp.State.RemoveResource(ctx)
		return
	}

	if from.Imported {
		state.set("manifest", secret.Without(found.Manifest).Object)
	} else {
		refreshManifest(state, found)
	}
	if from.SecretData {
		state["secret_data"] = refreshSecretData(state["secret_data"], found.Live)
	} else {
		state["secret_data"] = secretDataOf(found.Live)
	}
	setObject(state, found.Live)
	ready := found.Result.Err() == nil
	if !ready || !state.has("confirmed") {
		state.set("confirmed", ready && found.Result.Confirmed)
	}
	resp.State.Raw = state.as(req.State.Raw)
	warnOfIgnoredSettings(found.Result, &resp.Diagnostics)
	terraform.Refreshed(ctx, resp, found.Result)
}

// refreshManifest leaves a manifest without drift alone, HCL types and all.
func refreshManifest(state attributes, found object.Found) {
	manifest, drifted := manifestOf(state), found.Manifest
	if drifted == nil {
		drifted = manifest.DeepCopy()
	}
	if secret.Is(found.Live) {
		maskSecretDrift(drifted, manifest, found.Live)
	}
	if !reflect.DeepEqual(drifted.Object, manifest.Object) {
		state.set("manifest", drifted.Object)
	}
}
