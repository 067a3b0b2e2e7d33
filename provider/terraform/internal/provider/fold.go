package provider

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// The framework (v1.19) adds a layer to its context for each node of a value that it
// walks, and searches all the layers at the next. That is quadratic: a large CRD
// took over a minute of CPU in each plan. So, between the protocol and our resources,
// the large attributes travel folded: as a value of their type that holds only one string, their wire form.
// Neither the host nor the state ever sees it.

var foldedAttributes = map[string]tftypes.Type{
	"manifest": tftypes.DynamicPseudoType, "object": tftypes.DynamicPseudoType, "live": tftypes.DynamicPseudoType,
	"manifests": stringsType, "changes": stringsType, "objects": objectsType, "addresses": addressesType,
}

const foldPrefix = "folded:"

// foldingServer folds what goes into the framework, and unfolds what comes out.
type foldingServer struct{ tfprotov6.ProviderServer }

func (s foldingServer) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	if err := rewrite(foldWire, req.Config, req.PriorState, req.ProposedNewState); err != nil {
		return nil, err
	}
	resp, err := s.ProviderServer.PlanResourceChange(ctx, req)
	if err != nil {
		return nil, err
	}
	return resp, rewrite(unfoldWire, resp.PlannedState)
}

func (s foldingServer) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	if err := rewrite(foldWire, req.Config, req.PriorState, req.PlannedState); err != nil {
		return nil, err
	}
	resp, err := s.ProviderServer.ApplyResourceChange(ctx, req)
	if err != nil {
		return nil, err
	}
	return resp, rewrite(unfoldWire, resp.NewState)
}

func (s foldingServer) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	if err := rewrite(foldWire, req.CurrentState); err != nil {
		return nil, err
	}
	resp, err := s.ProviderServer.ReadResource(ctx, req)
	if err != nil {
		return nil, err
	}
	return resp, rewrite(unfoldWire, resp.NewState)
}

func (s foldingServer) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	resp, err := s.ProviderServer.UpgradeResourceState(ctx, req)
	if err != nil || req.Version == schemaVersion { // only our upgraders fold
		return resp, err
	}
	return resp, rewrite(unfoldWire, resp.UpgradedState)
}

// rewrite changes the folded attributes of each resource in place, unless they are null or unknown.
func rewrite(change func(typ tftypes.Type, wire []byte) ([]byte, error), resources ...*tfprotov6.DynamicValue) error {
	for _, resource := range resources {
		err := editWire(resource, func(members map[string]msgpack.RawMessage) (err error) {
			for name, typ := range foldedAttributes {
				wire := members[name]
				if err == nil && len(wire) > 0 && wire[0] != msgpcode.Nil && !msgpcode.IsExt(wire[0]) {
					members[name], err = change(typ, wire)
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// editWire changes a resource's attributes in their wire form, unless the resource is null.
func editWire(resource *tfprotov6.DynamicValue, edit func(members map[string]msgpack.RawMessage) error) error {
	if resource == nil || len(resource.MsgPack) == 0 || resource.MsgPack[0] == msgpcode.Nil {
		return nil
	}
	var members map[string]msgpack.RawMessage
	err := msgpack.Unmarshal(resource.MsgPack, &members)
	for name, member := range members {
		if len(member) == 0 { // the decoder leaves nothing of a null
			members[name] = []byte{msgpcode.Nil}
		}
	}
	if err == nil {
		err = edit(members)
	}
	if err == nil {
		resource.MsgPack, err = msgpack.Marshal(members)
	}
	if err != nil {
		return fmt.Errorf("recoding a resource: %w", err)
	}
	return nil
}

func foldWire(typ tftypes.Type, wire []byte) ([]byte, error) {
	value, err := tfprotov6.NewDynamicValue(typ, folded(typ, wire))
	return value.MsgPack, err
}

func unfoldWire(typ tftypes.Type, wire []byte) ([]byte, error) {
	value, err := tfprotov6.DynamicValue{MsgPack: wire}.Unmarshal(typ)
	if inner, ok := unfolded(value); ok {
		return inner, nil
	}
	return wire, err
}

// folded returns the string by itself for a dynamic attribute, and otherwise as the only item of a list, or the only key of a map.
func folded(typ tftypes.Type, wire []byte) tftypes.Value {
	text := foldPrefix + base64.StdEncoding.EncodeToString(wire)
	switch typ := typ.(type) {
	case tftypes.List:
		return stringsValue([]string{text})
	case tftypes.Map:
		return tftypes.NewValue(typ, map[string]tftypes.Value{text: tftypes.NewValue(typ.ElementType, nil)})
	}
	return fromJSON(text)
}

func unfolded(value tftypes.Value) (wire []byte, ok bool) {
	var texts []string
	switch {
	case value.IsNull():
	case value.Type().Is(tftypes.String):
		texts = []string{textOf(value)}
	case value.Type().Is(tftypes.Map{}):
		texts = slices.Collect(maps.Keys(attributesOf(value)))
	case value.Type().Equal(stringsType) && len(elements(value)) == 1:
		texts = []string{textOf(elements(value)[0])}
	}
	if len(texts) != 1 || !strings.HasPrefix(texts[0], foldPrefix) {
		return nil, false
	}
	wire, err := base64.StdEncoding.DecodeString(texts[0][len(foldPrefix):])
	return wire, err == nil
}

// resourceOf returns the attributes of a resource's configuration, plan or state, unfolded.
func resourceOf(raw tftypes.Value) attributes {
	a := attributesOf(raw)
	for name, typ := range foldedAttributes {
		if wire, ok := unfolded(a[name]); ok {
			if value, err := (tfprotov6.DynamicValue{MsgPack: wire}).Unmarshal(typ); err == nil {
				a[name] = value
			}
		}
	}
	return a
}

// as undoes [resourceOf]: it returns a value of the same type as like, folded.
func (a attributes) as(like tftypes.Value) tftypes.Value {
	members := maps.Clone(map[string]tftypes.Value(a))
	for name, typ := range foldedAttributes {
		if a.has(name) && a[name].IsKnown() {
			if wire, err := tfprotov6.NewDynamicValue(typ, a[name]); err == nil {
				members[name] = folded(typ, wire.MsgPack)
			}
		}
	}
	return tftypes.NewValue(like.Type(), members)
}
