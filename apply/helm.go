package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/helm"
	"github.com/kubeawait/kubeawait/apply/internal/release"
	"github.com/kubeawait/kubeawait/await"
)

// WaitHelm is [Client.Wait] for the objects of the newest revision of a Helm release, which is
// stored in Options.Namespace. The release's values are hidden in all output, as a Secret's are.
//
// A pending revision is awaited first, until ctx ends or for ten minutes if it has no deadline.
// A failed one is [await.ErrFailed], and the report then has the present status of its objects. A release that
// is missing or uninstalled is [await.ErrGone], one that cannot be decoded is [await.ErrInvalid], and
// a revision that a later one replaces during the call is [await.ErrSuperseded]. So is a workload whose pod
// template someone changes meanwhile, other than by adding to it.
//
// The first item of the report is the Secret that stores the revision, unless that was
// deployed from the start and needs no warning.
func (c *Client) WaitHelm(ctx context.Context, name string, options Options) (Report, error) {
	if err := checkReleaseGoal(options.Until); err != nil {
		return Report{}, err
	}
	rel, rev, err := c.newestRevision(ctx, name, options)
	if err != nil {
		return Report{}, err
	}
	b := newBatch(ctx, c.waiter, options)
	task := addRevision(ctx, b, rev)
	if rev.Pending() {
		task.Show(rev.Result(ctx).Progress)
		waiting, cancel := withRetryDeadline(ctx, c.waiter.Clock())
		rev, err = rel.AwaitOutcome(waiting, rev)
		cancel()
	}
	if err != nil {
		task.Record(batch.Outcome{Result: rev.Result(ctx), Err: err})
		return finish(ctx, b, nil)
	}

	ctx, inputs, options, err := c.prepareRevision(ctx, rev, options)
	recordRevision(ctx, task, rev)
	switch {
	case err != nil:
		return finish(ctx, b, err)
	case !rev.Deployed(): // Helm's description is often no more than "context deadline exceeded"
		c.lookAtRevision(ctx, b, inputs, options)
		return finish(ctx, b, nil)
	}
	verify := sync.OnceValue(func() error { return rel.Verify(ctx, rev) })
	for i, task := range addTasks(ctx, b, inputs) {
		task.Record(batch.Outcome{Wait: func(ctx context.Context, extra ...await.Option) (await.Result, error) {
			result, err := c.awaitWritten(ctx, task, inputs[i], options.Until, slices.Concat(options.Await, extra))
			if errors.Is(err, await.ErrSuperseded) && errors.Is(verify(), await.ErrSuperseded) {
				err = verify() // it names the revision that made the change
			}
			return result, err
		}})
	}
	b.Wait()
	if b.Failed() {
		return finish(ctx, b, nil)
	}
	return finish(ctx, b, verify())
}

// StatusHelm reports, without waiting, the newest revision of a Helm release and the health of its objects.
// It is otherwise like [Client.WaitHelm], but a pending revision is [await.ErrNotReady].
func (c *Client) StatusHelm(ctx context.Context, name string, options Options) (Report, error) {
	_, rev, err := c.newestRevision(ctx, name, options)
	if err != nil {
		return Report{}, err
	}
	ctx, inputs, options, err := c.prepareRevision(ctx, rev, options)
	if err != nil {
		return Report{}, err
	}
	b := newBatch(ctx, c.waiter, options)
	recordRevision(ctx, addRevision(ctx, b, rev), rev)
	c.lookAtRevision(ctx, b, inputs, options)
	return finishStatus(ctx, b)
}

func (c *Client) newestRevision(ctx context.Context, name string, options Options) (helm.Release, helm.Revision, error) {
	storage := core.Reference(await.Ref{APIVersion: "v1", Kind: "Secret"})
	rel, err := helm.New(c.reader, name, options.Namespace)
	if err == nil {
		err = c.waiter.Validate(storage.Manifest, options.Await...)
	}
	if err == nil { // once discovery has answered, a refusal is known to be the cluster's
		_, err = c.kinds.Find(ctx, storage)
	}
	if err != nil {
		return rel, helm.Revision{}, err
	}
	rev, err := rel.Newest(ctx)
	return rel, rev, err
}

// prepareRevision returns the objects to judge, and a context and options that hide the revision's values, also
// beside an error. A revision that has been replaced or uninstalled has no objects.
func (c *Client) prepareRevision(ctx context.Context, rev helm.Revision, options Options) (context.Context, []core.Input, Options, error) {
	objects := make([]*unstructured.Unstructured, len(rev.Objects))
	for i, object := range rev.Objects {
		objects[i] = object.Names
	}
	options.Namespace = cmp.Or(rev.Namespace, options.Namespace)
	ctx, options = redacting(ctx, c.waiter, options, slices.Concat(objects, rev.Secrets, []*unstructured.Unstructured{rev.Ref.Object()})...)

	// The manifest may name a version of a kind that the cluster has stopped serving since.
	inputs, err := prepare(ctx, c.waiter, objects, options, parseReference, c.kinds.FindIfServed)
	for i, in := range inputs {
		inputs[i].Expires = rev.Deployed() && rev.Objects[in.Position].Expires
	}
	ctx, options = c.redactingLive(ctx, inputs, options)
	if !rev.Deployed() && !rev.Failed() && !rev.Pending() {
		return ctx, nil, options, nil
	}
	return ctx, inputs, options, err
}

func (c *Client) lookAtRevision(ctx context.Context, b *batch.Batch, inputs []core.Input, options Options) {
	options.HealthOnly = true
	c.lookAtAll(ctx, b, inputs, make([]release.Expectation, len(inputs)), options)
}

// addRevision returns a task for the revision itself, or nil if there is nothing to say about it.
func addRevision(ctx context.Context, b *batch.Batch, rev helm.Revision) *batch.Task {
	if rev.Deployed() && len(rev.Objects) > 0 && len(rev.Result(ctx).Warnings) == 0 {
		return nil
	}
	return b.Add(rev.Ref)
}

func recordRevision(ctx context.Context, task *batch.Task, rev helm.Revision) {
	if task != nil {
		task.Record(batch.Outcome{Result: rev.Result(ctx), Err: rev.Err(ctx)})
	}
}
