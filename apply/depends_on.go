package apply

import (
	"context"
	"errors"
	"time"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/apply/internal/writer"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/retry"
)

// withOutside appends the objects that the inputs depend on, and that are not among them. A custom kind need not be served yet.
func (c *Client) withOutside(ctx context.Context, inputs []core.Input) ([]core.Input, error) {
	named, dependents := plan.Outside(inputs)
	found, err := writer.Finder(c.kinds.FindIfServed).FindAll(ctx, named)
	if err != nil {
		return nil, err
	}
	for i, in := range found {
		problem := ""
		switch hasNamespace := named[i].Ref.Namespace != ""; {
		case !in.Served() && !in.MayBeCustom():
			problem = "the cluster serves no such kind in that group; a reference has no version, and the core group is empty"
		case in.Served() && in.Resource.Namespaced && !hasNamespace:
			problem = "that kind has namespaces, so write GROUP/namespaces/NAMESPACE/KIND/NAME"
		case in.Served() && !in.Resource.Namespaced && hasNamespace:
			problem = "that kind is cluster-wide, so write GROUP/KIND/NAME"
		}
		if problem != "" {
			return nil, core.Invalid(dependents[i].Ref, "%s names %s: %s", core.DependsOnKey, named[i].Ref, problem)
		}
		in.Ref = in.ServedRef()
		inputs = append(inputs, in)
	}
	return inputs, nil
}

// awaitOutside returns the wait for an object that the inputs only depend on.
func (c *Client) awaitOutside(ctx context.Context, in core.Input) batch.Outcome {
	in, err := c.awaitKind(ctx, in, c.kinds.FindIfServed)
	if err != nil {
		return batch.Failure(err)
	}
	return batch.Outcome{Ref: in.ServedRef(), Wait: func(ctx context.Context, options ...await.Option) (await.Result, error) {
		return c.waiter.For(ctx, in.ServedRef(), append(options, await.Set("skip", "false"))...)
	}}
}

// awaitKind waits until a controller has defined the input's kind, for as long as the object itself would be awaited.
func (c *Client) awaitKind(ctx context.Context, in core.Input, find writer.Finder) (core.Input, error) {
	ctx, cancel := withRetryDeadline(ctx, c.waiter.Clock())
	defer cancel()
	for tries := 1; !in.Served(); tries++ {
		var err error
		in, err = find(ctx, in)
		if in.Served() || err != nil && !errors.Is(err, ErrUnknownKind) && (tries == 1 || !core.Interrupted.Has(err)) {
			return in, err
		}
		if !core.RetryHookOf(ctx)("waiting for the cluster to serve its kind") {
			return in, &Error{Ref: in.Ref, Reason: context.Canceled, Message: "the cluster does not serve its kind yet"}
		}
		if clock.Sleep(ctx, c.waiter.Clock(), min(retry.Delay(tries, nil), time.Second)) != nil {
			e := core.ContextError(ctx)
			e.Ref, e.Message = in.Ref, "nothing has defined the kind "+in.Kind().String()+"; check the spelling, and the controller that is to create its CRD"
			return in, e
		}
	}
	return in, nil
}
