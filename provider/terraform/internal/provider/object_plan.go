package provider

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/internal/settings"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/object"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

// ModifyPlan needs neither a cluster nor a CRD. Where both are there, it makes a dry run.
func (r objectResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	terraform.AwaitAgain(ctx, req, resp)
	config, plan := resourceOf(req.Config.Raw), resourceOf(resp.Plan.Raw)
	planned := r.planned(config)
	manifest := planned.Manifest
	op, hasCluster := r.provider.beginCheck(&resp.Diagnostics)

	if !req.State.Raw.IsNull() {
		state, from := resourceOf(req.State.Raw), originOf(ctx, req.Private, &resp.Diagnostics)
		replace := r.planReplacement(config, state, from, resp)
		if !replace && resp.Plan.Raw.Equal(req.State.Raw) && !r.needsWrite(config, state, from) {
			if hasCluster {
				op.Client.NotePlanned(false, manifest)
			}
			return
		}
		if !replace {
			planned.Ref, planned.Imported = storedRef(state), from.Imported
		}
		plan["id"] = state["id"]
		if replace || manifest.GetAPIVersion() != storedRef(state).APIVersion {
			plan["id"] = notKnown(tftypes.String)
		}
	}

	plan["object"] = notKnown(tftypes.DynamicPseudoType)
	plan["live"] = notKnown(tftypes.DynamicPseudoType)
	plan["confirmed"] = notKnown(tftypes.Bool)
	plan[terraform.Ready] = notKnown(tftypes.Bool)
	if !config.has("secret_data") {
		plan["secret_data"] = plannedSecretData(manifest.GetKind())
	}
	resp.Plan.Raw = plan.as(resp.Plan.Raw)

	if hasCluster {
		op.Client.NotePlanned(true, manifest)
	}
	if hasCluster && !r.provider.skipsCheck(config) && !resp.Diagnostics.HasError() {
		reportCheck(object.Check(ctx, op, planned, unknown), &resp.Diagnostics)
	}
}

// needsWrite reports whether there is a change to make that the host cannot see.
func (r objectResource) needsWrite(config, state attributes, from origin) bool {
	droppedSecretData := from.SecretData && !config.has("secret_data") // no change to the host, since it is computed too
	newManager := from.Manager != "" && r.provider.config.known("field_manager") && from.Manager != r.planned(config).Manager()
	live, _ := toJSON(state["live"]).(map[string]any)
	hasOtherOwner := from.Imported && object.OtherOwner(host, &unstructured.Unstructured{Object: live}) != ""
	return droppedSecretData || newManager || hasOtherOwner
}

// plannedSecretData keeps the output out of the plans of other kinds.
func plannedSecretData(kind string) tftypes.Value {
	if kind == "Secret" || kind == unknown || kind == "" {
		return notKnown(secretDataType)
	}
	return tftypes.NewValue(secretDataType, nil)
}

// change returns the step from a state to a configuration that has ignore_changes applied.
func (r objectResource) change(config, state attributes, from origin) apply.Change {
	change := apply.Change{
		Stored: storedRef(state), Old: lastWritten(state, from), New: toWrite(config), Imported: from.Imported,
		Namespace: r.provider.namespace(), Unknown: unknown,
	}
	if !r.provider.config.known("namespace") {
		change.Namespace = change.Stored.Namespace
	}
	// Ignoring secret_data makes an input of the output, and ignoring all drops the input.
	// Neither is a reason to replace an immutable Secret.
	if config["secret_data"].Equal(state["secret_data"]) || !config.has("secret_data") && config["manifest"].Equal(state["manifest"]) {
		addSecretData(change.Old, state["secret_data"])
		addSecretData(change.New, state["secret_data"])
	}
	return change
}

// planReplacement asks for a replacement if the change needs one, and reports whether it did.
func (r objectResource) planReplacement(config, state attributes, from origin, resp *resource.ModifyPlanResponse) bool {
	ref, change := storedRef(state), r.change(config, state, from)
	replacement := apply.Replacement{Undecided: []string{wholeManifest}}
	if config["manifest"].IsKnown() {
		replacement = apply.Replaces(change)
	}

	refusal := object.RefuseMove(change)
	if refusal != nil && config["manifest"].IsKnown() {
		resp.Diagnostics.AddAttributeError(path.Root("manifest"), refusal.Summary, refusal.Advice)
		return false
	}
	refusal = object.RefuseReplacement(change, r.provider.connection(), rerun)
	if refusal != nil {
		// The host does not say whether -replace was given, and an error here would stop that too.
		resp.Diagnostics.AddWarning(refusal.Summary, "Unless this plan replaces the resource, the apply will refuse the change. "+adviceFor(refusal))
		return false
	}
	if len(replacement.Paths) > 0 || !from.Imported && replacesInDoubt(change, replacement.Undecided) {
		// The host counts only those of these that change.
		resp.RequiresReplace = path.Paths{path.Root("manifest"), path.Root("id")}
		return true
	}
	if len(replacement.Undecided) > 0 {
		resp.Diagnostics.AddWarning(ref.String()+" may need to be replaced",
			"Not known until apply: "+strings.Join(replacement.Undecided, ", ")+". "+ifTheGuessIsWrong)
	}
	return false
}

const (
	wholeManifest     = "the whole manifest"
	rerun             = "tofu apply"
	ifTheGuessIsWrong = "The plan assumes an update in place, so that nothing is destroyed on a guess. " +
		"If that proves wrong, this apply stops before it writes anything, and the next plan shows what the change takes."
)

func adviceFor(refusal *object.Refusal) string {
	advice := refusal.Advice
	if strings.HasSuffix(advice, rerun) {
		advice += "\n\nWith Terraform, write terraform for tofu."
	}
	return advice + "\n\nTo replace the object all the same, " + refusal.Annotate + ", or apply with -replace and this resource's address."
}

// replacesInDoubt decides for fields that cannot change in place and are not known yet.
// A planned replacement happens even if they turn out unchanged, so it is only for
// kinds that their manifest rebuilds in full. An unknown namespace, or manifest,
// rarely hides a change of such a field, except in what runs once.
// A manifest that asks to be replaced at any change is taken at its word, unless data could be lost.
func replacesInDoubt(change apply.Change, undecided []string) bool {
	kind := change.Stored.GroupVersionKind().GroupKind()
	switch {
	case settings.AskedOfProvider(change.New) == settings.ReplaceAlways && !settings.HoldsData(kind), kind.String() == "Job.batch", kind.String() == "Pod":
		return len(undecided) > 0
	case terraform.Disposable(kind), kind.String() == "ConfigMap", kind.String() == "Secret":
		return slices.ContainsFunc(undecided, func(field string) bool { return field != wholeManifest && field != "metadata.namespace" })
	}
	return false
}
