package provider

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

func (r objectResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if _, err := apply.ParseID(req.ID); err != nil {
		resp.Diagnostics.AddError("Invalid import ID", err.Error())
		return
	}
	if r.provider.client(resp.Diagnostics.AddError) != nil {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), req.ID)...)
		origin{Imported: true}.save(ctx, resp.Private, &resp.Diagnostics)
	}
}

// Read answers two questions apart: manifest shows drift, and ready shows health.
func (r objectResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	client := r.provider.refreshClient(resp)
	if client == nil {
		return
	}
	state, from := resourceOf(req.State.Raw), originOf(ctx, req.Private, &resp.Diagnostics)
	ref, uid := stored(state), storedUID(state)
	ref.Namespace = cmp.Or(ref.Namespace, r.provider.namespace())
	live, err := client.Get(ctx, ref)
	if err != nil {
		resp.Diagnostics.AddError(err.Error(), "")
		return
	}
	if live == nil || uid != "" && live.GetUID() != uid { // another object of that name is not ours to delete
		resp.State.RemoveResource(ctx)
		return
	}

	if from.Imported {
		state.set("manifest", apply.ManifestOf(secret.Without(live)).Object)
	} else {
		r.refreshManifest(ctx, client, state, from, live, &resp.Diagnostics)
	}
	if from.SecretData {
		state["secret_data"] = refreshSecretData(state["secret_data"], live)
	} else {
		state["secret_data"] = secretDataOf(live)
	}
	setObject(state, ref, live)

	options := []await.Option{defaults(state)}
	if from.Skipped {
		options = append(options, await.Skip())
	}
	look, err := client.Waiter().Read(ctx, live, options...)
	switch {
	case errors.Is(err, await.ErrInvalid): // a bad annotation in the cluster must not block the plan that mends it
		resp.Diagnostics.AddWarning("Readiness not refreshed", err.Error())
		state.set(terraform.Ready, false)
	case err != nil:
		resp.Diagnostics.Append(terraform.Diagnostics(look, err)...)
		return
	}
	if look.Err() != nil || !state.has("confirmed") {
		state.set("confirmed", look.Err() == nil && look.Confirmed)
	}
	resp.State.Raw = state.as(req.State.Raw)
	terraform.Refreshed(ctx, resp, look)
}

// refreshManifest puts the live value wherever one has drifted, so that the plan
// shows the way back. A manifest without drift is left alone, HCL types and all.
func (r objectResource) refreshManifest(ctx context.Context, client *apply.Client, state attributes, from origin,
	live *unstructured.Unstructured, diags *diag.Diagnostics,
) {
	ref, manifest := stored(state), manifestOf(state)
	drifted := manifest.DeepCopy()
	options := r.writeOptions(state)
	options.FormerFieldManager = r.lastManager(state, from, live)
	drift, err := client.Drift(ctx, pin(unmasked(lastWritten(state, from)), ref), options)
	if err != nil {
		// A plan often runs with the right to read alone, and a dry run takes the right to patch.
		diags.AddWarning("Drift not checked", err.Error())
	} else if len(drift.Paths) > 0 {
		drifted = drift.Manifest
		for _, field := range []string{"name", "namespace"} {
			if value, given, _ := unstructured.NestedString(manifest.Object, "metadata", field); given {
				_ = unstructured.SetNestedField(drifted.Object, value, "metadata", field) // metadata is a map
			} else {
				unstructured.RemoveNestedField(drifted.Object, "metadata", field)
			}
		}
	}
	if secret.Is(live) {
		maskSecretDrift(drifted, manifest, live)
	}
	if !reflect.DeepEqual(drifted.Object, manifest.Object) {
		state.set("manifest", drifted.Object)
	}
}
