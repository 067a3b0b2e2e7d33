package apply

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/apply/internal/release"
	"github.com/kubeawait/kubeawait/apply/internal/writer"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Apply checks all the manifests, writes them in the order of their dependencies,
// and awaits them all at once. No manifests at all is an error. A chart's hook that is
// only for a deletion, a rollback or a test is reported as [Skipped].
//
// The context's deadline is that of every wait, unless the object's own timeout is
// shorter. The first failure stops the other waits.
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
	inputs, err := prepare(ctx, c.waiter, manifests, options, skipHooks(core.ParseManifest), c.kinds.WaitUnlessDefined)
	if err != nil {
		return Report{}, err
	}
	var run *release.Run
	if rel != nil {
		run, err = rel.Begin(ctx, inputs, release.Options{
			Version: options.ReleaseVersion, FieldManager: options.FieldManager, EmptySources: options.EmptySources,
			Prune: options.Prune, TakeOwnership: options.TakeOwnership, DryRun: options.DryRun,
		})
		if err != nil {
			return Report{}, err
		}
	}
	inputs, err = c.reader.ReadAll(ctx, inputs, core.Active(inputs), true)
	if err != nil {
		return Report{}, err
	}
	ctx, options = redacting(ctx, c.waiter, options, liveObjects(inputs)...)

	if describe != nil {
		options.describe = func(in core.Input, before, after *unstructured.Unstructured) string {
			return describe(ctx, in, before, after)
		}
	}

	b := newBatch(ctx, c.waiter, options)
	w := writes{client: c, options: options, batch: b, run: run, inputs: inputs, takeover: c.newTakeover(inputs, options)}
	w.tasks, w.autoscalers = addTasks(ctx, b, inputs), writer.AutoscalersAmong(inputs...)
	if rel == nil {
		w.writeAll(ctx, core.Active(inputs))
		return finish(ctx, b, nil)
	}
	return finish(ctx, b, w.applyRelease(ctx, rel))
}

// writes is what the writes of one Apply share.
type writes struct {
	client  *Client
	options Options
	batch   *batch.Batch
	run     *release.Run // nil if there is no release
	// inputs and tasks have the same indexes. An input's Live is dropped when it is written.
	inputs      []core.Input
	tasks       []*batch.Task
	autoscalers *writer.Autoscalers
	takeover    *takeover
}

// applyRelease registers the objects, writes them, waits for them and prunes.
func (w writes) applyRelease(ctx context.Context, rel *release.Release) error {
	unwritten, err := w.register(ctx, rel)
	if err == nil {
		w.writeAll(ctx, unwritten)
	}
	if err == nil && !w.options.DryRun && ctx.Err() == nil {
		err = w.run.Complete(ctx)
	}
	if err != nil {
		w.batch.Stop()
		return err
	}
	w.batch.Wait()
	if ctx.Err() != nil {
		return core.ContextError(ctx)
	}
	if w.batch.Failed() {
		return nil
	}
	prune, err := w.run.Verify(ctx)
	if err != nil || prune == nil {
		return err
	}
	return deletions{w.client, w.options, w.batch, Pruned}.remove(ctx, prune)
}

// register writes the inventory, and returns the inputs that are still to be written.
// If the server refuses that and the inventory's Namespace is a new one among the inputs, it writes the Namespace first.
func (w writes) register(ctx context.Context, rel *release.Release) (unwritten []int, _ error) {
	isNewOwnNamespace := func(i int) bool { return rel.IsOwnNamespace(w.inputs[i]) && w.inputs[i].Live == nil }
	namespace, others := core.Partition(core.Active(w.inputs), isNewOwnNamespace)
	if err := w.run.Register(ctx); namespace == nil || !errors.Is(err, ErrRefused) {
		return core.Active(w.inputs), err
	}
	w.writeAll(ctx, namespace)
	if w.options.DryRun {
		return others, nil
	}
	return others, w.run.Register(ctx)
}

func (w writes) writeAll(ctx context.Context, chosen []int) {
	stopAt := batch.FailedRequest // when a wait fails depends on timing, which must not decide what gets written
	if w.options.DryRun {
		stopAt = batch.Never
	}
	w.batch.Run(ctx, w.tasks, plan.Apply(w.inputs, chosen), stopAt, w.write)
}

