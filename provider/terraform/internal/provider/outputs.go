package provider

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/provider/internal/help"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

// withCommonAttributes adds the settings and the outputs of the resources for one object.
func withCommonAttributes(own map[string]schema.Attribute) map[string]schema.Attribute {
	maps.Copy(own, settingAttributes())
	own["id"] = schema.StringAttribute{Computed: true, Description: "The object's reference, as in `apiVersion=apps/v1,kind=Deployment,namespace=shop,name=web`."}
	own["object"] = schema.DynamicAttribute{Computed: true, Description: "The identity, labels and status of the object in the cluster."}
	own["live"] = schema.DynamicAttribute{Computed: true, Sensitive: true, Description: "The whole object in the cluster."}
	own["confirmed"] = schema.BoolAttribute{Computed: true, Description: help.Confirmed}
	own[terraform.Ready] = terraform.ReadyAttribute()
	return own
}

// setObject fills the outputs that come from a live object. The host does not tell
// a provider which values are sensitive, so object has only what is safe to show.
func setObject(state attributes, live *unstructured.Unstructured) {
	whole := live.DeepCopy()
	whole.SetManagedFields(nil)
	state.set("id", apply.ID(await.RefOf(live)))
	state.set("live", whole.Object)
	state.set("object", secret.Public(whole.Object))
}

// stateAfterWait returns the state after a wait: the plan, with every output filled that it
// leaves unknown, as a failure requires too.
func stateAfterWait(plan tftypes.Value, result await.Result, err error) tftypes.Value {
	state := resourceOf(plan)
	if result.Object != nil {
		setObject(state, result.Object)
	} else {
		state.set("id", apply.ID(result.Ref))
		state["object"], state["live"] = tftypes.NewValue(tftypes.DynamicPseudoType, nil), tftypes.NewValue(tftypes.DynamicPseudoType, nil)
	}
	state.set(terraform.Ready, err == nil)
	state.set("confirmed", err == nil && result.Confirmed)
	if !state.known("secret_data") {
		state["secret_data"] = secretDataOf(result.Object)
	}
	return state.as(plan)
}

func storedRef(state attributes) await.Ref {
	ref, _ := apply.ParseID(state.text("id")) // we wrote it, or checked it on import
	return ref
}

func storedUID(state attributes) types.UID {
	return types.UID(attributesOf(attributesOf(state["object"])["metadata"]).text("uid"))
}
