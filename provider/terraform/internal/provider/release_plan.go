package provider

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/release"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

// ModifyPlan takes the planned values from the state and the configuration alone: the host plans again
// just before the apply, and fails if they differ. What the cluster says goes into diagnostics.
func (r releaseResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	config, plan, state := resourceOf(req.Config.Raw), resourceOf(resp.Plan.Raw), resourceOf(req.State.Raw)
	op, hasCluster := r.provider.beginCheck(&resp.Diagnostics)
	planned, stored := r.planned(config), release.Resource{}
	if !req.State.Raw.IsNull() {
		stored = r.stored(state, recordOf(ctx, req.Private, &resp.Diagnostics))
		if planned.Namespace == "" || planned.Name == "" {
			resp.Diagnostics.AddWarning("The release "+stored.String()+" may need to be replaced", "Its name or namespace is not known until apply. "+ifTheGuessIsWrong)
		}
		planned.Namespace, planned.Name = cmp.Or(planned.Namespace, stored.Namespace), cmp.Or(planned.Name, stored.Name)
		switch {
		case planned.Namespace != stored.Namespace && stored.Record.Imported && !config.has("namespace"):
			resp.Diagnostics.AddError(fmt.Sprintf("The release %s was imported from another namespace than the provider's", stored),
				fmt.Sprintf("Set namespace = %q to keep it.", stored.Namespace))
			return
		case planned.ID != stored.ID:
			plan["id"], resp.RequiresReplace = notKnown(tftypes.String), path.Paths{path.Root("id")}
			resp.Plan.Raw = plan.as(resp.Plan.Raw)
			return // the host now plans the creation
		case resp.Plan.Raw.Equal(req.State.Raw) && !stored.Record.NeedsRun() && !r.hasNewManager(stored, planned):
			if hasCluster {
				release.NoteUnchanged(op.Client, stored)
			}
			return
		}
	}

	changes, err := release.NewPlan(stored, planned)
	if err != nil {
		resp.Diagnostics.AddError("Invalid manifests", err.Error())
		return
	}
	plan["objects"], plan["addresses"], plan["confirmed"] = notKnown(objectsType), notKnown(addressesType), notKnown(tftypes.Bool)
	isUpdate := !req.State.Raw.IsNull()
	if isUpdate {
		plan["id"], plan["holder"] = state["id"], state["holder"]
		plan.set(terraform.Ready, true)
		if !changes.Partial {
			planMembers(plan, changes.Members)
		}
	}
	plan["changes"] = notKnown(stringsType)
	switch {
	case isUpdate && !stored.Record.NeedsRun() && config["manifests"].Equal(state["manifests"]) && !req.Config.Raw.IsFullyKnown():
		// The unknown values may prove unchanged, and then the second plan has no changes.
	case !changes.Partial && r.canListChanges(config):
		plan["changes"] = stringsValue(changes.Changes)
	case changes.Changes != nil:
		resp.Diagnostics.AddWarning("Some inputs of the release are not known until apply",
			"As far as they are, the run will\n  "+strings.Join(changes.Changes, "\n  "))
	}
	resp.Plan.Raw = plan.as(resp.Plan.Raw)
	if hasCluster {
		reportCheck(release.Check(ctx, op, changes), &resp.Diagnostics)
	}
}

// canListChanges reports whether the inputs are known that decide, beside the manifests, what is written and which hooks run.
func (r releaseResource) canListChanges(config attributes) bool {
	return r.provider.config.known("field_manager") && config.known("field_manager") && config.known("take_ownership") && config.known("no_hooks")
}

// hasNewManager sees a change of the provider's field manager, which the host cannot.
func (r releaseResource) hasNewManager(stored, planned release.Resource) bool {
	return r.provider.config.known("field_manager") && stored.Record.Manager != planned.Manager()
}
