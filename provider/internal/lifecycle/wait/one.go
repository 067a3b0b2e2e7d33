package wait

import (
	"context"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// ForOne is the create and the update of a resource that only waits for an object. It never writes.
func ForOne(ctx context.Context, op lifecycle.Operation, ref await.Ref, settings lifecycle.Settings) (await.Result, error) {
	ctx, cancel := op.WithTimeout(ctx)
	defer cancel()
	return op.Client.Cluster.Waiter().For(ctx, ref, waitOptions(op, settings)...)
}

// RefreshOne checks whether the object of such a resource is still ready.
func RefreshOne(ctx context.Context, op lifecycle.Operation, ref await.Ref, settings lifecycle.Settings) (await.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.ReadLimit)
	defer cancel()
	return op.Look(ctx, ref.Object(), waitOptions(op, settings))
}

// waitOptions lets the resource's settings override the object's annotations. Only its own skip counts: that
// of the provider or of an annotation is about writes, and is often the very reason for a separate wait.
func waitOptions(op lifecycle.Operation, settings lifecycle.Settings) []await.Option {
	return op.AwaitOptions(append([]await.Option{await.Set("skip", "false")}, settings.Options()...)...)
}
