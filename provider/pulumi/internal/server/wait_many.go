package server

import (
	"context"
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/wait"
)

// replacesMany is [waits.replaces] where the old target or the new one is a selector or a Helm release.
func (w waits) replacesMany(old state, news resource.PropertyMap) (r replacement) {
	place := await.Ref{Namespace: wait.NamespaceOfMany(old.manyID)}
	after := target(news, w.config.namespaceAfter(place, old.inputs.HasValue("namespace")))
	for _, key := range []resource.PropertyKey{"apiVersion", "kind", "name", "selector", "helmRelease"} {
		if text(old.inputs[key]) != text(news[key]) && !news[key].ContainsUnknowns() {
			r.paths = append(r.paths, string(key))
		}
	}
	if old.manyID != "" && after.Namespace != place.Namespace && !news["namespace"].ContainsUnknowns() {
		r.paths = append(r.paths, "namespace")
	}
	return r
}

func createMany(ctx context.Context, op operation, awaited wait.Target) (*rpc.CreateResponse, error) {
	found, err := wait.ForMany(ctx, op.cluster, awaited, settingsIn(op.inputs))
	if err != nil {
		return nil, op.Failed(op.firstFailure(err)) // there is nothing to store, and the next run creates again
	}
	now := state{manyID: awaited.ID(), inputs: op.inputs, addresses: resource.NewPropertyValue(found.Addresses), confirmed: found.Confirmed}
	return op.Created(now.id(), now.outputs(), nil)
}

func updateMany(ctx context.Context, op operation) (*rpc.UpdateResponse, error) {
	now := op.old
	found, err := wait.ForMany(ctx, op.cluster, target(op.inputs, wait.NamespaceOfMany(now.manyID)), settingsIn(op.inputs))
	now.inputs, now.confirmed, now.waitFailed = op.inputs, found.Confirmed, err != nil
	if err == nil {
		now.addresses = resource.NewPropertyValue(found.Addresses)
	}
	return op.Updated(now.id(), now.outputs(), op.firstFailure(err))
}

// readMany forgets a wait whose objects are gone, so that the next run waits for new ones.
func readMany(ctx context.Context, op operation) (*rpc.ReadResponse, error) {
	now := op.old
	if !now.stored {
		return nil, errors.New("a Wait on a selector or a Helm release cannot be imported or read: declare it")
	}
	found, err := wait.RefreshMany(ctx, op.cluster, target(now.inputs, wait.NamespaceOfMany(now.manyID)), settingsIn(now.inputs))
	if err != nil || found.Gone {
		return &rpc.ReadResponse{}, op.Failed(err)
	}
	now.confirmed = found.Confirmed && found.Unready == nil
	if found.Unready == nil {
		now.addresses = resource.NewPropertyValue(found.Addresses)
	}
	return op.found(now, found.Unready)
}
