package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/shell"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

// objects handles kubeawait:index:Object.
type objects struct {
	adapter *pulumi.Adapter
	config  *config
	program *program
}

// options returns a resource's settings, which its manifest's annotations override.
func (o objects) options(inputs resource.PropertyMap, more ...await.Option) []await.Option {
	return append(more, await.Defaults(settingsIn(inputs)...))
}

func (o objects) writeOptions(inputs resource.PropertyMap, namespace string, more ...await.Option) apply.WriteOptions {
	either := func(key resource.PropertyKey) string {
		return cmp.Or(text(inputs[key]), text(o.config.properties[key]))
	}
	return apply.WriteOptions{
		Namespace: namespace, FieldManager: either("fieldManager"), Force: either("forceConflicts") == "true", Await: o.options(inputs, more...),
	}
}

func (o objects) create(ctx context.Context, urn resource.URN, timeout float64, news resource.PropertyMap) (*rpc.CreateResponse, error) {
	ctx, op := o.adapter.Begin(ctx, string(urn), timeout, news)
	defer op.End()
	cluster, err := o.config.connect()
	if err != nil {
		return nil, op.Failed(err)
	}
	now := state{inputs: news, claim: newClaim(urn)}
	if err := cluster.vet(ctx, urn, await.RefOf(now.manifest())); err != nil {
		return nil, op.Failed(err)
	}
	options := o.writeOptions(news, cluster.namespace, op.Options()...)
	options.Create = true
	written, err := cluster.Write(ctx, now.manifest(), options)
	if err != nil {
		return nil, op.Failed(cluster.withWayOut(urn, err)) // if it was stored after all, the next Create adopts it
	}
	if err := cluster.join(ctx, written.Previous, urn, now.claim); err != nil {
		return nil, op.Failed(err) // a resource that is not stored deletes nothing
	}
	result, err := cluster.Waiter().Creation(ctx, written.Object, o.options(news, op.Options()...)...)
	now.ref = await.RefOf(written.Object)
	now.object, now.confirmed, now.waitFailed = op.Object(result.Object), result.Confirmed, err != nil
	return op.Created(now.id(), now.outputs(), err)
}

func (o objects) update(ctx context.Context, urn resource.URN, timeout float64, old state, news resource.PropertyMap, ignored ignoredPaths) (*rpc.UpdateResponse, error) {
	ctx, op := o.adapter.Begin(ctx, string(urn), timeout, news)
	defer op.End()
	cluster, err := o.config.connect()
	if err != nil {
		return nil, op.Failed(err)
	}
	now := state{ref: old.ref, inputs: news, claim: cmp.Or(old.claim, newClaim(urn))}
	live, err := cluster.Get(ctx, await.RefOf(now.manifest()))
	if err != nil {
		return nil, op.Failed(err)
	}
	owner := lifecycle.TakenByRelease(live)
	if owner != "" && !old.imported {
		return nil, op.Failed(fmt.Errorf("%s belongs to %s now; to leave it there, remove this resource; to take it back, run: %s && %s",
			old.ref, owner, shell.Command("pulumi state delete", []string{string(urn)}, "--stack", string(urn.Stack())), cluster.importCommand(urn, old.ref)))
	}
	options := o.writeOptions(news, old.ref.Namespace, op.Options()...)
	options.Imported = old.imported
	written, err := cluster.Write(ctx, ignored.keep(old, now, live, options), options)
	var unanswered *apply.Error
	if errors.As(err, &unanswered) && unanswered.Uncertain {
		// The cluster may hold either manifest, so the next run must write whichever it has.
		old.claim, old.waitFailed = now.claim, true
		return op.Updated(old.id(), old.outputs(), err)
	} else if err != nil {
		return nil, op.Failed(cluster.withWayOut(urn, err))
	}
	result, err := cluster.Waiter().Update(ctx, written.Object, o.options(news, append(op.Options(), await.Previous(written.Previous))...)...)
	now.object, now.confirmed, now.waitFailed = op.Object(result.Object), result.Confirmed, err != nil
	return op.Updated(now.id(), now.outputs(), err)
}

// withWayOut adds Pulumi's way out to the refusal of a write.
func (c *cluster) withWayOut(urn resource.URN, err error) error {
	var refusal *apply.Error
	switch {
	case errors.Is(err, apply.ErrExists) && errors.As(err, &refusal):
		err = fmt.Errorf("%w; to manage it here, run: %s", err, c.importCommand(urn, refusal.Ref))
	case errors.Is(err, apply.ErrConflict):
		err = fmt.Errorf("%w; set forceConflicts: true to take over, or leave the field out of the manifest", err)
	}
	return err
}

// defaultProvider matches the names that Pulumi gives the providers that it makes itself.
var defaultProvider = regexp.MustCompile(`^default(_|$)`)

// importCommand names the stack and the provider, or it could read another cluster.
func (c *cluster) importCommand(urn resource.URN, ref await.Ref) string {
	flags := []string{"--stack", string(urn.Stack())}
	if c.provider.IsValid() && !defaultProvider.MatchString(c.provider.Name()) {
		flags = append(flags, "--provider", "provider="+string(c.provider))
	}
	if secret.Is(ref) {
		flags = append(flags, "--generate-code=false") // the code would spell out its values
	}
	return shell.Command("pulumi import", []string{objectType, urn.Name(), apply.ID(ref)}, flags...)
}

func (o objects) delete(ctx context.Context, urn resource.URN, timeout float64, old state) error {
	ctx, op := o.adapter.Begin(ctx, string(urn), timeout, old.inputs)
	defer op.End()
	cluster, err := o.config.connect()
	if err != nil {
		return op.Failed(err)
	}
	live, released, err := cluster.release(ctx, old, func(live *unstructured.Unstructured) error { return o.mayLeave(ctx, cluster, old, live) })
	if live == nil || err != nil {
		return op.Failed(err)
	}
	owner := lifecycle.TakenByRelease(live)
	switch {
	case owner != "" && !old.imported:
		op.Warn(old.ref.String() + " was not deleted: it belongs to " + owner + " now")
		return nil
	case released && live.GetAnnotations()[claimAnnotation] == old.claim:
		op.Warn(old.ref.String() + " was not deleted: an earlier resource still holds it. If that one has another manifest, " +
			"run pulumi up --refresh in its stack. If it is in no stack any more, delete the object with kubectl")
		return nil
	case released || !old.owns(live):
		op.Warn(old.ref.String() + " was not deleted: it belongs to something else now, such as this resource's replacement. " +
			"To make an object anew under its name, set the option deleteBeforeReplace")
		return nil
	}
	// The settings are those last written, whatever has been added to the live object.
	target := old.manifest()
	target.SetUID(live.GetUID())
	lifecycle.DropInvalidSettings(target) // a refresh may have copied one
	removed, err := cluster.Remove(ctx, target, apply.RemoveOptions{Await: o.options(old.inputs, op.Options()...)})
	if removed == nil {
		return op.Failed(err)
	}
	_, err = cluster.Waiter().Delete(ctx, removed, o.options(old.inputs, op.Options()...)...)
	return op.Failed(err)
}
