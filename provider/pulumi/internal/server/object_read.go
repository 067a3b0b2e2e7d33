package server

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

// readLimit bounds the retries of a refresh or an import.
const readLimit = 2 * time.Minute

// read refreshes a resource or, if there is no stored manifest, imports one.
// An empty response tells Pulumi that the object is gone.
func (o objects) read(ctx context.Context, urn resource.URN, now state) (*rpc.ReadResponse, error) {
	ctx, op := o.adapter.Begin(ctx, string(urn), 0, now.inputs)
	defer op.End()
	cluster, err := o.config.connect()
	if err != nil {
		return nil, op.Failed(err)
	}
	var live *unstructured.Unstructured
	if now.inputs.HasValue("manifest") {
		live, err = o.refresh(ctx, cluster, op, &now)
	} else {
		live, err = adopt(ctx, cluster, &now)
	}
	if live == nil {
		return &rpc.ReadResponse{}, op.Failed(err)
	}
	result, err := cluster.look(ctx, op, live, o.options(now.inputs, op.Options()...))
	if err != nil {
		return nil, op.Failed(err)
	}
	now.ref, now.object, now.confirmed = await.RefOf(live), op.Object(result.Object), result.Confirmed
	return op.Refreshed(now.id(), now.inputs, now.outputs(), result.Err())
}

// refresh puts the cluster's value in the stored manifest wherever one has drifted, so
// that the next Diff sees it. It returns the live object, if that is still ours.
func (o objects) refresh(ctx context.Context, cluster *cluster, op *pulumi.Operation, now *state) (*unstructured.Unstructured, error) {
	manifest := now.manifest()
	drift, driftErr := cluster.Drift(ctx, manifest, o.writeOptions(now.inputs, now.ref.Namespace, op.Options()...))
	if errors.Is(driftErr, context.Canceled) || errors.Is(driftErr, await.ErrTimeout) {
		return nil, driftErr
	} else if driftErr != nil {
		// A dry run needs the right to patch, which a refresh may well lack.
		var err error
		if drift.Live, err = cluster.Get(ctx, await.RefOf(manifest)); err != nil {
			return nil, err
		}
		op.Warn("drift was not checked: " + driftErr.Error())
	}
	if drift.Live == nil || !now.owns(drift.Live) {
		return nil, nil
	}
	if drifted(drift) {
		// Take out again what state.manifest has added.
		old := now.inputs["manifest"]
		given := toObject(old)
		drift.Manifest.SetName(given.GetName())
		drift.Manifest.SetNamespace(given.GetNamespace())
		lifecycle.DropClaims(drift.Manifest)
		if revealed(now.inputs[keySecretData]).IsObject() {
			now.inputs[keySecretData] = takeSecretData(drift.Manifest, now.inputs)
		}
		now.inputs["manifest"] = hideSecretValues(keepSecrecy(old, resource.NewPropertyValue(drift.Manifest.Object)))
	}
	return drift.Live, nil
}

// drifted reports whether more than the claim differs.
func drifted(drift apply.Drift) bool {
	return slices.ContainsFunc(drift.Paths, func(path string) bool { return !strings.Contains(path, claimAnnotation) })
}

// look is [await.Client.Read] for a refresh or an import, which a mistyped annotation in the
// cluster must not fail. The object is then judged without it, or else counts as unready.
func (c *cluster) look(ctx context.Context, op *pulumi.Operation, object *unstructured.Unstructured, options []await.Option) (await.Result, error) {
	result, err := c.Waiter().Read(ctx, object, options...)
	if !errors.Is(err, await.ErrInvalid) || result.Object == nil || result.Object.GetUID() == "" {
		return result, err
	}
	op.Warn(err.Error())
	valid := result.Object.DeepCopy()
	lifecycle.DropInvalidSettings(valid)
	second, err := c.Waiter().Read(ctx, valid, options...)
	if errors.Is(err, await.ErrInvalid) { // such as an annotation of its CRD
		return result, nil
	}
	return second, err
}

// adopt fills an empty state from the live object.
func adopt(ctx context.Context, cluster *cluster, now *state) (*unstructured.Unstructured, error) {
	ref := now.ref
	if ref.Namespace == "" {
		ref.Namespace = cluster.namespace
	}
	live, err := cluster.Get(ctx, ref)
	if live == nil {
		return nil, err
	}
	manifest := apply.ManifestOf(live)
	if secret.Is(manifest) { // kapp keeps a copy of the values here, which no program repeats
		unstructured.RemoveNestedField(manifest.Object, "metadata", "annotations", "kapp.k14s.io/original")
	}
	lifecycle.DropClaims(manifest)
	lifecycle.DropInvalidSettings(manifest)
	if claims := holders(live); len(claims) > 0 {
		now.claim = claims[len(claims)-1]
	}
	now.imported = true
	now.inputs = resource.PropertyMap{"manifest": hideSecretValues(resource.NewPropertyValue(manifest.Object))}
	return live, nil
}
