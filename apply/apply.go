package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply/internal/keep"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/shell"
	"github.com/kubeawait/kubeawait/internal/status"
)

// clientSideManager is the field manager of kubectl apply without --server-side.
const clientSideManager = "kubectl-client-side-apply"

// applying is a run of Apply.
type applying struct {
	*run
	release *release // nil if there is none
	targets []*target
	// refused is set once a write has failed. A failed wait, whose moment is chance,
	// does not decide which objects get written.
	refused atomic.Bool

	// What was written, for a prune. Both need mu until the writes are over.
	written     []keep.Object
	writtenUIDs map[types.UID]bool
}

// Apply checks all the manifests, writes them in the order of their dependencies,
// and awaits them all at once. No manifests at all is an error. A chart's hook that is
// only for a deletion, a rollback or a test is reported as [Skipped].
//
// The context's deadline is that of every wait, unless the object's own timeout is
// shorter. The first failure stops the other waits.
func (c *Client) Apply(ctx context.Context, manifests []*unstructured.Unstructured, options Options) (Report, error) {
	release, err := c.releaseOf(options)
	switch {
	case err != nil:
		return Report{}, err
	case len(manifests) == 0:
		return Report{}, invalid(await.Ref{}, "there are no objects to apply")
	case release == nil && options.Prune:
		return Report{}, invalid(await.Ref{}, "pruning needs the name of a release")
	case release == nil && options.TakeOwnership:
		return Report{}, invalid(await.Ref{}, "taking ownership needs the name of a release")
	}
	ctx, options.Await = c.redacting(ctx, options.Await, options.Namespace, manifests...)
	all, err := c.plan(ctx, manifests, options, skippingHooks(newManifest), c.required)
	if err != nil {
		return Report{}, err
	}
	targets := notSkipped(all)
	if release != nil {
		if err := release.enlist(ctx, targets, options); err != nil {
			return Report{}, err
		}
		if err := release.refuseEmptySources(ctx, options); err != nil {
			return Report{}, err
		}
	}
	if err := c.readAll(ctx, targets, true); err != nil {
		return Report{}, err
	}
	ctx, options.Await = c.redactingStored(ctx, options, targets)
	r, waits := c.newRun(ctx, options)
	r.add(all)
	a := &applying{run: r, release: release, targets: targets, writtenUIDs: map[types.UID]bool{}}
	return r.report(ctx, a.apply(ctx, waits))
}

func (a *applying) apply(ctx, waits context.Context) error {
	pending := slices.Clone(a.targets)
	if a.release != nil {
		err := a.release.claim(ctx, a.options)
		if i := slices.IndexFunc(pending, a.release.isHome); i >= 0 && pending[i].live == nil && errors.Is(err, ErrRefused) {
			// The inventory's namespace is the one object that must come before it.
			a.write(ctx, waits, pending[i], func() {})
			pending = slices.Delete(pending, i, i+1)
			if err = nil; !a.options.DryRun {
				err = a.release.claim(ctx, a.options)
			}
		}
		if err != nil {
			a.stop(ctx)
			return err
		}
	}
	for _, stage := range stages(pending) {
		each(stage, func(_ int, t *target, stepAside func()) {
			if ctx.Err() == nil && (a.options.DryRun || !a.refused.Load()) {
				a.write(ctx, waits, t, stepAside)
			}
		})
	}
	if a.release == nil {
		return nil
	}
	if !a.options.DryRun && ctx.Err() == nil {
		if err := a.release.settle(ctx); err != nil {
			a.stop(ctx)
			return err
		}
	}
	a.waiting.Wait()
	if ctx.Err() != nil {
		return ended(ctx)
	}
	if a.failed.Load() || a.options.DryRun && !a.options.Prune {
		return nil
	}
	inv, err := a.release.load(ctx) // afresh, for what other runs have done meanwhile
	if err == nil && !a.options.DryRun {
		err = a.release.intact(inv)
	}
	if err != nil || inv == nil || !a.options.Prune {
		return err
	}
	return a.prune(ctx, waits, inv)
}

// write writes one object and starts its wait.
func (a *applying) write(ctx, waits context.Context, t *target, stepAside func()) {
	a.showRetries(ctx, t, stepAside)
	object, err := a.send(ctx, t)
	switch {
	case a.options.DryRun && a.needsTheRealThing(t, err):
		action := Updated
		if t.live == nil {
			action = Created
		}
		a.update(t, func(item *Item) { item.Action = action })
		a.finish(t, stated("", "not checked by the server, since it needs another of these objects"), nil)
		return
	case err != nil:
		a.refused.Store(true)
		a.fail(ctx, t, err)
		return
	}
	a.noteForPrune(object)
	if a.release != nil {
		t.recordWrite(object)
	}
	if ownsAnything(clientSideManager, object) && annotations.Get(object, annotations.Borrowed) == "" { // a handover would remove the owner's fields
		t.warnings = append(t.warnings, a.sharedWithKubectl(t))
	}
	action, paths := t.outcome(object)
	a.update(t, func(item *Item) {
		item.Action, item.Paths, item.Result.Message = action, a.redactAll(paths), ""
	})
	if a.options.DryRun {
		a.finish(t, await.Result{}, nil)
		return
	}
	a.awaitWrite(ctx, waits, t, object)
}

