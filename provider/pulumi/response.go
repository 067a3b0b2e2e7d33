package pulumi

import (
	"cmp"
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil/rpcerror"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/kubeawait/kubeawait/await"
)

// Created answers a Create whose write went through; err is the wait's. With an
// error, Pulumi stores the resource as failed, and the next run calls Update even
// if the inputs are equal. So Update must also await a write that changed nothing.
func (op *Operation) Created(id string, outputs resource.PropertyMap, err error) (*rpc.CreateResponse, error) {
	op.explain(err)
	state, _, err := op.store(id, outputs, nil, err)
	if err != nil {
		return nil, err
	}
	return &rpc.CreateResponse{Id: id, Properties: state}, nil
}

// Updated answers an Update. Pass it every error from the write onwards, cancellation
// too: after a plain error Pulumi keeps the old state, and takes a reverted program
// for unchanged. If the write itself failed, pass the old outputs.
func (op *Operation) Updated(id string, outputs resource.PropertyMap, err error) (*rpc.UpdateResponse, error) {
	op.explain(err)
	state, _, err := op.store(id, outputs, nil, err)
	if err != nil {
		return nil, err
	}
	return &rpc.UpdateResponse{Properties: state}, nil
}

// Refreshed answers a Read of an object that exists; unready is [await.Result.Err].
// An unready object is stored as failed and does not fail the refresh. A plain
// success would erase an earlier failure, and the next run would await nothing.
//
// A program's get calls Read too, with no stored state, and there a failure does fail
// the program. So for that, give unready to [Operation.Warn], and pass nil.
func (op *Operation) Refreshed(id string, inputs, outputs resource.PropertyMap, unready error) (*rpc.ReadResponse, error) {
	state, news, err := op.store(id, outputs, inputs, unready)
	if err != nil {
		return nil, err
	}
	return &rpc.ReadResponse{Id: id, Properties: state, Inputs: news}, nil
}

// Failed returns the error for an RPC that leaves the state as it is: a Create that
// wrote nothing, a Read that could not look, or a Delete. It returns nil for nil.
func (op *Operation) Failed(err error) error {
	if err == nil {
		return nil
	}
	op.explain(err)
	return errors.New(op.Redact(err.Error()))
}

// explain shows what the one-line error leaves out. It goes in a diagnostic because
// it may quote container logs, which must stay out of the state.
func (op *Operation) explain(err error) {
	var failure *await.Error
	if errors.As(err, &failure) && failure.Explain() != failure.Error() {
		op.display.log(diag.Error, op.Redact(failure.Explain()))
	}
}

// store encodes the state, and attaches it to the failure if there is one.
func (op *Operation) store(id string, outputs, inputs resource.PropertyMap, failure error) (state, news *structpb.Struct, err error) {
	state, stateErr := Encode(outputs)
	news, newsErr := Encode(inputs)
	if err := errors.Join(stateErr, newsErr); err != nil || failure == nil {
		return state, news, err
	}
	// Pulumi shows only the reasons, stores them as plain text, and takes none for success.
	reason := cmp.Or(op.Redact(failure.Error()), "the object is not ready")
	return nil, nil, rpcerror.WithDetails(rpcerror.New(codes.Unknown, reason),
		&rpc.ErrorResourceInitFailed{Id: id, Properties: state, Inputs: news, Reasons: []string{reason}})
}
