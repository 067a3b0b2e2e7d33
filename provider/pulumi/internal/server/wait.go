package server

import (
	"cmp"
	"context"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

// waits handles kubeawait:index:Wait, which never writes to the cluster.
type waits struct {
	adapter *pulumi.Adapter
	config  *config
}

func (w waits) check(news resource.PropertyMap) (resource.PropertyMap, []*rpc.CheckFailure) {
	f := checkProperties(news, waitProperties(), "apiVersion", "kind", "name")
	if version := text(news["apiVersion"]); version != "" && !isAPIVersion(version) {
		f.add("apiVersion", "want an API version, such as v1 or apps/v1")
	}
	return news, f
}

func target(inputs resource.PropertyMap, namespace string) await.Ref {
	return await.Ref{
		APIVersion: text(inputs["apiVersion"]), Kind: text(inputs["kind"]),
		Namespace: cmp.Or(text(inputs["namespace"]), namespace), Name: text(inputs["name"]),
	}
}

// replaces replaces the wait when its target changes, since an Update cannot change the ID.
func (w waits) replaces(old state, news resource.PropertyMap) (r replacement) {
	now := target(news, w.config.namespaceAfter(old.ref, old.inputs.HasValue("namespace")))
	for _, part := range []struct {
		key     resource.PropertyKey
		changed bool
	}{
		{"apiVersion", now.APIVersion != old.ref.APIVersion},
		{"kind", now.Kind != old.ref.Kind},
		{"namespace", now.Namespace != old.ref.Namespace && old.ref.Namespace != ""},
		{"name", now.Name != old.ref.Name},
	} {
		if part.changed && !news[part.key].ContainsUnknowns() {
			r.paths = append(r.paths, string(part.key))
		}
	}
	return r
}

// begin leaves out the triggers. They never reach the cluster, so a secret among them
// is no reason to make the object secret.
func (w waits) begin(ctx context.Context, urn resource.URN, timeout float64, inputs resource.PropertyMap) (context.Context, *pulumi.Operation, []await.Option) {
	sent := inputs.Copy()
	delete(sent, "triggers")
	ctx, op := w.adapter.Begin(ctx, string(urn), timeout, sent)
	// Only the resource's own skip counts. That of the provider or of an annotation is
	// about writes, and is often the very reason for a separate wait.
	return ctx, op, slices.Concat([]await.Option{await.Set("skip", "false")}, settingsIn(inputs), op.Options())
}

func (w waits) create(ctx context.Context, urn resource.URN, timeout float64, news resource.PropertyMap) (*rpc.CreateResponse, error) {
	ctx, op, options := w.begin(ctx, urn, timeout, news)
	defer op.End()
	cluster, err := w.config.connect()
	if err != nil {
		return nil, op.Failed(err)
	}
	now := state{ref: target(news, cmp.Or(cluster.namespace, "default")), inputs: news}
	result, err := cluster.Waiter().For(ctx, now.ref, options...)
	if err != nil {
		return nil, op.Failed(err) // there is nothing to store, and the next run creates again
	}
	if result.Object != nil {
		now.ref.Namespace = result.Object.GetNamespace()
	}
	now.object, now.confirmed = hideOthersValues(op.Object(result.Object)), result.Confirmed
	return op.Created(now.id(), now.outputs(), nil)
}

func (w waits) update(ctx context.Context, urn resource.URN, timeout float64, old state, news resource.PropertyMap, _ ignoredPaths) (*rpc.UpdateResponse, error) {
	ctx, op, options := w.begin(ctx, urn, timeout, news)
	defer op.End()
	cluster, err := w.config.connect()
	if err != nil {
		return nil, op.Failed(err)
	}
	result, err := cluster.Waiter().For(ctx, old.ref, options...)
	now := state{ref: old.ref, inputs: news, object: hideOthersValues(old.object), confirmed: result.Confirmed, waitFailed: err != nil}
	if err == nil {
		now.object = hideOthersValues(op.Object(result.Object))
	}
	return op.Updated(now.id(), now.outputs(), err)
}

// read forgets a wait whose object is gone, so that the next run waits for a new one.
func (w waits) read(ctx context.Context, urn resource.URN, now state) (*rpc.ReadResponse, error) {
	ctx, op, options := w.begin(ctx, urn, 0, now.inputs)
	defer op.End()
	cluster, err := w.config.connect()
	if err != nil {
		return nil, op.Failed(err)
	}
	result, err := cluster.look(ctx, op, now.ref.Object(), options)
	if err != nil || result.State == awaiters.Missing || result.State == awaiters.Gone {
		return &rpc.ReadResponse{}, op.Failed(err)
	}
	if len(now.inputs) == 0 { // an import
		now.inputs = resource.NewPropertyMapFromMap(map[string]any{"apiVersion": now.ref.APIVersion, "kind": now.ref.Kind, "name": now.ref.Name})
		if now.ref.Namespace != "" {
			now.inputs["namespace"] = resource.NewStringProperty(now.ref.Namespace)
		}
	}
	if now.confirmed = result.Confirmed; result.Err() == nil || now.object.IsNull() {
		now.object = op.Object(result.Object)
	}
	now.object = hideOthersValues(now.object) // also one that an earlier release stored in clear
	return op.Refreshed(now.id(), now.inputs, now.outputs(), result.Err())
}

func (waits) delete(context.Context, resource.URN, float64, state) error { return nil }
