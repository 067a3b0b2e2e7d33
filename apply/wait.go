package apply

import (
	"context"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// replacementLag is how long a controller is given to replace a deleted object.
const replacementLag = time.Second

// errLeft ends the wait for a selected object that has been deleted.
var errLeft = errors.New("left the selection")

// Wait awaits objects that something else writes, all at once, under the same
// deadline as [Client.Apply]. Only the objects' identities count, but a hook that
// Apply would skip is skipped here too, and the values of Secrets are hidden.
func (c *Client) Wait(ctx context.Context, objects []*unstructured.Unstructured, options Options) (Report, error) {
	if len(objects) == 0 {
		return Report{}, invalid(await.Ref{}, "there are no objects to wait for")
	}
	ctx, options.Await = c.redacting(ctx, options.Await, options.Namespace, objects...)
	targets, err := c.planWait(ctx, objects, options)
	if err != nil {
		return Report{}, err
	}
	secrets := slices.DeleteFunc(notSkipped(targets), func(t *target) bool { return !secret.Is(t.ref) })
	if options.Until != UntilGone && len(secrets) < len(targets) { // the others' messages may quote them
		_ = c.readAll(ctx, secrets, true) // their own waits report an error
	}
	ctx, options.Await = c.redactingStored(ctx, options, targets)
	r, waits := c.newRun(ctx, options)
	r.add(targets)
	for _, t := range notSkipped(targets) {
		if options.Until == UntilGone && t.live == nil {
			r.finish(t, t.absent(), nil)
			continue
		}
		r.await(ctx, waits, t, func(ctx context.Context, extra ...await.Option) (await.Result, error) {
			return r.reach(ctx, t, extra)
		})
	}
	return r.report(ctx, nil)
}

// WaitSelected is [Client.Wait] for the objects of some kinds that a selector matches.
// It succeeds once something matches and all that match have reached the goal. So an
// object that appears meanwhile is awaited too, and one that is deleted no longer
// counts. With [UntilGone] it awaits those that match now, and none is success.
// It ignores [SelectOptions.Wait].
func (c *Client) WaitSelected(ctx context.Context, kinds []Kind, selection SelectOptions, options Options) (Report, error) {
	if len(kinds) == 0 {
		return Report{}, invalid(await.Ref{}, "there are no kinds to wait for")
	}
	if selection.Wait = options.Until != UntilGone; !selection.Wait {
		refs, err := c.selectAll(ctx, kinds, selection)
		if err != nil || len(refs) == 0 {
			return Report{}, err
		}
		return c.Wait(ctx, objectsOf(refs), options)
	}
	r, waits := c.newRun(ctx, options)
	reached := map[await.Ref]bool{}
	for {
		refs, err := c.selectAll(ctx, kinds, selection)
		if refs = slices.DeleteFunc(refs, func(ref await.Ref) bool { return reached[ref] }); len(refs) == 0 {
			return r.report(ctx, err)
		}
		targets, err := c.planWait(ctx, objectsOf(refs), options)
		if err != nil {
			return r.report(ctx, err)
		}
		r.add(targets)
		left := make([]bool, len(targets))
		for i, t := range targets {
			r.await(ctx, waits, t, func(ctx context.Context, extra ...await.Option) (result await.Result, err error) {
				result, left[i], err = r.reachOrLeave(ctx, t, extra)
				return result, err
			})
		}
		if r.waiting.Wait(); r.failed.Load() {
			return r.report(ctx, nil)
		}
		for i, t := range targets {
			reached[t.ref] = !left[i]
		}
		if slices.Contains(left, true) && clock.Sleep(ctx, c.clock, replacementLag) != nil {
			return r.report(ctx, ended(ctx))
		}
	}
}

func (c *Client) planWait(ctx context.Context, objects []*unstructured.Unstructured, options Options) ([]*target, error) {
	switch options.Until {
	case UntilReady, UntilExists:
		return c.plan(ctx, objects, options, skippingHooks(newReference), c.required)
	case UntilGone:
		targets, err := c.plan(ctx, objects, options, skippingHooks(newReference), c.optional)
		if err != nil {
			return nil, err
		}
		return targets, c.readAll(ctx, notSkipped(targets), false)
	}
	return nil, invalid(await.Ref{}, "there is no goal %d to wait for", options.Until)
}

// reach blocks until the target has reached the run's goal.
func (r *run) reach(ctx context.Context, t *target, options []await.Option) (await.Result, error) {
	switch r.options.Until {
	case UntilGone:
		return r.waiter.Delete(ctx, t.doomed(), options...)
	case UntilExists:
		result, err := r.waiter.For(ctx, t.ref, append(options, await.Skip())...)
		if err == nil {
			result.State, result.Message, result.Confirmed = awaiters.Ready, "it exists", true
		}
		return result, err
	default:
		return r.waiter.For(ctx, t.ref, options...)
	}
}

// reachOrLeave is reach, except that the object's deletion ends it with no error.
func (r *run) reachOrLeave(ctx context.Context, t *target, options []await.Option) (result await.Result, left bool, err error) {
	present, leave := context.WithCancelCause(ctx)
	defer leave(nil)
	result, err = r.reach(present, t, append(slices.Clip(options), await.OnProgress(func(progress await.Progress) {
		if r.showProgress(t, progress); progress.State == awaiters.Terminating || progress.State == awaiters.Missing {
			leave(errLeft)
		}
	})))
	if !errors.Is(err, context.Canceled) || !errors.Is(context.Cause(present), errLeft) {
		return result, false, err
	}
	state := awaiters.Gone
	if result.State == awaiters.Terminating {
		// A StatefulSet can replace a pod only once its name is free.
		if owner := metav1.GetControllerOf(result.Object); owner == nil || owner.Kind != "StatefulSet" {
			state = awaiters.Terminating
		} else if result, err := r.waiter.Delete(ctx, result.Object, options...); err != nil {
			return result, false, err
		}
	}
	return stated(state, "it was deleted, and no longer counts"), true, nil
}

func objectsOf(refs []await.Ref) []*unstructured.Unstructured {
	objects := make([]*unstructured.Unstructured, len(refs))
	for i, ref := range refs {
		objects[i] = ref.Object()
	}
	return objects
}
