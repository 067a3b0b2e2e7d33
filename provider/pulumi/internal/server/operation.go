package server

import (
	"context"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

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

	// These are set by [run].
	*pulumi.Operation
	cluster lifecycle.Operation
}

// run connects to the cluster, and has a handler answer the RPC.
func run[R any](ctx context.Context, s *server, op operation, handle func(context.Context, operation) (*R, error)) (*R, error) {
	// A Wait's triggers never reach the cluster, so a secret among them is no reason to make its object secret.
	sent := op.inputs.Copy()
	delete(sent, "triggers")
	ctx, op.Operation = s.adapter.Begin(ctx, op.urn, 0, sent)
	defer op.End()
	client, err := s.config.Load().connect()
	if err != nil {
		return nil, op.Failed(err)
	}
	op.cluster = lifecycle.Operation{
		Client: client, Timeout: time.Duration(op.timeout * float64(time.Second)), Options: op.Options(),
		Warn: func(summary, detail string) { op.Warn(summary + ": " + detail) },
	}
	return handle(ctx, op)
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
