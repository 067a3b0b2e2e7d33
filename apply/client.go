package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release"
	"github.com/kubeawait/kubeawait/apply/internal/writer"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/shared"
)

// DefaultFieldManager owns the fields that are written with no other manager named.
const DefaultFieldManager = core.DefaultManager

// Client writes to one cluster. It is safe for concurrent use, and needs no closing.
// All its calls together have at most 16 requests in flight that write, dry runs included.
type Client struct {
	waiter *await.Client
	kinds  writer.Kinds
	reader writer.Reader
	writer writer.Writer
}

// New returns a Client, without I/O. The options are those of its [Client.Waiter].
func New(config *rest.Config, options ...await.ClientOption) (*Client, error) {
	waiter, err := await.New(config, options...)
	if err != nil {
		return nil, err
	}
	c := &Client{waiter: waiter}
	c.kinds, c.reader, c.writer = writer.New(shared.PartsOf(waiter), waiter.Clock(), config.ExecProvider != nil)
	return c, nil
}

// Waiter returns the client that awaits this one's writes.
func (c *Client) Waiter() *await.Client { return c.waiter }

// newRelease returns nil if the options name no release.
func (c *Client) newRelease(options Options) (*release.Release, error) {
	switch {
	case options.Release != "":
		return release.New(c.cluster(), options.Release, options.Namespace)
	case options.ReleaseVersion != "":
		return nil, invalid("a release version needs the name of a release")
	}
	return nil, nil
}

func (c *Client) cluster() release.Cluster {
	return release.Cluster{
		Clock: c.waiter.Clock(), FindAll: writer.Finder(c.kinds.FindIfServed).FindAll, Kinds: c.kinds, Reader: c.reader, Writer: c.writer,
		Now: func() time.Time { return cmp.Or(shared.PartsOf(c.waiter).Cluster.Now(), c.waiter.Clock().Now()) },
	}
}

// block runs one wait under the call's options and deadline. Unlike those of a batch, no other object's failure stops it.
func (c *Client) block(ctx context.Context, options Options, show func(await.Progress), wait batch.Wait) (await.Result, error) {
	group := c.waiter.Group(ctx, await.GroupOptions{Await: append(slices.Clip(options.Await), await.OnProgress(show))})
	group.Go(wait)
	results, err := group.Wait()
	return results[0], err
}

func newBatch(ctx context.Context, waiter *await.Client, options Options) *batch.Batch {
	return batch.New(waiter.Group(ctx, await.GroupOptions{Await: options.Await}), options.OnProgress)
}

// addTasks returns a task for each input. That of a skipped one is done at once.
func addTasks(ctx context.Context, b *batch.Batch, inputs []core.Input) []*batch.Task {
	tasks := make([]*batch.Task, len(inputs))
	for i, in := range inputs {
		tasks[i] = b.Add(in.Ref)
		if in.Skipped {
			tasks[i].Skip(Skipped, secret.Line(ctx, in.WhySkipped))
		}
	}
	return tasks
}

func finish(ctx context.Context, b *batch.Batch, err error) (Report, error) {
	items, err := b.Finish(ctx, err)
	return Report{Items: items}, err
}

// withRetryDeadline bounds a wait that is not an object's, and so has no timeout setting, if ctx has no deadline.
func withRetryDeadline(ctx context.Context, c clock.Clock) (context.Context, context.CancelFunc) {
	if _, hasDeadline := ctx.Deadline(); hasDeadline {
		return ctx, func() {}
	}
	return clock.WithTimeout(ctx, c, core.MaxRetryTime)
}

// briefly returns ctx or, if its deadline has passed, one with a moment more in which to clean up.
func briefly(ctx context.Context, c clock.Clock) (context.Context, context.CancelFunc) {
	if !errors.Is(core.ContextError(ctx), await.ErrTimeout) {
		return ctx, func() {}
	}
	return clock.WithTimeout(context.WithoutCancel(ctx), c, 2*time.Second)
}

func resultOf(state awaiters.State, message string) await.Result {
	return await.Result{Progress: await.Progress{State: state, Message: message}}
}
