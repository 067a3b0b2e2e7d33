package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/release"
)

// recordKey is where the private state has a release's record.
const recordKey = "record"

func recordOf(ctx context.Context, private privateState, diags *diag.Diagnostics) release.Record {
	return loadPrivate[release.Record](ctx, private, recordKey, diags)
}

func (r releaseResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id, err := release.ParseID(req.ID)
	if err != nil {
		resp.Diagnostics.AddError("Invalid import ID", err.Error())
		return
	}
	if _, ok := r.provider.begin(ctx, 0, &resp.Diagnostics); ok {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), req.ID)...)
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("name"), id.Name)...)
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("namespace"), id.Namespace)...)
	}
}

// Read leaves manifests as they are. The record has the drift, and the next plan shows it.
func (r releaseResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	op, ok := r.provider.beginRefresh(ctx, &resp.Diagnostics)
	if !ok {
		return
	}
	state := resourceOf(req.State.Raw)
	stored := r.stored(state, recordOf(ctx, req.Private, &resp.Diagnostics))
	found, err := release.Read(ctx, op, stored)
	switch {
	case err != nil:
		reportFailures(err, "", &resp.Diagnostics)
		return
	case found.Record == nil:
		resp.State.RemoveResource(ctx)
		return
	case found.Problems != nil:
		resp.Diagnostics.AddWarning("The refresh found the release "+stored.String()+" unready or drifted", "  "+strings.Join(found.Problems, "\n  "))
	}
	setRecord(state, *found.Record)
	resp.State.Raw = state.as(req.State.Raw)
	savePrivate(ctx, resp.Private, recordKey, found.Record, &resp.Diagnostics)
}
