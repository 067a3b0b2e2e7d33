package apply

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release"
)

// Delete deletes either the objects or, given none, all that the release owns and
// then its inventory. It waits until they are gone. What is absent is no error.
//
// A release's objects that are marked to be kept, that others created, or that are still in use stay,
// and are reported as [Kept]. If a later call may be able to delete some of them, the inventory stays too.
func (c *Client) Delete(ctx context.Context, objects []*unstructured.Unstructured, options Options) (Report, error) {
	rel, err := c.newRelease(options)
	ctx, options = redacting(ctx, c.waiter, options, objects...)
	switch {
	case err != nil:
		return Report{}, err
	case rel != nil && len(objects) > 0:
		return Report{}, invalid("delete either objects or a release, not both")
	case rel != nil:
		return c.deleteRelease(ctx, rel, options)
	case len(objects) == 0:
		return Report{}, invalid("there are no objects to delete")
	}
	inputs, err := prepare(ctx, c.waiter, objects, options, core.Parse, c.kinds.FindForDeletion)
	if err == nil {
		inputs, err = c.reader.ReadAll(ctx, inputs, core.Active(inputs), false)
	}
	if err != nil {
		return Report{}, err
	}
	ctx, options = redacting(ctx, c.waiter, options, liveObjects(inputs)...)
	d := deletions{c, options, newBatch(ctx, c.waiter, options), Deleted}
	d.deleteAll(ctx, inputs, addTasks(ctx, d.batch, inputs), core.Active(inputs))
	return finish(ctx, d.batch, nil)
}

func (c *Client) deleteRelease(ctx context.Context, rel *release.Release, options Options) (Report, error) {
	if err := c.waiter.Validate(rel.ConfigMap.Manifest, options.Await...); err != nil {
		return Report{}, err
	}
	removal, err := rel.Delete(ctx, options.DryRun)
	if err != nil {
		return Report{}, err
	}
	if removal != nil {
		ctx, options = redacting(ctx, c.waiter, options, liveObjects(removal.Inputs())...)
		d := deletions{c, options, newBatch(ctx, c.waiter, options), Deleted}
		return finish(ctx, d.batch, d.remove(ctx, removal))
	}
	d := deletions{c, options, newBatch(ctx, c.waiter, options), Deleted}
	terminating, err := rel.TerminatingNamespace(ctx)
	for i, task := range addTasks(ctx, d.batch, terminating) {
		task.Record(d.deleted(withLiveSettings(ctx, terminating[i], task)))
	}
	return finish(ctx, d.batch, err)
}
