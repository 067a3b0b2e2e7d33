package main

import (
	"context"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/kubeawait/kubeawait/await"
)

func (s *server) awaitCreation(ctx context.Context, req *rpc.CreateRequest, inputs resource.PropertyMap, created *appsv1.Deployment) (*rpc.CreateResponse, error) {
	ctx, op := s.adapter.Begin(ctx, req.GetUrn(), req.GetTimeout(), inputs)
	defer op.End()
	_, err := s.waiter.Creation(ctx, created, op.Options()...)
	return op.Created(created.Namespace+"/"+created.Name, inputs, err)
}

func (s *server) awaitUpdate(ctx context.Context, req *rpc.UpdateRequest, inputs resource.PropertyMap, old, updated *appsv1.Deployment) (*rpc.UpdateResponse, error) {
	ctx, op := s.adapter.Begin(ctx, req.GetUrn(), req.GetTimeout(), inputs)
	defer op.End()
	_, err := s.waiter.Update(ctx, updated, append(op.Options(), await.Previous(old))...)
	return op.Updated(req.GetId(), inputs, err)
}

func (s *server) awaitRead(ctx context.Context, req *rpc.ReadRequest, state resource.PropertyMap, live *appsv1.Deployment) (*rpc.ReadResponse, error) {
	ctx, op := s.adapter.Begin(ctx, req.GetUrn(), 0, state)
	defer op.End()
	result, err := s.waiter.Read(ctx, live, op.Options()...)
	if err != nil {
		return nil, op.Failed(err)
	}
	return op.Refreshed(req.GetId(), state, state, result.Err())
}

func (s *server) awaitDelete(ctx context.Context, req *rpc.DeleteRequest, deleted *appsv1.Deployment) error {
	ctx, op := s.adapter.Begin(ctx, req.GetUrn(), req.GetTimeout(), nil)
	defer op.End()
	_, err := s.waiter.Delete(ctx, deleted, op.Options()...)
	return op.Failed(err)
}
