package provider

import (
	"context"
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

// Update also awaits a write that changes nothing: that is how a failed wait is retried.
func (r objectResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	u := update{
		config: resourceOf(req.Config.Raw), plan: resourceOf(req.Plan.Raw), state: resourceOf(req.State.Raw),
		from: originOf(ctx, req.Private, &resp.Diagnostics),
	}
	refusal := lifecycle.RefuseReplacement(r.change(u.inputs(), u.state, u.from), r.provider.connection(), rerun)
	if refusal != nil {
		resp.Diagnostics.AddError(refusal.Summary, "Nothing was written. "+wayOut(refusal))
		return
	}
	client := r.provider.client(resp.Diagnostics.AddError)
	if client == nil {
		return
	}
	ctx, options, cancel := begin(ctx, u.plan, "update", defaults(u.plan))
	defer cancel()

	ref := stored(u.state)
	ref.APIVersion = manifestOf(u.plan).GetAPIVersion()
	live, err := client.Get(ctx, ref)
	if err != nil {
		reportWrite(err, &resp.Diagnostics)
		return
	}
	owner := laterOwner(live, u.from)
	if owner != "" {
		resp.Diagnostics.AddError(ref.String()+" belongs to "+owner+" now", "Nothing was written. To leave it there, remove this resource: "+
			"the object stays. To take it back, import it again, with this resource's address for kubeawait_object.NAME (and terraform for tofu):\n\n"+
			"  tofu state rm kubeawait_object.NAME\n  "+importCommand(ref))
		return
	}
	manager, write := r.manager(u.plan), r.writeOptions(u.plan)
	write.FormerFieldManager, write.Imported, write.Await = r.lastManager(u.state, u.from, live), u.from.Imported, options
	written, err := client.Write(ctx, u.manifest(live, manager, write.FormerFieldManager), write)
	if err != nil {
		// The old state stays. If the cluster may have the change, a revert must write too.
		var failure *apply.Error
		if errors.As(err, &failure) && failure.Uncertain {
			resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(terraform.Ready), false)...)
		}
		if write.FormerFieldManager != "" && write.FormerFieldManager != manager {
			u.from.Manager, u.from.TriedManager = write.FormerFieldManager, manager
			u.from.save(ctx, resp.Private, &resp.Diagnostics)
		}
		reportWrite(err, &resp.Diagnostics)
		return
	}
	result, err := client.Waiter().Update(ctx, written.Object, append(options, await.Previous(written.Previous))...)
	resp.State.Raw = outcome(req.Plan.Raw, await.RefOf(written.Object), result, err)
	origin{SecretData: u.secretDataIsInput(), Skipped: result.Rule == "skip", Manager: manager}.save(ctx, resp.Private, &resp.Diagnostics)
	terraform.Updated(ctx, resp, result, err)
}

// update is what the host gives an Update. It never says what ignore_changes lists. But
// the plan has that applied and the configuration has not, so where they differ, a value is ignored.
type update struct {
	config, plan, state attributes
	from                origin
}

// secretDataIsInput reports whether the planned secret_data is to be written. Ignoring it
// keeps it in the plan when the configuration has none, even if it was only an output.
func (u update) secretDataIsInput() bool {
	return u.plan.has("secret_data") && u.plan.known("secret_data") && (u.config.has("secret_data") || u.from.SecretData)
}

// inputs returns the plan, with secret_data only if that is to be written.
func (u update) inputs() attributes {
	inputs := maps.Clone(u.plan)
	switch {
	case u.secretDataIsInput():
	case u.config.has("secret_data"):
		// With ignore_changes = all, the host plans as if it were unset.
		inputs["secret_data"] = u.state["secret_data"]
	default:
		inputs["secret_data"] = u.config["secret_data"]
	}
	return inputs
}

// manifest returns what to write, so that the cluster changes only where the plan shows it.
func (u update) manifest(live *unstructured.Unstructured, managers ...string) *unstructured.Unstructured {
	inputs, from, ref := u.inputs(), u.from, stored(u.state)
	from.SecretData = from.SecretData || inputs.has("secret_data")
	planned := pin(unmaskedWith(toWrite(inputs), live), ref)
	configured := pin(toWrite(u.config), ref)
	return lifecycle.Update{
		Old: pin(unmaskedWith(lastWritten(u.state, from), live), ref), New: planned, Live: live, Managers: managers,
		Ignored: func(at lifecycle.Path) bool {
			return !lifecycle.Equal(at.In(planned.Object), at.In(configured.Object))
		},
		MayIgnoreAny: true,
		Retry:        u.state.text(terraform.Ready) != "true",
	}.Manifest()
}
