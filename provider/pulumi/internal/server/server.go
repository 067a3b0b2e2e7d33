// Package server is the Pulumi provider kubeawait, with its resources Object, Release and Wait.
// It converts values and stores state, and leaves the work on the cluster to package lifecycle.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/kubeawait/kubeawait/provider/pulumi"
)

const (
	objectType  = "kubeawait:index:Object"
	releaseType = "kubeawait:index:Release"
	waitType    = "kubeawait:index:Wait"
)

type server struct {
	rpc.UnimplementedResourceProviderServer
	adapter *pulumi.Adapter
	version string
	config  atomic.Pointer[config]
	program program
}

// New returns a provider that reports to host.
func New(host pulumi.Host, version string) rpc.ResourceProviderServer {
	return &server{adapter: pulumi.New(host), version: version}
}

// handler is what differs between the resource types.
type handler interface {
	check(news resource.PropertyMap) failures
	replaces(old state, news resource.PropertyMap) replacement
	// noteUnchanged is told of a resource for which a diff finds nothing to do.
	noteUnchanged(urn string, stored state)
	// preview returns the outputs of a create or an update that has yet to happen. The operation may have no cluster.
	preview(ctx context.Context, op operation) (resource.PropertyMap, error)
	create(ctx context.Context, op operation) (*rpc.CreateResponse, error)
	update(ctx context.Context, op operation) (*rpc.UpdateResponse, error)
	read(ctx context.Context, op operation) (*rpc.ReadResponse, error)
}

// owner is a handler whose resources own something in the cluster.
type owner interface {
	exists(ctx context.Context, op operation) (bool, error)
	delete(ctx context.Context, op operation) (*emptypb.Empty, error)
}

func (s *server) handler(urn string) (handler, error) {
	config := s.config.Load()
	if config == nil {
		return nil, errors.New("the provider is not configured")
	}
	if resource.URN(urn).IsValid() {
		switch resource.URN(urn).Type() {
		case objectType:
			return objects{config, &s.program}, nil
		case releaseType:
			return releases{config, &s.program}, nil
		case waitType:
			return waits{config}, nil
		}
	}
	return nil, fmt.Errorf("%s has an unknown type: want %s, %s or %s", urn, objectType, releaseType, waitType)
}

func (s *server) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: s.version}, nil
}

func (s *server) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	s.adapter.Cancel()
	return &emptypb.Empty{}, nil
}

func (s *server) Check(ctx context.Context, req *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	h, err := s.handler(req.GetUrn())
	news, decodeErr := pulumi.Decode(req.GetNews())
	if err := errors.Join(err, decodeErr); err != nil {
		return nil, err
	}
	s.program.noteChecked(req.GetUrn())
	found := h.check(news)
	return s.checked(ctx, req.GetUrn(), news, found)
}

// checked answers a Check or a CheckConfig.
func (s *server) checked(ctx context.Context, urn string, news resource.PropertyMap, found failures) (*rpc.CheckResponse, error) {
	_, op := s.adapter.Begin(ctx, urn, 0, toRedact(news))
	defer op.End()
	for _, failure := range found {
		failure.Reason = op.Redact(failure.GetReason())
	}
	inputs, err := pulumi.Encode(news)
	return &rpc.CheckResponse{Inputs: inputs, Failures: found}, err
}

func (s *server) Create(ctx context.Context, req *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	h, err := s.handler(req.GetUrn())
	news, decodeErr := pulumi.Decode(req.GetProperties())
	if err := errors.Join(err, decodeErr); err != nil {
		return nil, err
	}
	if req.GetPreview() {
		outputs, err := preview(ctx, s, operation{urn: req.GetUrn(), inputs: news}, h)
		return &rpc.CreateResponse{Properties: outputs}, err
	}
	return run(ctx, s, operation{urn: req.GetUrn(), timeout: req.GetTimeout(), inputs: news}, h.create)
}

func (s *server) Update(ctx context.Context, req *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	h, err := s.handler(req.GetUrn())
	old, stateErr := decodeState(req.GetUrn(), req.GetId(), req.GetOlds())
	news, decodeErr := pulumi.Decode(req.GetNews())
	if err := errors.Join(err, stateErr, decodeErr); err != nil {
		return nil, err
	}
	ignored := parseIgnored(req.GetIgnoreChanges())
	ignored.reset(old.inputs, news)
	refusal := h.replaces(old, news).onlyOnRequest
	if refusal != nil {
		_, op := s.adapter.Begin(ctx, req.GetUrn(), 0, news)
		defer op.End()
		return nil, op.Failed(refusal)
	}
	if req.GetPreview() {
		outputs, err := preview(ctx, s, operation{urn: req.GetUrn(), old: old, inputs: news}, h)
		return &rpc.UpdateResponse{Properties: outputs}, err
	}
	return run(ctx, s, operation{urn: req.GetUrn(), timeout: req.GetTimeout(), old: old, inputs: news, ignored: ignored}, h.update)
}

func (s *server) Read(ctx context.Context, req *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	h, err := s.handler(req.GetUrn())
	old, stateErr := decodeState(req.GetUrn(), req.GetId(), req.GetProperties())
	if err := errors.Join(err, stateErr); err != nil {
		return nil, err
	}
	if s.config.Load().properties.ContainsUnknowns() { // a preview has no cluster to read yet
		none := &structpb.Struct{}
		return &rpc.ReadResponse{Id: req.GetId(), Properties: cmp.Or(req.GetProperties(), none), Inputs: cmp.Or(req.GetInputs(), none)}, nil
	}
	return run(ctx, s, operation{urn: req.GetUrn(), old: old, inputs: old.inputs}, h.read)
}

func (s *server) Delete(ctx context.Context, req *rpc.DeleteRequest) (*emptypb.Empty, error) {
	h, err := s.handler(req.GetUrn())
	old, stateErr := decodeState(req.GetUrn(), req.GetId(), req.GetProperties())
	if err := errors.Join(err, stateErr); err != nil {
		return nil, err
	}
	owner, owns := h.(owner)
	if !owns {
		return &emptypb.Empty{}, nil
	}
	if err := s.refuseOtherCluster(ctx, h, req.GetUrn(), old, true); err != nil {
		return nil, err
	}
	return run(ctx, s, operation{urn: req.GetUrn(), timeout: req.GetTimeout(), old: old, inputs: old.inputs}, owner.delete)
}
