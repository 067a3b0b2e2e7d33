package apply

import (
	"cmp"
	"context"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/shared"
)

// waitForRelease awaits the objects that the release's last apply listed.
func (c *Client) waitForRelease(ctx context.Context, options Options) (Report, error) {
	rel, err := c.newRelease(options)
	if err == nil {
		err = cmp.Or(checkReleaseGoal(options.Until), c.waiter.Validate(rel.ConfigMap.Manifest, options.Await...))
	}
	if err != nil {
		return Report{}, err
	}
	writing, cancel := withRetryDeadline(ctx, c.waiter.Clock())
	defer cancel()
	inputs, expected, err := rel.AwaitWrites(writing)
	if err == nil {
		inputs, err = c.skipFinishedHooks(ctx, inputs)
	}
	if err != nil {
		return Report{}, err
	}
	ctx, options = c.redactingLive(ctx, inputs, options)
	b := newBatch(ctx, c.waiter, options)
	for i, task := range addTasks(ctx, b, inputs) {
		if inputs[i].Skipped {
			continue
		}
		task.Record(batch.Outcome{Wait: func(ctx context.Context, extra ...await.Option) (await.Result, error) {
			result, err := c.awaitWritten(ctx, task, inputs[i], options.Until, extra)
			if why := expected[i].WhyNotWritten(result.Object); err == nil && why != "" {
				result.State, result.Message, result.Confirmed = awaiters.Failed, why, false
				err = &Error{Ref: inputs[i].Ref, Reason: ErrOutdated, Message: result.Message}
			}
			return result, err
		}})
	}
	return finish(ctx, b, nil)
}

func checkReleaseGoal(goal Goal) error {
	if goal != UntilReady && goal != UntilExists {
		return invalid("a release is awaited until its objects exist or are ready, and not until they are gone")
	}
	return nil
}

// awaitWritten is awaitGoal for an object whose writer has finished. If it is absent, nothing will create it, so the wait ends.
// So it does if someone changes what the object runs.
func (c *Client) awaitWritten(ctx context.Context, task *batch.Task, in core.Input, goal Goal, options []await.Option) (await.Result, error) {
	ctx, ref := shared.AfterWrite(ctx), in.ServedRef()
	result, missing, err := awaitGoalOrStop(ctx, c.waiter, ref, goal, options, func(progress await.Progress) bool {
		if progress.State == awaiters.Missing {
			return true
		}
		task.Show(progress)
		return false
	})
	if !missing {
		return result, err
	}
	in.Expires = in.Expires && result.Object == nil // a Job that went while it was seen running has not finished
	result, err = c.readHealth(ctx, in, options)
	switch {
	case err != nil:
		return result, err
	case result.State == awaiters.Missing || result.State == awaiters.Gone:
		return result, result.Err()
	}
	return awaitGoal(ctx, c.waiter, ref, goal, options) // the watch was behind, or the object has been made again
}

// readHealth takes one look at an object.
func (c *Client) readHealth(ctx context.Context, in core.Input, options []await.Option) (result await.Result, _ error) {
	err := c.reader.Retry(ctx, in, func(ctx context.Context) (err error) {
		result, err = c.waiter.Read(ctx, in.ServedRef().Object(), options...)
		return err
	})
	if err == nil && in.Expires && result.State == awaiters.Missing {
		return c.judgeExpiredJob(ctx, in, result, options)
	}
	return result, err
}
