package apply

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/apply/internal/release"
)

// Apply checks all the manifests, also by a server-side dry run, and then writes and awaits them. No manifests
// at all is an error.
//
// An object is written once all that it is declared to depend on is ready: the earlier waves, and the objects that
// it names. With nothing declared, all are awaited at once. A chart's hooks run as under Helm, and those that are
// not for this install or upgrade are reported as [Skipped]. With no release, the hooks of both run.
//
// The context's deadline is that of every wait, unless the object's own timeout is
// shorter. The first failure stops the other waits, and the writes that would have followed a wait.
func (c *Client) Apply(ctx context.Context, manifests []*unstructured.Unstructured, options Options) (Report, error) {
	return c.apply(ctx, manifests, options, nil)
}

func (c *Client) apply(ctx context.Context, manifests []*unstructured.Unstructured, options Options,
	describe func(context.Context, core.Input, *unstructured.Unstructured, *unstructured.Unstructured) string,
) (Report, error) {
	rel, err := c.newRelease(options)
	switch {
	case err != nil:
		return Report{}, err
	case len(manifests) == 0:
		return Report{}, invalid("there are no objects to apply")
	case rel == nil && options.Prune:
		return Report{}, invalid("pruning needs the name of a release")
	}
	ctx, options = redacting(ctx, c.waiter, options, manifests...)
	inputs, err := c.prepareDeploy(ctx, manifests, options, core.ParseManifest)
	if err != nil {
		return Report{}, err
	}
	found, err := c.readForDeploy(ctx, inputs, options, rel)
	if err != nil {
		return Report{}, err
	}
	ctx, options = redacting(ctx, c.waiter, options, liveObjects(found.inputs)...)
	if describe != nil {
		options.describe = func(in core.Input, before, after *unstructured.Unstructured) string {
			return describe(ctx, in, before, after)
		}
	}

	d, err := c.planDeploy(ctx, found, options, rel)
	if err != nil {
		return Report{}, err
	}
	if options.DryRun {
		return finish(ctx, d.batch, d.rehearse(ctx))
	}
	return finish(ctx, d.batch, d.carryOut(ctx))
}

// startingPoint is what the cluster holds before a deploy.
type startingPoint struct {
	inputs    []core.Input
	inventory release.Stored
	// namespace is the one to create, if any.
	namespace *core.Input
}

// readForDeploy makes all its reads at once. rel may be nil.
func (c *Client) readForDeploy(ctx context.Context, inputs []core.Input, options Options, rel *release.Release) (found startingPoint, _ error) {
	err := core.Together(ctx,
		func(ctx context.Context) (err error) {
			found.inputs, err = c.reader.ReadAll(ctx, inputs, core.Active(inputs), true)
			return err
		},
		func(ctx context.Context) (err error) {
			if rel != nil {
				found.inventory, err = rel.Read(ctx)
			}
			return err
		},
		func(ctx context.Context) (err error) {
			found.namespace, err = c.namespaceToCreate(ctx, inputs, options)
			return err
		},
	)
	return found, err
}

// planDeploy decides which hooks run, and in which order all is written. rel may be nil.
func (c *Client) planDeploy(ctx context.Context, found startingPoint, options Options, rel *release.Release) (d deploy, err error) {
	var run *release.Run
	if rel != nil {
		run, err = rel.Begin(ctx, found.inputs, found.inventory, release.Options{
			Version: options.ReleaseVersion, Holder: options.Host.Holder, FieldManager: options.FieldManager, EmptySources: options.EmptySources,
			Known: options.Host.Objects, Prune: options.Prune, TakeOwnership: options.TakeOwnership, DryRun: options.DryRun,
		})
		if err != nil {
			return d, err
		}
	}
	d.namespace = found.namespace
	d.inputs, d.events = chooseHooks(found.inputs, run, options.NoHooks)
	err = c.requireKinds(ctx, d.inputs, d.events)
	if err == nil {
		d.inputs, err = c.withOutside(ctx, d.inputs)
	}
	if err == nil {
		d.plan, err = plan.Apply(d.inputs, core.Active(d.inputs), d.events)
	}
	if err != nil {
		return d, err
	}
	d.sender, d.release, d.batch = c.newSender(d.inputs, options, rel, run), rel, newBatch(ctx, c.waiter, options)
	d.tasks = addTasks(ctx, d.batch, d.inputs)
	for i, task := range d.tasks {
		if wave := d.plan.Turn(i).Wave; wave != nil {
			task.MarkWave(wave)
		}
	}
	d.hooks = newHookRunner(d.sender, d.batch, d.inputs, d.tasks, d.plan.Pre, d.plan.Post)
	d.hooks.plan = d.plan
	d.hooks.mark(append(d.events.Pre, d.events.Post...))
	return d, nil
}
