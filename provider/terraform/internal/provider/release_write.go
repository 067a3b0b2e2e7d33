package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/kubeawait/kubeawait/internal/shell"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/release"
)

// Create stores nothing after a failure, since the host would destroy a tainted release, data and all.
func (r releaseResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan := resourceOf(req.Plan.Raw)
	op, ok := r.provider.begin(ctx, timeout(plan, "create"), &resp.Diagnostics)
	if !ok {
		return
	}
	planned := r.planned(plan)
	outcome, err := release.Create(ctx, op, planned)
	switch {
	case err == nil:
		plan.set("id", planned.String())
		resp.State.Raw = stateAfterApply(plan, *outcome.Record, err).as(req.Plan.Raw)
		savePrivate(ctx, resp.Private, recordKey, outcome.Record, &resp.Diagnostics)
	case outcome.Record != nil:
		reportRelease(err, "The release stays in the cluster but is left out of the state, so that no retry destroys its data. "+
			"The next apply goes on with it. Until then destroy does not know it, unless you import it, "+howToImportRelease(planned.ID), &resp.Diagnostics)
	default:
		reportRelease(err, "", &resp.Diagnostics)
	}
}

func (r releaseResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	plan, state := resourceOf(req.Plan.Raw), resourceOf(req.State.Raw)
	op, ok := r.provider.begin(ctx, timeout(plan, "update"), &resp.Diagnostics)
	if !ok {
		return
	}
	outcome, err := release.Update(ctx, op, r.stored(state, recordOf(ctx, req.Private, &resp.Diagnostics)), r.planned(plan))
	if outcome.Record == nil {
		reportRelease(err, "", &resp.Diagnostics)
		return
	}
	if outcome.Written {
		state = plan
	}
	resp.State.Raw = stateAfterApply(state, *outcome.Record, err).as(req.Plan.Raw)
	if !state["addresses"].Equal(addressesValue(outcome.Record.Addresses())) {
		resp.Diagnostics.AddWarning("An address has changed since the plan", "The output addresses must stay as it was planned. Apply again to bring it up to date.")
	}
	savePrivate(ctx, resp.Private, recordKey, outcome.Record, &resp.Diagnostics)
	reportRelease(err, "Nothing is rolled back. The next apply writes the release again and awaits it; to undo the change, revert the configuration.", &resp.Diagnostics)
}

// stateAfterApply fills the outputs. After a success they must agree with the plan.
func stateAfterApply(state attributes, record release.Record, err error) attributes {
	objects, addresses := state["objects"], state["addresses"]
	setRecord(state, record)
	if err == nil {
		state["objects"], state["addresses"] = asPlanned(objects, state["objects"]), asPlanned(addresses, state["addresses"])
	}
	if !state.known("changes") {
		state["changes"] = tftypes.NewValue(stringsType, nil)
	}
	return state
}

func (r releaseResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := resourceOf(req.State.Raw)
	if op, ok := r.provider.begin(ctx, timeout(state, "delete"), &resp.Diagnostics); ok {
		reportFailures(release.Delete(ctx, op, r.stored(state, recordOf(ctx, req.Private, &resp.Diagnostics))), "", &resp.Diagnostics)
	}
}

// reportRelease reports the error of a Create or an Update, if there is one. next says what the next run does.
func reportRelease(err error, next string, diags *diag.Diagnostics) {
	var held *release.HeldError
	switch {
	case !errors.As(err, &held):
	case held.Stored:
		next = "Nothing was written. To leave it there, remove this resource: the release stays. To take it back, " +
			"remove the resource from the state and import it again, " + howToImportRelease(held.ID)
	default:
		next = "Nothing was written. To rename a resource, use a moved block; to replace one under the same name, turn create_before_destroy off. " +
			"To manage the release from here, import it, " + howToImportRelease(held.ID)
	}
	reportFailures(err, next, diags)
}

func howToImportRelease(id release.ID) string {
	return "with this resource's address for kubeawait_release.NAME (and terraform for tofu):\n\n  " +
		shell.Command("tofu import", []string{releaseType + ".NAME", id.String()})
}
