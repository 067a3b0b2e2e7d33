package server

import (
	"cmp"
	"context"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/wait"
)

// waits handles kubeawait:index:Wait, which never writes to the cluster.
type waits struct{ config *config }

func (waits) check(news resource.PropertyMap) failures {
	f := checkProperties(news, waitProperties())
	given := func(field string) (set, known bool) {
		value := revealed(news[resource.PropertyKey(field)])
		return value.HasValue(), !value.ContainsUnknowns()
	}
	for _, problem := range target(news, "").Problems(given, func(field string) string { return field }) {
		f.add(problem.Field, problem.Reason)
	}
	return f
}

func target(inputs resource.PropertyMap, namespace string) wait.Target {
	ref := await.Ref{
		APIVersion: text(inputs["apiVersion"]), Kind: text(inputs["kind"]),
		Namespace: cmp.Or(text(inputs["namespace"]), namespace), Name: text(inputs["name"]),
	}
	return wait.Target{Ref: ref, Selector: text(inputs["selector"]), HelmRelease: text(inputs["helmRelease"])}
}

// inputsOf undoes [target]. A cluster-wide object has no namespace.
func inputsOf(ref await.Ref) resource.PropertyMap {
	inputs := resource.NewPropertyMapFromMap(map[string]any{"apiVersion": ref.APIVersion, "kind": ref.Kind, "name": ref.Name})
	if ref.Namespace != "" {
		inputs["namespace"] = resource.NewStringProperty(ref.Namespace)
	}
	return inputs
}

// replaces replaces the wait when its target changes, since an Update cannot change the ID.
func (w waits) replaces(old state, news resource.PropertyMap) (r replacement) {
	if old.manyID != "" || news.HasValue("selector") || news.HasValue("helmRelease") {
		return w.replacesMany(old, news)
	}
	before, after := inputsOf(old.ref), inputsOf(target(news, w.config.namespaceAfter(old.ref, old.inputs.HasValue("namespace"))).Ref)
	for _, key := range before.StableKeys() {
		if !before[key].DeepEquals(after[key]) && !news[key].ContainsUnknowns() {
			r.paths = append(r.paths, string(key))
		}
	}
	return r
}

func (waits) noteUnchanged(string, state) {}

func (waits) preview(_ context.Context, op operation) (resource.PropertyMap, error) {
	outputs := previewed(op.inputs)
	if op.inputs.HasValue("selector") || op.inputs.HasValue("helmRelease") {
		outputs[keyAddresses] = computed
		fillWaitIdentity(outputs)
		delete(outputs, keySecretData)
	}
	return outputs, nil
}

func (waits) create(ctx context.Context, op operation) (*rpc.CreateResponse, error) {
	awaited := target(op.inputs, op.cluster.Client.Namespace)
	if awaited.IsMany() {
		return createMany(ctx, op, awaited)
	}
	result, err := wait.ForOne(ctx, op.cluster, awaited.Ref, settingsIn(op.inputs))
	if err != nil {
		return nil, op.Failed(err) // there is nothing to store, and the next run creates again
	}
	now := state{ref: result.Ref, inputs: op.inputs, object: hideOthersValues(op.Object(result.Object)), confirmed: result.Confirmed}
	return op.Created(now.id(), now.outputs(), nil)
}

func (waits) update(ctx context.Context, op operation) (*rpc.UpdateResponse, error) {
	if op.old.manyID != "" {
		return updateMany(ctx, op)
	}
	result, err := wait.ForOne(ctx, op.cluster, op.old.ref, settingsIn(op.inputs))
	now := state{ref: op.old.ref, inputs: op.inputs, object: hideOthersValues(op.old.object)}
	now.confirmed, now.waitFailed = result.Confirmed, err != nil
	if err == nil {
		now.object = hideOthersValues(op.Object(result.Object))
	}
	return op.Updated(now.id(), now.outputs(), err)
}

// read forgets a wait whose object is gone, so that the next run waits for a new one.
func (waits) read(ctx context.Context, op operation) (*rpc.ReadResponse, error) {
	if op.old.manyID != "" {
		return readMany(ctx, op)
	}
	now := op.old
	result, err := wait.RefreshOne(ctx, op.cluster, now.ref, settingsIn(now.inputs))
	if err != nil || result.State == awaiters.Missing || result.State == awaiters.Gone {
		return &rpc.ReadResponse{}, op.Failed(err)
	}
	if len(now.inputs) == 0 { // an import
		now.inputs = inputsOf(now.ref)
	}
	now.confirmed = result.Confirmed
	if result.Err() == nil || now.object.IsNull() {
		now.object = op.Object(result.Object)
	}
	now.object = hideOthersValues(now.object) // also one that an earlier version stored in clear
	return op.found(now, result.Err())
}
