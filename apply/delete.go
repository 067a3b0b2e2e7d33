package apply

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/apply/internal/release"
	"github.com/kubeawait/kubeawait/apply/internal/release/keep"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/hooks"
)

// Delete deletes the given objects or, if there are none, all objects of Options.Release and then its inventory.
// It waits until they are gone. An object that is already absent is not an error, but what is left of a custom
// resource's dependents is still awaited.
//
// A chart's pre-delete and post-delete hooks among the objects run before and after the rest are deleted. For a release,
// the hooks come from [HostState.Manifests]. Without those, each hook is reported as [Skipped], with a warning.
//
// A given object with a keep mark, such as helm.sh/resource-policy: keep, is not deleted unless Options.Force is set. Nor are
// the given objects that it needs, such as its Namespace. A release also keeps the objects that others created or that are
// still in use, and keeps its inventory if a later call may be able to delete those. All these are reported as [Kept].
func (c *Client) Delete(ctx context.Context, objects []*unstructured.Unstructured, options Options) (Report, error) {
	rel, err := c.newRelease(options)
	ctx, options = redacting(ctx, c.waiter, options, slices.Concat(objects, options.Host.Manifests)...)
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
	inputs, err := prepare(ctx, c.waiter, objects, options, parseForDeletion, c.kinds.FindForDeletion)
	if err == nil {
		inputs, err = c.reader.ReadAll(ctx, inputs, core.Active(inputs), false)
	}
	if err != nil {
		return Report{}, err
	}
	ctx, options = redacting(ctx, c.waiter, options, liveObjects(inputs)...)
	return c.deleteObjects(ctx, inputs, options)
}

// parseForDeletion takes any object that has a name. A hook may have to be written.
func parseForDeletion(object *unstructured.Unstructured, namespace string) (core.Input, error) {
	hook := hooks.Of(object)
	if !hook.IsHook() {
		return core.Parse(object, namespace)
	}
	in, err := core.ParseManifest(object, namespace)
	in.Hook = hook
	in.Order, _ = core.OrderOf(object) // a bad annotation must not make anything impossible to delete
	return in, err
}

// deleteObjects deletes the inputs, between the hooks among them that are for a deletion.
func (c *Client) deleteObjects(ctx context.Context, inputs []core.Input, options Options) (Report, error) {
	whyKept, going := keptAmong(inputs, options), slices.Clone(inputs)
	for i := range whyKept {
		going[i].Skipped = true
	}
	p := plan.DeleteWithHooks(going, options.NoHooks)
	d := deletions{c, options, newBatch(ctx, c.waiter, options), Deleted}
	runner := d.hookRunner(ctx, inputs, p, ownsHook(inputs, p.Main), objectsGone)
	tasks := runner.tasks
	for i, why := range whyKept {
		tasks[i].Record(d.kept(ctx, why))
	}

	err := runner.runAll(ctx, p.Pre)
	if err == nil {
		d.noteUninstall(ctx, inputs, tasks)
		err = d.deleteAll(ctx, inputs, tasks, p.Main)
	}
	if err == nil {
		d.batch.Wait()
		err = runner.runAll(ctx, p.Post)
	}
	if err == nil {
		err = d.deleteAll(ctx, inputs, tasks, p.Last)
	}
	return finish(ctx, d.batch, err)
}

// hookRunner adds a task for each input, and returns what runs the hooks among them. It marks the needless ones as Skipped, in place.
func (d deletions) hookRunner(ctx context.Context, inputs []core.Input, p plan.Deletion, owns func(*unstructured.Unstructured) bool, whyNeedless string) hookRunner {
	for _, i := range p.Needless {
		inputs[i] = inputs[i].Skip(whyNeedless)
	}
	s := d.client.newSender(inputs, d.options, nil, nil)
	s.ownsHook = owns
	runner := newHookRunner(s, d.batch, inputs, addTasks(ctx, d.batch, inputs), p.Pre, p.Post)
	runner.mark([]hooks.Event{hooks.PreDelete, hooks.PostDelete})
	return runner
}

// ownsHook returns a test for what an earlier run has left of a hook, unless its release is another than that of the objects to delete.
func ownsHook(inputs []core.Input, going []int) func(*unstructured.Unstructured) bool {
	releases := map[string]bool{}
	for _, i := range going {
		if inputs[i].Live != nil {
			releases[annotations.Get(inputs[i].Live, annotations.Release)] = true
		}
	}
	return func(live *unstructured.Unstructured) bool {
		owner := annotations.Get(live, annotations.Release)
		return hooks.Of(live).IsHook() && (owner == "" || len(releases) == 0 || releases[owner])
	}
}

// keptAmong says, by index, why some inputs of a deletion by manifests must not be deleted.
func keptAmong(inputs []core.Input, options Options) map[int]string {
	var indexes []int
	var candidates []core.Input
	for i, in := range inputs {
		runs := !options.NoHooks && in.Hook.RunsAt(hooks.PreDelete, hooks.PostDelete)
		if in.Live != nil && !runs && !options.Force {
			indexes, candidates = append(indexes, i), append(candidates, in)
		}
	}
	whyKept := map[int]string{}
	for n, reason := range keep.AmongManifests(candidates) {
		if reason.Stays() {
			whyKept[indexes[n]] = reason.Why
		}
	}
	return whyKept
}

// noteUninstall lets a release know that its hooks for an install, if it has any, are due again.
func (d deletions) noteUninstall(ctx context.Context, inputs []core.Input, tasks []*batch.Task) {
	i := slices.IndexFunc(inputs, func(in core.Input) bool { return in.Hook.ForDeploy() })
	if i < 0 || d.options.DryRun || d.batch.Failed() {
		return
	}
	if err := release.NoteUninstall(ctx, d.client.cluster(), inputs); err != nil {
		tasks[i].Warn("the next apply of its release will count as an upgrade, unless you delete the release too: " + err.Error())
	}
}
