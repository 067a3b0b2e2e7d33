// Package pulumi connects package await to a Pulumi resource provider.
//
// It turns Pulumi's custom timeouts, cancellation and secrets into await's options,
// and await's progress, results and errors into status lines, diagnostics and
// partial state. Make one [Adapter] per provider process, forward the Cancel RPC to
// it, and wrap each Create, Update, Read and Delete in an [Operation]:
//
//	ctx, op := adapter.Begin(ctx, req.GetUrn(), req.GetTimeout(), inputs)
//	defer op.End()
//	created, err := write(ctx, inputs)
//	if err != nil {
//		return nil, op.Failed(err)
//	}
//	result, err := client.Creation(ctx, created, op.Options()...)
//	return op.Created(id, resource.PropertyMap{"object": op.Object(result.Object)}, err)
//
// In Update, also pass the object as it was before the write:
//
//	result, err := client.Update(ctx, updated, append(op.Options(), await.Previous(old))...)
//
// One duty stays with the provider. After a failed Update, Pulumi stores the new
// outputs beside the old inputs, so a Diff of inputs takes a reverted program for
// unchanged while the cluster keeps the bad change. Echo what you wrote in the
// outputs, diff against those, and have Read return them as the inputs.
package pulumi
