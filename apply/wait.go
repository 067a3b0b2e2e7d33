package apply

import (
	"context"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
)

// replacementLag is how long a controller is given to replace a deleted object.
const replacementLag = time.Second

// errStopped is the cause with which [awaitGoalOrStop] ends a wait.
var errStopped = errors.New("the object is no longer awaited")

// Wait awaits objects that something else writes, all at once, with deadlines as in [Client.Apply]. It uses only each
// object's kind, namespace and name, and hides the values of the Secrets among them. It skips a chart's hook, unless
// that is an install or upgrade hook and exists.
//
// With no objects, it awaits those in the inventory of Options.Release, once the last apply has finished writing.
// An object that is then absent is [await.ErrGone]. One that the apply did not write is [ErrOutdated], as is a missing inventory.
// A workload whose pod template someone changes meanwhile, other than by adding to it, is [await.ErrSuperseded].
func (c *Client) Wait(ctx context.Context, objects []*unstructured.Unstructured, options Options) (Report, error) {
	switch {
	case len(objects) == 0 && options.Release != "":
		return c.waitForRelease(ctx, options)
	case len(objects) == 0:
		return Report{}, invalid("there are no objects to wait for")
	}
	ctx, options = redacting(ctx, c.waiter, options, objects...)
	inputs, err := c.prepareWait(ctx, objects, options)
	if err != nil {
		return Report{}, err
	}
	ctx, options = c.redactingLive(ctx, inputs, options)
	b := newBatch(ctx, c.waiter, options)
	for i, task := range addTasks(ctx, b, inputs) {
		switch in := inputs[i]; {
		case in.Skipped:
		case options.Until == UntilGone:
			task.Record(deletions{client: c}.deleted(in)) // by someone else, so with no Action
		default:
			task.Record(batch.Outcome{Wait: func(ctx context.Context, extra ...await.Option) (await.Result, error) {
				return awaitGoal(ctx, c.waiter, in.Ref, options.Until, extra)
			}})
		}
	}
	return finish(ctx, b, nil)
}

// WaitSelected is [Client.Wait] for the objects of some kinds that a selector matches.
// It succeeds once something matches and all that match have reached the goal. So an
// object that appears meanwhile is awaited too, and one that is deleted no longer
// counts. With [UntilGone] it awaits those that match now, and none is success.
// It ignores [SelectOptions.Wait].
func (c *Client) WaitSelected(ctx context.Context, kinds []Kind, selection SelectOptions, options Options) (Report, error) {
	if len(kinds) == 0 {
		return Report{}, invalid("there are no kinds to wait for")
	}
	selection.Wait = options.Until != UntilGone
	if options.Until == UntilGone {
		kinds = slices.Clone(kinds)
		for i := range kinds {
			kinds[i].Category = "" // a pod must go too, and may outlast its workload
		}
		refs, err := c.SelectKinds(ctx, kinds, selection)
		if err != nil || len(refs) == 0 {
			return Report{}, err
		}
		return c.Wait(ctx, objectsOf(refs), options)
	}
	b := newBatch(ctx, c.waiter, options)
	reached := map[await.Ref]bool{}
	for {
		refs, err := c.SelectKinds(ctx, kinds, selection)
		refs = slices.DeleteFunc(refs, func(ref await.Ref) bool { return reached[ref] })
		if len(refs) == 0 {
			return finish(ctx, b, err)
		}
		inputs, err := c.prepareWait(ctx, objectsOf(refs), options)
		if err != nil {
			return finish(ctx, b, err)
		}
		deleted := make([]bool, len(inputs))
		for i, task := range addTasks(ctx, b, inputs) {
			task.Record(batch.Outcome{Wait: func(ctx context.Context, extra ...await.Option) (result await.Result, err error) {
				result, deleted[i], err = awaitUnlessDeleted(ctx, c.waiter, task, inputs[i].Ref, options.Until, extra)
				return result, err
			}})
		}
		b.Wait()
		if b.Failed() {
			return finish(ctx, b, nil)
		}
		for i, in := range inputs {
			reached[in.Ref] = !deleted[i]
		}
		if slices.Contains(deleted, true) && clock.Sleep(ctx, c.waiter.Clock(), replacementLag) != nil {
			return finish(ctx, b, core.ContextError(ctx))
		}
	}
}

