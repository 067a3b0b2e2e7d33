package apply

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/inventory"
	"github.com/kubeawait/kubeawait/apply/internal/keep"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Delete deletes either the objects or, given none, all that the release owns and
// then its inventory. It waits until they are gone. What is absent is no error.
//
// Of a release it leaves what is marked to be kept, what others made, and what is still in
// use, each as [Kept]. While some may yet become free to go, the inventory stays too.
func (c *Client) Delete(ctx context.Context, objects []*unstructured.Unstructured, options Options) (Report, error) {
	release, err := c.releaseOf(options)
	switch {
	case err != nil:
		return Report{}, err
	case release != nil && len(objects) > 0:
		return Report{}, invalid(await.Ref{}, "delete either objects or a release, not both")
	case release != nil:
		r, waits := c.newRun(ctx, options)
		return r.report(ctx, r.deleteRelease(ctx, waits, release))
	case len(objects) == 0:
		return Report{}, invalid(await.Ref{}, "there are no objects to delete")
	}
	ctx, options.Await = c.redacting(ctx, options.Await, options.Namespace, objects...)
	targets, err := c.plan(ctx, objects, options, newTarget, c.optional)
	if err != nil {
		return Report{}, err
	}
	if err := c.readAll(ctx, targets, false); err != nil {
		return Report{}, err
	}
	ctx, options.Await = c.redactingStored(ctx, options, targets)
	r, waits := c.newRun(ctx, options)
	r.add(targets)
	for _, t := range targets {
		if t.manifest.GetAnnotations() == nil {
			r.adoptSettings(t)
		}
	}
	r.removeAll(ctx, waits, targets, Deleted, targets)
	return r.report(ctx, nil)
}

func (r *run) deleteRelease(ctx, waits context.Context, release *release) error {
	if err := r.check(release.store, r.options.Await); err != nil {
		return err
	}
	inv, err := release.load(ctx)
	if err != nil {
		return err
	}
	if inv == nil {
		return r.awaitHome(ctx, waits, release)
	}
	targets, err := release.readEntries(ctx, inv.Entries)
	if err != nil {
		return err
	}
	ctx, r.options.Await = r.redactingStored(ctx, r.options, targets)
	r.add(targets)
	kept, fence, err := (&removal{run: r, release: release, action: Deleted, read: inv}).remove(ctx, waits, targets)
	if err != nil || r.options.DryRun || r.failed.Load() {
		return err
	}
	// A later deletion must know all that stays, or it could take a Namespace with a kept object in it.
	again := slices.ContainsFunc(targets, func(t *target) bool { return kept[t].Kind == keep.ForNow })
	var dropped, retired []inventory.Entry
	for i, entry := range inv.Entries {
		switch reason := kept[targets[i]]; {
		case fence.spared[targets[i]]:
		case again && reason.Stays():
			retired = append(retired, entry)
		default:
			dropped = append(dropped, entry)
		}
	}
	complete := false
	if err := release.edit(ctx, false, func(now *inventory.Inventory) {
		now.Drop(dropped)
		now.Retire(retired)
		complete = now.Deleted() && len(now.Entries) <= len(retired)
	}); err != nil || complete {
		return err
	}
	return &Error{Reason: await.ErrSuperseded, Message: "the release " + release.name + " was applied or changed while it was being deleted, so some of it is left"}
}

// awaitHome waits for the release's own Namespace, if an earlier deletion has left it
// terminating. The inventory goes with the Namespace's contents, long before it.
func (r *run) awaitHome(ctx, waits context.Context, release *release) error {
	home := inventory.Entry{Ref: await.Ref{APIVersion: "v1", Kind: namespaceKind.Kind, Name: release.store.ref.Namespace}}
	targets, err := release.readEntries(ctx, []inventory.Entry{home})
	if isForbidden(err) { // then this role did not delete it either
		return nil
	} else if err != nil {
		return err
	}
	if live := targets[0].live; annotations.Get(live, annotations.Release) == release.owner && live.GetDeletionTimestamp() != nil {
		r.add(targets)
		r.adoptSettings(targets[0])
		r.awaitRemoval(ctx, waits, targets[0], Deleted)
	}
	return nil
}

// removeAll deletes the targets' live objects, in the reverse of the order of
// writing, and waits until they are gone. Objects whose CRD or APIService is among the
// going are gone before the rest is touched, since they need the operator or server that came with it.
func (r *run) removeAll(ctx, waits context.Context, targets []*target, action Action, going []*target) {
	definitions := slices.DeleteFunc(slices.Clone(going), func(t *target) bool { return t.kind() != definitionKind && t.kind() != apiServiceKind })
	var first, rest []*target
	for _, t := range targets {
		if slices.ContainsFunc(definitions, func(definer *target) bool { return defines(definer, t.ref) }) {
			first = append(first, t)
		} else {
			rest = append(rest, t)
		}
	}
	for _, phase := range [][]*target{first, rest} {
		for _, stage := range slices.Backward(stages(phase)) {
			each(stage, func(_ int, t *target, stepAside func()) {
				if ctx.Err() == nil && !r.failed.Load() {
					r.showRetries(ctx, t, stepAside)
					r.removeOne(ctx, waits, t, action)
				}
			})
		}
		r.waiting.Wait()
	}
}

func (r *run) removeOne(ctx, waits context.Context, t *target, action Action) {
	requested := t.live != nil
	if requested && !r.options.DryRun {
		var why string
		var err error
		if t.fence != nil {
			requested, why, err = t.fence.remove(ctx, t)
		} else {
			requested, err = r.remove(ctx, t, "")
		}
		switch {
		case err != nil:
			r.fail(ctx, t, err)
			return
		case why != "":
			r.leave(t, action, why)
			return
		}
	}
	if !requested {
		r.finish(t, t.absent(), nil)
		return
	}
	r.awaitRemoval(ctx, waits, t, action)
}

// awaitRemoval waits for an object whose deletion has been requested.
func (r *run) awaitRemoval(ctx, waits context.Context, t *target, action Action) {
	r.update(t, func(item *Item) { item.Action, item.Result.Message = action, "" })
	if r.options.DryRun {
		r.finish(t, await.Result{}, nil)
		return
	}
	object := t.doomed()
	r.await(ctx, waits, t, func(ctx context.Context, options ...await.Option) (await.Result, error) {
		return r.waiter.Delete(ctx, object, options...)
	})
}

// defines reports whether t is the live CRD or APIService that provides the object's kind.
func defines(t *target, ref await.Ref) bool {
	if t.live == nil {
		return false
	}
	spec := status.Map(t.live.Object, "spec")
	return spec["group"] == ref.GroupVersionKind().Group &&
		(t.kind() == definitionKind && status.Map(spec, "names")["kind"] == ref.Kind || t.kind() == apiServiceKind && spec["service"] != nil)
}

// absent is the result for an object that need not be waited for to go.
func (t *target) absent() await.Result {
	result := stated(awaiters.Gone, "it does not exist")
	if !t.served() {
		result.Message = "the cluster does not serve its kind"
	}
	result.Confirmed = true
	return result
}
