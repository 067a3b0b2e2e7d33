package server

import (
	"context"
	"errors"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

// operation is one RPC that needs the cluster.
type operation struct {
	urn string
	// timeout is the request's, in seconds.
	timeout float64
	old     state
	// inputs are the new ones of a Create or an Update, and otherwise the stored ones.
	inputs  resource.PropertyMap
	ignored ignoredPaths

	// These are set by [begin].
	*pulumi.Operation
	cluster lifecycle.Operation
}

// run connects to the cluster, and has a handler answer the RPC.
func run[R any](ctx context.Context, s *server, op operation, handle func(context.Context, operation) (*R, error)) (*R, error) {
	ctx, op, err := begin(ctx, s, op)
	defer op.End()
	if err != nil {
		return nil, op.Failed(err)
	}
	return handle(ctx, op)
}

// preview is [run] for a Create or an Update that has yet to happen, and can do without a cluster.
func preview(ctx context.Context, s *server, op operation, h handler) (*structpb.Struct, error) {
	ctx, op, _ = begin(ctx, s, op)
	defer op.End()
	outputs, err := h.preview(ctx, op)
	if err != nil {
		return nil, err
	}
	return pulumi.Encode(outputs)
}

// begin returns an operation that must be ended, also beside the error that there is no cluster.
func begin(ctx context.Context, s *server, op operation) (context.Context, operation, error) {
	ctx, op.Operation = s.adapter.Begin(ctx, op.urn, 0, toRedact(op.inputs))
	client, err := s.config.Load().connect()
	op.cluster = lifecycle.Operation{
		Client: client, Timeout: time.Duration(op.timeout * float64(time.Second)), Options: op.Options(),
		Warn: func(summary, detail string) { op.Warn(summary + ": " + detail) }, Status: op.Status,
	}
	return ctx, op, err
}

// toRedact returns the inputs whose secrets an operation hides as they are. A Wait's triggers never reach the cluster,
// so a secret among them is no reason to make its object secret. Package lifecycle finds the secrets within a release's texts.
func toRedact(inputs resource.PropertyMap) resource.PropertyMap {
	inputs = inputs.Copy()
	delete(inputs, "triggers")
	delete(inputs, keyManifests)
	return inputs
}

// firstFailure shows all but the first failure of an operation on many objects, and returns that one for the RPC's answer.
func (op operation) firstFailure(err error) error {
	for i, failure := range lifecycle.Each(err) {
		if errors.Is(failure, apply.ErrConflict) {
			failure = adviseForce(failure)
		}
		if i == 0 {
			err = failure
		} else {
			op.showFailure(failure)
		}
	}
	return err
}

func (op operation) showFailure(err error) {
	var explained *await.Error
	if errors.As(err, &explained) {
		op.Warn(explained.Explain())
	} else {
		op.Warn(err.Error())
	}
}

// found answers a Read of an object that exists. In a refresh, Pulumi warns of an unready one and stores it as failed.
// In a program's get, that answer would fail the program. An import looks just like a get, so both only warn.
func (op operation) found(now state, unready error) (*rpc.ReadResponse, error) {
	if unready != nil && !op.old.stored {
		op.Warn(unready.Error())
		now.waitFailed, unready = true, nil // after an import, the next run waits
	}
	return op.Refreshed(now.id(), now.inputs, now.outputs(), unready)
}