// redactingLive is [redacting] for what the cluster holds in the Secrets among the inputs, which the others' messages may quote.
func (c *Client) redactingLive(ctx context.Context, inputs []core.Input, options Options) (context.Context, Options) {
	secrets, _ := core.Partition(core.Active(inputs), func(i int) bool { return inputs[i].IsSecret() })
	if options.Until != UntilGone && len(secrets) < len(inputs) {
		inputs, _ = c.reader.ReadAll(ctx, inputs, secrets, true) // their own waits report an error
	}
	return redacting(ctx, c.waiter, options, liveObjects(inputs)...)
}

func (c *Client) prepareWait(ctx context.Context, objects []*unstructured.Unstructured, options Options) ([]core.Input, error) {
	switch options.Until {
	case UntilReady, UntilExists:
		inputs, err := c.prepareDeploy(ctx, objects, options, parseReference)
		if err != nil || !slices.ContainsFunc(inputs, func(in core.Input) bool { return !in.Hook.IsHook() }) {
			return inputs, err // hooks that are given alone are what the caller wants to wait for
		}
		return c.skipFinishedHooks(ctx, inputs)
	case UntilGone:
		inputs, err := prepare(ctx, c.waiter, objects, options, withHooks(parseReference), c.kinds.FindForDeletion)
		if err != nil {
			return nil, err
		}
		inputs, err = c.reader.ReadAll(ctx, inputs, core.Active(inputs), false)
		if err != nil {
			return nil, err
		}
		return inputs, deletions{client: c}.findFormer(ctx, inputs, core.Active(inputs))
	}
	return nil, invalid("there is no goal %d to wait for", options.Until)
}

// awaitGoal blocks until the object is ready, or only until it exists.
func awaitGoal(ctx context.Context, waiter *await.Client, ref await.Ref, goal Goal, options []await.Option) (await.Result, error) {
	if goal == UntilReady {
		return waiter.For(ctx, ref, options...)
	}
	result, err := waiter.For(ctx, ref, append(options, await.Skip())...)
	if err == nil {
		result.State, result.Message, result.Confirmed = awaiters.Ready, "it exists", true
	}
	return result, err
}

// awaitGoalOrStop is awaitGoal, with stop in the place of the options' OnProgress. It reports whether the wait ended because stop returned true.
func awaitGoalOrStop(ctx context.Context, waiter *await.Client, ref await.Ref, goal Goal, options []await.Option, stop func(await.Progress) bool,
) (result await.Result, stopped bool, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	result, err = awaitGoal(ctx, waiter, ref, goal, append(slices.Clip(options), await.OnProgress(func(progress await.Progress) {
		if stop(progress) {
			cancel(errStopped)
		}
	})))
	return result, errors.Is(err, context.Canceled) && errors.Is(context.Cause(ctx), errStopped), err
}

// awaitUnlessDeleted is awaitGoal, except that the object's deletion, or a pod's eviction, ends it with no error.
func awaitUnlessDeleted(ctx context.Context, waiter *await.Client, task *batch.Task, ref await.Ref, goal Goal, options []await.Option,
) (result await.Result, deleted bool, err error) {
	result, deleted, err = awaitGoalOrStop(ctx, waiter, ref, goal, options, func(progress await.Progress) bool {
		task.Show(progress)
		return progress.State == awaiters.Terminating || progress.State == awaiters.Missing
	})
	if errors.Is(err, await.ErrFailed) && podRunOf(result.Object).stale {
		return resultOf(awaiters.Gone, "it has ended, and its controller replaces it"), true, nil
	}
	if !deleted {
		return result, false, err
	}
	state := awaiters.Gone
	if result.State == awaiters.Terminating {
		// A StatefulSet can replace a pod only once its name is free.
		owner := metav1.GetControllerOf(result.Object)
		if owner == nil || owner.Kind != "StatefulSet" {
			state = awaiters.Terminating
		} else if result, err := waiter.Delete(ctx, result.Object, options...); err != nil {
			return result, false, err
		}
	}
	return resultOf(state, "it was deleted, and no longer counts"), true, nil
}

func objectsOf(refs []await.Ref) []*unstructured.Unstructured {
	objects := make([]*unstructured.Unstructured, len(refs))
	for i, ref := range refs {
		objects[i] = ref.Object()
	}
	return objects
}
