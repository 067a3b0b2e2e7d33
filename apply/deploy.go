package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/apply/internal/release"
)

// deploy is one planned Apply.
type deploy struct {
	sender
	hooks   hookRunner
	release *release.Release // nil if there is none
	batch   *batch.Batch
	events  plan.Events
	plan    plan.Plan
	// inputs and tasks have the same indexes. Once an input is written, its Live is dropped, and its Manifest emptied unless it is a Job's with a TTL.
	inputs []core.Input
	tasks  []*batch.Task
	// namespace is the one that Options.CreateNamespace asks for, if it is not known to exist.
	namespace *core.Input
}

// carryOut checks the objects, registers them in the release, writes them, waits for them and prunes.
func (d deploy) carryOut(ctx context.Context) error {
	unchanged := d.checkFirst(ctx)
	if d.batch.Failed() {
		return nil
	}
	d.plan = d.plan.JoinUnchanged(unchanged)
	d.createNamespace(ctx)
	if d.batch.Failed() {
		return nil
	}
	if d.run == nil {
		return d.writeAll(ctx, d.plan)
	}

	rest, err := d.register(ctx)
	if err == nil {
		err = d.writeAll(ctx, rest)
		if ctx.Err() == nil {
			err = cmp.Or(err, d.run.Complete(ctx))
		}
	}
	if err != nil {
		d.batch.Stop()
		return err
	}
	completed := ctx.Err() == nil
	d.batch.Wait()
	if ctx.Err() != nil && (!completed || d.batch.Failed()) {
		return core.ContextError(ctx)
	}
	return d.conclude(ctx)
}

// conclude records the outcome in the release, and prunes. The waits may have succeeded only after the deadline,
// if the process was paused. That is then still a success, unless there is something to prune.
func (d deploy) conclude(ctx context.Context) error {
	brief, cancel := briefly(ctx, d.client.waiter.Clock())
	defer cancel()
	for _, i := range core.Active(d.inputs) {
		if in := d.inputs[i]; core.Expires(in.Manifest) && !in.Hook.IsHook() {
			d.run.SetOutcome(in, core.OutcomeOf(d.tasks[i].Item().Result.Object))
		}
	}
	if err := d.run.Finish(brief, !d.batch.Failed()); err != nil {
		return err
	}
	return d.prune(ctx)
}

// register writes the inventory, and returns the plan for what is still to be written.
// If the server refuses that and the inventory's Namespace is a new one among the inputs, it writes the Namespace first.
func (d deploy) register(ctx context.Context) (plan.Plan, error) {
	for _, i := range slices.Concat(d.plan.Pre, d.plan.Post) {
		if !d.inputs[i].Outside {
			d.run.SetOutcome(d.inputs[i], core.Pending)
		}
	}
	namespace, others := core.Partition(core.Active(d.inputs), d.isNewOwnNamespace)
	if err := d.run.Register(ctx, d.plan.Waits()); namespace == nil || !errors.Is(err, ErrRefused) {
		return d.plan, err
	}
	if d.inputs[namespace[0]].Hook.IsHook() {
		d.run.SetOutcome(d.inputs[namespace[0]], core.Succeeded) // this write stands for its run
	}
	d.batch.Run(ctx, d.tasks, []core.Step{{Objects: namespace}}, batch.FailedRequest, func(ctx context.Context, i int) batch.Outcome {
		return d.write(ctx, i, plan.Turn{})
	})
	rest, err := plan.Apply(d.inputs, others, d.events)
	return rest, cmp.Or(err, d.run.Register(ctx, d.plan.Waits()))
}

func (d deploy) isNewOwnNamespace(i int) bool {
	in := d.inputs[i]
	return d.release.IsOwnNamespace(in) && in.Live == nil && !in.Outside
}

// writeAll returns once the last write has, and the last hook has ended.
func (d deploy) writeAll(ctx context.Context, p plan.Plan) error {
	write := func(ctx context.Context, i int) batch.Outcome { return d.write(ctx, i, p.Turn(i)) }

	// When a wait fails depends on timing, which must not decide what gets written unless an order is declared.
	d.batch.Run(ctx, d.tasks, p.First, batch.FailedRequest, write)
	if err := d.hooks.runAll(ctx, p.Pre); err != nil || p.Pre != nil && d.batch.Failed() {
		return err
	}
	d.batch.Run(ctx, d.tasks, p.Steps, batch.FailedRequest, write)
	if p.Post == nil {
		return nil
	}
	d.batch.Wait()
	return d.hooks.runAll(ctx, p.Post)
}

// write writes one object that is no hook, and returns its wait.
func (d deploy) write(ctx context.Context, i int, turn plan.Turn) batch.Outcome {
	in, task := d.inputs[i], d.tasks[i]
	if in.Outside {
		return d.client.awaitOutside(ctx, in)
	}
	result, err := d.send(ctx, in, turn.Late, task)
	if err != nil {
		return result.failure(d.blamePruned(ctx, result.in, err))
	}
	d.inputs[i].Live = nil
	if !core.Expires(in.Manifest) {
		d.inputs[i].Manifest = &unstructured.Unstructured{}
	}
	outcome := result.outcome(ctx)
	outcome.Wait = d.waitFor(result, turn.Awaited)
	return outcome
}

// prune deletes what the release no longer holds, if that was asked for and all has gone well.
func (d deploy) prune(ctx context.Context) error {
	if d.batch.Failed() {
		return nil
	}
	brief, cancel := briefly(ctx, d.client.waiter.Clock())
	defer cancel()
	removal, err := d.run.Verify(brief)
	if err != nil || removal == nil {
		return err
	}
	if len(removal.Inputs())+len(removal.Gone()) == 0 {
		ctx = brief
	}
	return deletions{d.client, d.options, d.batch, Pruned}.remove(ctx, removal, func([]core.Input) error { return nil })
}
