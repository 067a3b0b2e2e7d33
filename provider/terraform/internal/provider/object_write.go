package provider

import (
	"cmp"
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/shell"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

func (r objectResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	client := r.provider.client(resp.Diagnostics.AddError)
	if client == nil {
		return
	}
	config := resourceOf(req.Config.Raw)
	ctx, options, cancel := begin(ctx, config, "create", defaults(config))
	defer cancel()

	write := r.writeOptions(config)
	write.Create, write.Await = true, options
	written, err := r.create(ctx, client, config, write)
	if err != nil {
		reportWrite(err, &resp.Diagnostics)
		return
	}
	result, err := client.Waiter().Creation(ctx, written.Object, options...)
	resp.State.Raw = outcome(req.Plan.Raw, await.RefOf(written.Object), result, err)
	origin{SecretData: config.has("secret_data"), Skipped: result.Rule == "skip", Manager: r.manager(config)}.save(ctx, resp.Private, &resp.Diagnostics)
	terraform.Created(ctx, resp, result, err)
}

// create writes a new resource's object. A release and a Pulumi stack have the same
// default field manager as we, so the manager alone does not show that an existing
// object is from an earlier attempt of ours.
func (r objectResource) create(ctx context.Context, client *apply.Client, config attributes, write apply.WriteOptions) (apply.Written, error) {
	manifest, handover := toWrite(config), r.lock(config)
	defer handover.Unlock()
	if manifest.GetName() != "" {
		ref := await.RefOf(manifest)
		ref.Namespace = cmp.Or(ref.Namespace, write.Namespace)
		live, err := client.Get(ctx, ref)
		if err != nil {
			return apply.Written{}, err
		}
		if live != nil {
			handover.refused = live.GetUID() // unless the write below goes through
		}
		owner := lifecycle.OtherOwner(live)
		if owner != "" {
			return apply.Written{}, &apply.Error{Ref: await.RefOf(live), Reason: apply.ErrExists, Message: "it belongs to " + owner}
		}
	}
	written, err := client.Write(ctx, manifest, write)
	if err == nil {
		handover.created, handover.refused = written.Object.GetUID(), ""
	}
	return written, err
}

func (r objectResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := resourceOf(req.State.Raw)
	handover := r.lock(state)
	defer handover.Unlock()
	if handover.created == storedUID(state) {
		return
	}
	if handover.refused != "" && handover.refused == storedUID(state) {
		resp.Diagnostics.AddError(stored(state).String()+" was not deleted",
			"Another resource of this run describes it, and could not take it over. To rename a resource, use a moved block.")
		return
	}
	client := r.provider.client(resp.Diagnostics.AddError)
	if client == nil {
		return
	}
	ctx, options, cancel := begin(ctx, state, "delete", defaults(state))
	defer cancel()

	live, _ := client.Get(ctx, stored(state)) // the deletion reads it too, and reports an error that matters
	owner := laterOwner(live, originOf(ctx, req.Private, &resp.Diagnostics))
	if owner != "" && live.GetUID() == storedUID(state) {
		resp.Diagnostics.AddWarning(stored(state).String()+" was not deleted", "It belongs to "+owner+" now. It has only left the state.")
		return
	}
	object := stored(state).Object()
	object.SetUID(storedUID(state))
	object.SetAnnotations(manifestOf(state).GetAnnotations())
	lifecycle.DropInvalidSettings(object) // a refresh or an import may have copied one
	deleted, err := client.Remove(ctx, object, apply.RemoveOptions{Await: options})
	var result await.Result
	if err == nil && deleted != nil {
		result, err = client.Waiter().Delete(ctx, deleted, options...)
	}
	resp.Diagnostics.Append(terraform.Diagnostics(result, err)...)
}

// laterOwner names the release or stack that has taken an object since we last wrote it.
func laterOwner(live *unstructured.Unstructured, from origin) string {
	if from.Imported {
		return ""
	}
	return lifecycle.TakenByOther(live)
}

func storedUID(state attributes) types.UID {
	return types.UID(attributesOf(attributesOf(state["object"])["metadata"]).text("uid"))
}

// reportWrite reports a write that failed, with the way out.
func reportWrite(err error, diags *diag.Diagnostics) {
	failure := (*apply.Error)(nil)
	if !errors.As(err, &failure) {
		diags.Append(terraform.Diagnostics(await.Result{}, err)...)
		return
	}
	detail := ""
	switch {
	case errors.Is(err, apply.ErrExists):
		detail = "To manage it from here, import it, with this resource's address for kubeawait_object.NAME (and terraform for tofu):\n\n  " +
			importCommand(failure.Ref) + "\n\nTo only wait for it, use kubeawait_wait."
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