// write writes one object, and returns its wait.
func (w writes) write(ctx context.Context, i int) batch.Outcome {
	in, applied, err := w.send(ctx, w.inputs[i], w.tasks[i])
	outcome := batch.Outcome{Action: actionOf(in, applied), Paths: redactAll(ctx, applied.Paths)}
	switch {
	case err != nil && w.options.DryRun && w.dryRunLacksDependency(in, err):
		outcome.Action = Created
		if in.Live != nil {
			outcome.Action = Updated
		}
		outcome.Diff = w.options.diff(in, in.Live, in.Manifest)
		outcome.Result.Message = "not checked by the server, since it needs another of these objects"
	case err != nil:
		outcome = batch.Failure(err)
	case w.options.DryRun:
		outcome.Diff = w.options.diff(in, applied.Previous, applied.Object)
	default:
		w.inputs[i].Live = nil
		outcome.Wait = w.waitFor(in, applied)
	}
	outcome.Ref = in.Ref
	return outcome
}

// send annotates and applies one object. It also returns the input as it was sent.
func (w writes) send(ctx context.Context, in core.Input, task *batch.Task) (_ core.Input, applied writer.Applied, err error) {
	switch {
	case in.Served():
	case w.options.DryRun:
		err = &Error{Ref: in.Ref, Reason: ErrUnknownKind}
	default: // its Definer has just been written; an APIService that is not serving yet answers 503, which is retried for longer
		in, err = w.client.kinds.WaitFor(ctx, in)
		if err == nil {
			in, err = w.client.reader.Read(ctx, in, true)
		}
	}
	if err != nil {
		return in, applied, err
	}
	request := writer.Options{FieldManager: w.options.FieldManager, Force: w.options.Force, DryRun: w.options.DryRun, Autoscalers: w.autoscalers}
	request.TakeOwnership = w.options.TakeOwnership
	var warnings []string
	if w.run != nil {
		request.FormerManagers = w.run.Entry(in).Writers
		in, warnings, err = w.run.Annotate(ctx, in)
	} else {
		in, err = release.PreserveAnnotations(in)
	}
	if err != nil {
		return in, applied, err
	}
	task.Warn(warnings...)
	applied, err = w.client.writer.Apply(ctx, in, request)
	task.Warn(applied.Warnings...)
	if err != nil {
		return in, applied, err
	}
	if w.run != nil {
		w.run.Record(in, applied.Object)
	}
	task.Warn(w.takeover.warnings(ctx, in, applied)...)
	return in, applied, nil
}

// dryRunLacksDependency reports whether a dry run failed only because another of the inputs,
// such as the namespace or the CRD, has not really been written.
func (w writes) dryRunLacksDependency(in core.Input, err error) bool {
	isDefiner := func(other core.Input) bool { return other.Position == in.Definer.Position }
	switch {
	case in.Definer == nil:
	case errors.Is(err, ErrUnknownKind), writer.ViolatesSchema(err) && w.tasks[slices.IndexFunc(w.inputs, isDefiner)].Action() == Updated:
		return true
	}
	missing := writer.MissingNames(err)
	return missing != nil && slices.ContainsFunc(w.inputs, func(other core.Input) bool {
		return slices.Contains(missing, other.Ref.Name) && other.Live == nil && !other.Skipped && plan.MayNeed(in, other)
	})
}

// waitFor returns the wait for a write. It drops its reference to the response, so that a long wait does not keep that in memory.
func (w writes) waitFor(in core.Input, applied writer.Applied) batch.Wait {
	hook, object, ref := w.client.waiter.Update, applied.Object, in.Ref
	var ofWrite []await.Option
	switch {
	case applied.Previous != nil:
		applied.Previous.SetManagedFields(nil)
		ofWrite = append(ofWrite, await.Previous(applied.Previous))
	case !in.Unreadable:
		hook = w.client.waiter.Creation
	}
	if status.Stopped(object) { // no other wait needs its own copy of the manifest
		ofWrite = append(ofWrite, await.Sent(in.Manifest))
	}
	if !status.NeedsManagedFields(object) {
		object.SetManagedFields(nil) // to save memory
	}
	terminating := w.run != nil && object.GetDeletionTimestamp() != nil
	return func(ctx context.Context, options ...await.Option) (await.Result, error) {
		given := object
		object = nil
		result, err := hook(ctx, given, slices.Concat(options, ofWrite)...)
		if err == nil && terminating { // a skipped wait, or a finished Job, must not hide a prune that came first
			result.State, result.Message = awaiters.Terminating, "it was being deleted when it was written; apply it again once it is gone"
			err = &Error{Ref: ref, Reason: await.ErrGone, Message: result.Message}
		}
		return result, err
	}
}
