package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/kubeawait/kubeawait/provider/internal/help"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/release"
	"github.com/kubeawait/kubeawait/provider/internal/outputs"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

var (
	stringsType   = tftypes.List{ElementType: tftypes.String}
	addressesType = tftypes.Map{ElementType: stringsType}
	memberType    = tftypes.Object{AttributeTypes: map[string]tftypes.Type{
		"api_version": tftypes.String, "kind": tftypes.String, "namespace": tftypes.String, "name": tftypes.String, "state": tftypes.String,
	}}
	objectsType = tftypes.Map{ElementType: memberType}
)

func objectsAttribute() schema.Attribute {
	fields := map[string]attr.Type{}
	for name := range memberType.AttributeTypes {
		fields[name] = types.StringType
	}
	return schema.MapAttribute{
		ElementType: types.ObjectType{AttrTypes: fields}, Computed: true, Description: help.Objects + " The `state` is " + help.State,
	}
}

func addressesAttribute() schema.Attribute {
	return schema.MapAttribute{ElementType: types.ListType{ElemType: types.StringType}, Computed: true, Description: help.Addresses}
}

func notKnown(typ tftypes.Type) tftypes.Value { return tftypes.NewValue(typ, tftypes.UnknownValue) }

func stringsValue(all []string) tftypes.Value {
	items := []tftypes.Value{}
	for _, item := range all {
		items = append(items, fromJSON(item))
	}
	return tftypes.NewValue(stringsType, items)
}

func addressesValue(all map[string][]string) tftypes.Value {
	addresses := map[string]tftypes.Value{}
	for key, of := range all {
		addresses[key] = stringsValue(of)
	}
	return tftypes.NewValue(addressesType, addresses)
}

func memberValue(m release.Member) tftypes.Value {
	return fromJSON(map[string]any{"api_version": m.APIVersion, "kind": m.Kind, "namespace": m.Namespace, "name": m.Name, "state": m.State})
}

// setRecord fills the outputs that come from a record.
func setRecord(state attributes, record release.Record) {
	objects := map[string]tftypes.Value{}
	for _, m := range record.Members {
		objects[m.Key] = memberValue(m)
	}
	state["objects"], state["addresses"] = tftypes.NewValue(objectsType, objects), addressesValue(record.Addresses())
	state.set(terraform.Ready, record.Ready())
	state.set("confirmed", record.Confirmed)
	state.set("holder", record.Holder)
}

// planMembers plans the outputs of an update. The host prints all of a value that becomes unknown, so it leaves unknown as little as it can.
func planMembers(plan attributes, members []release.PlannedMember) {
	objects, addresses := map[string]tftypes.Value{}, map[string]tftypes.Value{}
	for _, m := range members {
		objects[m.Key] = memberValue(m.Member)
		if m.New {
			objects[m.Key] = notKnown(memberType)
		}
		switch {
		case !outputs.HasAddresses(m.Ref):
		case m.MayMove:
			addresses[m.Key] = notKnown(stringsType)
		default:
			addresses[m.Key] = stringsValue(m.Addresses)
		}
	}
	plan["objects"], plan["addresses"] = tftypes.NewValue(objectsType, objects), tftypes.NewValue(addressesType, addresses)
}

// asPlanned returns a planned map, with the actual value of each element that was unknown. The host refuses
// any other difference, such as an address that has changed since the plan. The next refresh records that.
func asPlanned(planned, actual tftypes.Value) tftypes.Value {
	if !planned.IsKnown() {
		return actual
	}
	elements, now := attributesOf(planned), attributesOf(actual)
	for key, element := range elements {
		if !element.IsKnown() {
			elements[key] = tftypes.NewValue(element.Type(), nil)
			if now.has(key) {
				elements[key] = now[key]
			}
		}
	}
	return tftypes.NewValue(planned.Type(), map[string]tftypes.Value(elements))
}

// changesClearer empties a release's changes whenever the host opens a state, or each plan would show the last
// one's lines as removed. A refresh could not do that: the host would report it as drift, and may skip it.
type changesClearer struct{ tfprotov6.ProviderServer }

func (s changesClearer) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	resp, err := s.ProviderServer.UpgradeResourceState(ctx, req)
	if err != nil || req.TypeName != releaseType {
		return resp, err
	}
	return resp, editWire(resp.UpgradedState, func(members map[string]msgpack.RawMessage) error {
		members["changes"] = []byte{msgpcode.Nil}
		return nil
	})
}
