package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/object"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

// objects handles kubeawait:index:Object.
type objects struct {
	config  *config
	program *program
}

func (o objects) resource(s state) object.Resource {
	manifest, ref := manifestOf(s.inputs), s.ref
	ref.APIVersion = cmp.Or(manifest.GetAPIVersion(), ref.APIVersion) // an Update cannot change the one in the ID
	return object.Resource{
		Manifest: manifest, Settings: settingsIn(s.inputs),
		FieldManager: o.config.either(s.inputs, "fieldManager"), Force: o.config.either(s.inputs, "forceConflicts") == "true",
		Holder: s.holder, Ref: ref, UID: toObject(s.object).GetUID(), Imported: s.imported, WaitFailed: s.waitFailed,
	}
}

func (o objects) create(ctx context.Context, op operation) (*rpc.CreateResponse, error) {
	now := state{inputs: op.inputs, holder: object.NewHolder(op.urn), cluster: o.config.clusterID()}
	outcome, err := object.Create(ctx, op.cluster, o.resource(now))
	if !outcome.Written {
		return nil, op.Failed(o.withAdvice(resource.URN(op.urn), err))
	}
	now.ref, now.object = await.RefOf(outcome.Result.Object), op.Object(outcome.Result.Object)
	now.confirmed, now.waitFailed = outcome.Result.Confirmed, err != nil
	return op.Created(now.id(), now.outputs(), err)
}

func (o objects) update(ctx context.Context, op operation) (*rpc.UpdateResponse, error) {
	old := op.old
	now := state{ref: old.ref, inputs: op.inputs, holder: cmp.Or(old.holder, object.NewHolder(op.urn)), cluster: o.config.clusterID()}
	outcome, err := object.Update(ctx, op.cluster, o.resource(old), o.resource(now), op.ignored.inManifest(old.inputs, now.inputs))
	switch {
	case outcome.Written:
		now.object, now.confirmed = op.Object(outcome.Result.Object), outcome.Result.Confirmed
	case outcome.Uncertain:
		old.holder = now.holder
		now = old
	default:
		return nil, op.Failed(o.withAdvice(resource.URN(op.urn), err))
	}
	now.waitFailed = err != nil
	return op.Updated(now.id(), now.outputs(), err)
}

// read refreshes a resource or, if there is no stored manifest, imports one.
func (o objects) read(ctx context.Context, op operation) (*rpc.ReadResponse, error) {
	now, stored := op.old, o.resource(op.old)
	if !now.inputs.HasValue("manifest") {
		stored.Manifest = nil
	}
	found, err := object.Read(ctx, op.cluster, stored)
	if found.Live == nil || err != nil {
		return &rpc.ReadResponse{}, op.Failed(err) // an empty response says that the object is gone
	}
	if stored.Manifest == nil {
		now.inputs, now.holder, now.imported = resource.PropertyMap{}, found.Holder, true
	}
	if found.Manifest != nil {
		if revealed(now.inputs[keySecretData]).IsObject() {
			now.inputs[keySecretData] = takeSecretData(found.Manifest, now.inputs)
		}
		now.inputs["manifest"] = hideSecretValues(keepSecrecy(now.inputs["manifest"], resource.NewPropertyValue(found.Manifest.Object)))
	}
	now.ref, now.object, now.confirmed = await.RefOf(found.Live), op.Object(found.Result.Object), found.Result.Confirmed
	now.cluster = o.config.clusterID()
	response, err := op.found(now, found.Result.Err())
	if err == nil && stored.Manifest == nil { // pulumi import prints the inputs as code, secrets and all
		response.Inputs, err = pulumi.Encode(resource.NewPropertyMapFromMap(map[string]any{"manifest": secret.Without(found.Manifest).Object}))
	}
	return response, err
}

func (o objects) exists(ctx context.Context, op operation) (bool, error) {
	return object.Exists(ctx, op.cluster, o.resource(op.old))
}

func (o objects) delete(ctx context.Context, op operation) (*emptypb.Empty, error) {
	_, err := object.Delete(ctx, op.cluster, o.resource(op.old), func(holder string) (object.Resource, bool) {
		other, found := o.program.unchangedResource(holder)
		return o.resource(other), found
	})
	return &emptypb.Empty{}, op.Failed(err)
}

// withAdvice adds what a Pulumi user can do about a refused write.
func (o objects) withAdvice(urn resource.URN, err error) error {
	var refusal *apply.Error
	var taken *object.TakenError
	switch {
	case errors.Is(err, apply.ErrExists) && errors.As(err, &refusal):
		return fmt.Errorf("%w; to manage it here, run: %s", err, importCommand(o.config.urn, urn, apply.ID(refusal.Ref)))
	case errors.Is(err, apply.ErrConflict):
		return adviseForce(err)
	case errors.As(err, &taken):
		return fmt.Errorf("%w; to leave it there, remove this resource; to take it back, run: %s && %s",
			err, forgetCommand(urn), importCommand(o.config.urn, urn, apply.ID(taken.Ref)))
	}
	return err
}
