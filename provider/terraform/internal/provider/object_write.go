package provider

import (
	"context"
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/shell"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/object"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

func (r objectResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config := resourceOf(req.Config.Raw)
	op, ok := r.provider.begin(ctx, timeout(config, "create"), &resp.Diagnostics)
	if !ok {
		return
	}
	planned := r.planned(config)
	outcome, err := object.Create(ctx, op, planned)
	if !outcome.Written {
		reportWrite(err, &resp.Diagnostics)
		return
	}
	resp.State.Raw = stateAfterWait(req.Plan.Raw, outcome.Result, err)
	writtenOrigin(planned, config.has("secret_data"), outcome).save(ctx, resp.Private, &resp.Diagnostics)
	if err != nil && planned.Manifest.GetName() == "" { // no retry could find the object again, so it would be left behind
		resp.Diagnostics.Append(terraform.Diagnostics(outcome.Result, nil)...)
		reportFailures(err, "The resource is tainted: the next apply deletes this object, and creates one with a new name.", &resp.Diagnostics)
		return
	}
	terraform.Created(ctx, resp, outcome.Result, err)
}

func (r objectResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	config, state, from := resourceOf(req.Config.Raw), resourceOf(req.State.Raw), originOf(ctx, req.Private, &resp.Diagnostics)
	inputs, secretDataIsInput := plannedInputs(config, resourceOf(req.Plan.Raw), state, from)
	refusal := object.RefuseReplacement(r.change(inputs, state, from), r.provider.connection(), rerun)
	if refusal != nil {
		resp.Diagnostics.AddError(refusal.Summary, "Nothing was written. "+adviceFor(refusal))
		return
	}
	op, ok := r.provider.begin(ctx, timeout(inputs, "update"), &resp.Diagnostics)
	if !ok {
		return
	}
	old, planned := r.stored(state, from), r.planned(inputs)
	if inputs.has("secret_data") { // compare like with like, also if it was only an output so far
		addSecretData(old.Manifest, state["secret_data"])
	}
	outcome, err := object.Update(ctx, op, old, planned, object.Ignored{Configured: toWrite(config)})
	if outcome.Written {
		resp.State.Raw = stateAfterWait(req.Plan.Raw, outcome.Result, err)
		writtenOrigin(planned, secretDataIsInput, outcome).save(ctx, resp.Private, &resp.Diagnostics)
		terraform.Updated(ctx, resp, outcome.Result, err)
		return
	}
	if outcome.Uncertain {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(terraform.Ready), false)...)
	}
	if outcome.FormerManager != "" && outcome.FormerManager != planned.Manager() {
		from.Manager, from.TriedManager = outcome.FormerManager, planned.Manager()
		from.save(ctx, resp.Private, &resp.Diagnostics)
	}
	reportWrite(err, &resp.Diagnostics)
}

// plannedInputs returns the plan, with secret_data only if that is to be written. Ignoring
// it keeps it in the plan when the configuration has none, even if it was only an output.
func plannedInputs(config, plan, state attributes, from origin) (inputs attributes, secretDataIsInput bool) {
	inputs = maps.Clone(plan)
	isPlanned := plan.has("secret_data") && plan.known("secret_data")
	switch {
	case isPlanned && (config.has("secret_data") || from.SecretData):
		return inputs, true
	case config.has("secret_data"): // with ignore_changes = all, the host plans as if it were unset
		inputs["secret_data"] = state["secret_data"]
	default:
		inputs["secret_data"] = config["secret_data"]
	}
	return inputs, false
}

func (r objectResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := resourceOf(req.State.Raw)
	if op, ok := r.provider.begin(ctx, timeout(state, "delete"), &resp.Diagnostics); ok {
		result, err := object.Delete(ctx, op, r.stored(state, originOf(ctx, req.Private, &resp.Diagnostics)), nil)
		resp.Diagnostics.Append(terraform.Diagnostics(result, err)...)
	}
}

// reportWrite reports a write that failed, with what the user can do about it.
func reportWrite(err error, diags *diag.Diagnostics) {
	const howToImport = "with this resource's address for kubeawait_object.NAME (and terraform for tofu):\n\n  "
	var failure *apply.Error
	var taken *object.TakenError
	detail := ""
	switch {
	case errors.As(err, &taken):
		detail = "Nothing was written. To leave it there, remove this resource: the object stays. To take it back, import it again, " +
			howToImport + "tofu state rm kubeawait_object.NAME\n  " + importCommand(taken.Ref)
	case !errors.As(err, &failure):
		diags.Append(terraform.Diagnostics(await.Result{}, err)...)
		return
	case errors.Is(err, apply.ErrExists):
		detail = "To manage it from here, import it, " + howToImport + importCommand(failure.Ref) + "\n\nTo only wait for it, use kubeawait_wait."
	case errors.Is(err, apply.ErrConflict):
		detail = "Nothing was written. Set force_conflicts = true to take these fields over, or leave them out of the manifest."
	case failure.Uncertain:
		detail = "The cluster may have stored the write. The next apply writes it again and awaits it."
	}
	diags.AddError(err.Error(), detail)
}

func importCommand(ref await.Ref) string {
	return shell.Command("tofu import", []string{"kubeawait_object.NAME", apply.ID(ref)})
}
