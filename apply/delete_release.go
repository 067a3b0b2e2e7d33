package apply

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/apply/internal/release"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/hooks"
)

func (c *Client) deleteRelease(ctx context.Context, rel *release.Release, options Options) (Report, error) {
	if err := c.waiter.Validate(rel.ConfigMap.Manifest, options.Await...); err != nil {
		return Report{}, err
	}
	look := func() (*release.Removal, error) { return rel.Delete(ctx, options.Host.Objects, options.DryRun) }
	removal, err := look()
	if err != nil {
		return Report{}, err
	}
	if removal == nil {
		d := deletions{c, options, newBatch(ctx, c.waiter, options), Deleted}
		terminating, err := rel.TerminatingNamespace(ctx)
		for i, task := range addTasks(ctx, d.batch, terminating) {
			task.Record(d.deleted(withLiveSettings(ctx, terminating[i], task)))
		}
		return finish(ctx, d.batch, err)
	}
	deleteHooks, err := c.readDeleteHooks(ctx, options)
	if err != nil {
		return Report{}, err
	}
	ctx, options = redacting(ctx, c.waiter, options, liveObjects(slices.Concat(deleteHooks, removal.Inputs()))...)
	d := deletions{c, options, newBatch(ctx, c.waiter, options), Deleted}
	if !options.NoHooks && options.Host.Manifests == nil {
		warnOfDeleteHooks(d.batch, removal.DeleteHooks())
	}
	return finish(ctx, d.batch, d.removeBetweenHooks(ctx, removal, deleteHooks, look))
}

// readDeleteHooks returns the hooks that the deletion of a release may run.
func (c *Client) readDeleteHooks(ctx context.Context, options Options) ([]core.Input, error) {
	manifests, _ := core.Partition(options.Host.Manifests, func(manifest *unstructured.Unstructured) bool {
		return hooks.Of(manifest).RunsAt(hooks.PreDelete, hooks.PostDelete)
	})
	inputs, err := prepare(ctx, c.waiter, manifests, options, parseForDeletion, c.kinds.FindForDeletion)
	if err != nil {
		return nil, err
	}
	return c.reader.ReadAll(ctx, inputs, core.Active(inputs), false)
}

// removeBetweenHooks deletes a release. The hooks that come after run while the Namespaces that they need are still
// there, and so is the inventory: if one fails, the deletion can be repeated. look returns the removal afresh.
func (d deletions) removeBetweenHooks(ctx context.Context, removal *release.Removal, deleteHooks []core.Input, look func() (*release.Removal, error)) error {
	inputs := slices.Clone(deleteHooks)
	for i, in := range removal.Inputs() {
		if removal.WhyKept(i) == "" && !hooks.Of(in.Live).IsHook() { // a failed hook may be all that an install has written
			inputs = append(inputs, in)
		}
	}
	p, whyNeedless := plan.DeleteWithHooks(inputs, false), objectsGone
	owns, runNone := ownsHook(inputs, p.Main), plan.Deletion{Needless: core.Active(deleteHooks)}
	switch {
	case d.options.NoHooks:
		p, whyNeedless = runNone, hooksOff
	case removal.HasMoved(): // the application lives on, and such a hook may wipe its data
		p, whyNeedless = runNone, ", and another release has taken over objects of this one"
	}
	runner := d.hookRunner(ctx, deleteHooks, p, owns, whyNeedless)
	if d.options.NoHooks && !d.options.DryRun {
		if err := runner.deleteLeftJobs(ctx); err != nil {
			return err
		}
	}

	err := runner.runAll(ctx, p.Pre)
	if err == nil && p.Pre != nil {
		removal, err = look()
	}
	if err != nil || d.batch.Failed() {
		return err
	}
	if removal == nil { // a hook has deleted it
		return runner.runAll(ctx, p.Post)
	}
	hooksNeed := func(in core.Input) bool {
		return slices.ContainsFunc(p.Last, func(i int) bool { return inputs[i].Ref == in.Ref })
	}
	return d.remove(ctx, removal, func(round []core.Input) error {
		if len(round) > 0 && !slices.ContainsFunc(round, hooksNeed) {
			return nil
		}
		due := p.Post
		p.Post = nil
		return runner.runAll(ctx, due)
	})
}

// deleteLeftJobs deletes the Jobs and Pods that an earlier deletion has left of the hooks. One that failed would go on for ever.
func (r hookRunner) deleteLeftJobs(ctx context.Context) error {
	for _, in := range r.inputs {
		if in.Live == nil || !in.RunsToAnEnd() || !r.ownsHook(in.Live) {
			continue
		}
		if err := r.deleteUnlessKept(ctx, in); err != nil {
			return err
		}
	}
	return nil
}

func warnOfDeleteHooks(b *batch.Batch, refs []await.Ref) {
	for _, ref := range refs {
		task := b.Add(ref)
		task.Warn("this hook for a deletion is not run, since a release keeps no manifests; to run it, give its manifest alone to a deletion")
		task.Skip(Skipped, "it is a hook for a deletion")
	}
}