// sharedWithKubectl is the warning for an object in which a client-side apply owns fields.
func (a *applying) sharedWithKubectl(t *target) string {
	const warning = "kubectl apply also owns fields in it, and they stay even if the manifest drops them"
	namespace := ""
	if t.ref.Namespace == a.options.Namespace { // else the manifest names its own, and kubectl refuses another
		namespace = t.ref.Namespace
	}
	command := shell.Kubectl(namespace, "apply", nil, "--server-side", "--field-manager", t.manager(WriteOptions{FieldManager: a.options.FieldManager}), "-f", "FILE")
	command = shell.Connection(a.waiter.Connection()).Direct(command)
	if command == "" {
		return warning
	}
	return warning + "; to hand them over, run once: " + command
}

func (a *applying) send(ctx context.Context, t *target) (*unstructured.Unstructured, error) {
	if !t.served() {
		if a.options.DryRun {
			return nil, &Error{Ref: t.ref, Reason: ErrUnknownKind}
		}
		// An APIService that is not serving yet answers 503, which is retried for longer.
		if err := a.resolve(ctx, t, kindPatience); err != nil {
			return nil, err
		}
		if err := a.readBefore(ctx, t, true); err != nil {
			return nil, err
		}
	}
	token := annotations.Get(t.live, annotations.DeletionToken)
	if a.release != nil {
		token = t.entry.Fence
	}
	if token != "" {
		t.annotate(annotations.DeletionToken, token)
	}
	switch owner := annotations.Get(t.live, annotations.Release); {
	case a.release == nil && owner+annotations.Get(t.live, annotations.Hash) != "": // a hash such as "paused" must not outlast the write
		if owner != "" { // the object stays in its release, or nothing would ever prune it
			t.annotate(annotations.Release, owner)
		}
		if _, err := t.stamp(); err != nil {
			return nil, err
		}
	case a.release != nil && owner != "" && owner != a.release.owner:
		t.warnings = append(t.warnings, a.redact("taken over from the release "+owner))
	}
	if err := a.markIfBorrowed(ctx, t); err != nil {
		return nil, err
	}
	return a.serverSideApply(ctx, t, WriteOptions{FieldManager: a.options.FieldManager, Force: a.options.Force, DryRun: a.options.DryRun})
}

// needsTheRealThing reports whether a dry run failed only for want of another
// object of the input, such as the namespace or the CRD.
func (a *applying) needsTheRealThing(t *target, err error) bool {
	e := (*Error)(nil)
	if !errors.As(err, &e) {
		return false
	}
	if t.definer != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		if errors.Is(e, ErrUnknownKind) || a.items[t.definer.index].Action == Updated && (e.invalid || offSchema(e)) {
			return true
		}
	}
	return errors.Is(e, ErrRefused) && strings.Contains(e.Message, `" not found`) && slices.ContainsFunc(a.targets, func(other *target) bool {
		return other.stage() < min(t.stage(), configuration) && other.live == nil && strings.Contains(e.Message, fmt.Sprintf("%q not found", other.ref.Name))
	})
}

// awaitWrite hands the response and the previous object over to the wait, and keeps neither.
func (a *applying) awaitWrite(ctx, waits context.Context, t *target, object *unstructured.Unstructured) {
	hook := a.waiter.Update
	var options []await.Option
	switch {
	case t.live != nil:
		t.live.SetManagedFields(nil)
		options = append(options, await.Previous(t.live))
	case !t.unread:
		hook = a.waiter.Creation
	}
	t.live = nil
	if spec := status.Map(object.Object, "spec"); spec["paused"] != true && spec["suspend"] != true {
		object.SetManagedFields(nil) // they only tell the wait who paused it
	}
	a.await(ctx, waits, t, func(ctx context.Context, options ...await.Option) (await.Result, error) {
		given := object
		object = nil
		doomed := a.release != nil && given.GetDeletionTimestamp() != nil
		result, err := hook(ctx, given, options...)
		if err == nil && doomed { // a skipped wait, or a finished Job, must not hide a prune that came first
			result.State, result.Message = awaiters.Terminating, "it was being deleted when it was written; apply it again once it is gone"
			err = &Error{Ref: t.ref, Reason: await.ErrGone, Message: result.Message}
		}
		return result, err
	}, options...)
}
