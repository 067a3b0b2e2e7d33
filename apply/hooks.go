package apply

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// hookRunner runs the hooks of one call as Helm does.
type hookRunner struct {
	sender
	batch *batch.Batch
	// plan says which hooks others depend on. It is zero for a deletion.
	plan plan.Plan
	// inputs and tasks have the same indexes.
	inputs []core.Input
	tasks  []*batch.Task
	// turnsLeft counts how often each hook is still to run.
	turnsLeft map[int]int
}

func newHookRunner(s sender, b *batch.Batch, inputs []core.Input, tasks []*batch.Task, pre, post []int) hookRunner {
	r := hookRunner{sender: s, batch: b, inputs: inputs, tasks: tasks, turnsLeft: map[int]int{}}
	for _, i := range slices.Concat(pre, post) {
		r.turnsLeft[i]++
	}
	return r
}

// mark shows in each hook's report at which of the events it runs.
func (r hookRunner) mark(events []hooks.Event) {
	for i, in := range r.inputs {
		var names []string
		for _, event := range events {
			if r.turnsLeft[i] > 0 && in.Hook.RunsAt(event) {
				names = append(names, string(event))
			}
		}
		if names != nil {
			r.tasks[i].MarkHook(strings.Join(names, ","))
		}
	}
}

// ran is a hook that has been written.
type ran struct {
	in  core.Input
	uid types.UID
}

// runAll runs the hooks of one event, each once the one before has succeeded. Then it deletes those whose policy says so, the
// last first. That includes the ones that succeeded before a failure. Its error is that of such a deletion.
func (r hookRunner) runAll(ctx context.Context, sequence []int) error {
	var toDelete []ran
	for _, i := range sequence {
		r.batch.Run(ctx, r.tasks, []core.Step{{Objects: []int{i}}}, batch.AnyFailure, func(ctx context.Context, i int) batch.Outcome {
			outcome, doomed := r.runOne(ctx, i)
			if doomed != nil {
				toDelete = append(toDelete, *doomed)
			}
			return outcome
		})
	}
	ctx, cancel := briefly(ctx, r.client.waiter.Clock())
	defer cancel()
	for _, hook := range slices.Backward(toDelete) {
		in, err := r.client.reader.Read(ctx, hook.in, false)
		if err == nil && in.Live != nil && in.Live.GetUID() == hook.uid {
			err = r.deleteUnlessKept(ctx, in)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r hookRunner) deleteUnlessKept(ctx context.Context, in core.Input) error {
	kept, err := r.reasonToKeep(ctx, in)
	if err == nil && !kept.Stays() {
		_, err = r.delete(ctx, in, nil)
	}
	return err
}

// runOne writes a hook, and waits if it is a Job or a Pod, or if another object depends on it. Any other kind is awaited in
// the background, if it stays. runOne also returns the hook if its policy is to delete it.
func (r hookRunner) runOne(ctx context.Context, i int) (batch.Outcome, *ran) {
	in, task := r.inputs[i], r.tasks[i]
	r.turnsLeft[i]--
	again := r.turnsLeft[i] > 0
	switch {
	case in.Outside:
		outcome := r.client.awaitOutside(ctx, in)
		return r.block(ctx, outcome, task), nil
	case r.options.DryRun:
		return batch.Outcome{Action: hookAction(in), Again: again}, nil
	}
	result, err := r.send(ctx, in, true, task)
	if err != nil {
		return result.failure(r.blamePruned(ctx, result.in, err)), nil
	}
	written := &ran{in: result.in, uid: result.Object.GetUID()}
	outcome := result.outcome(ctx)
	outcome.Again, outcome.Result = again, resultOf(awaiters.Ready, "stored, until the hooks have run")
	outcome.Result.Confirmed = true
	if in.Hook.DeleteOnSuccess || in.Hook.DeleteOnFailure {
		result.in.Live = result.Object
		if kept, _ := r.reasonToKeep(ctx, result.in); kept.Stays() { // an error comes again with the deletion
			outcome.Warnings, written = append(outcome.Warnings, secret.Line(ctx, "this hook is not deleted: "+kept.Why)), nil
		}
	}

	goes := written != nil && in.Hook.DeleteOnSuccess && (!in.RunsToAnEnd() || !skipsItsWait(in))
	switch {
	case in.RunsToAnEnd() || r.plan.Turn(i).Awaited || result.Object.GetDeletionTimestamp() != nil: // the last fails its wait
		outcome.Again = true
		task.Record(outcome)
		outcome = r.block(ctx, batch.Outcome{Wait: r.waitFor(result, true), Again: again}, task)
	case !goes && !again:
		outcome.Wait = r.waitFor(result, false)
	}
	r.noteOutcome(in, outcome)

	if outcome.Err != nil {
		goes = written != nil && in.Hook.DeleteOnFailure && !errors.Is(outcome.Err, context.Canceled)
	}
	if !goes {
		return outcome, nil
	}
	var failure *await.Error
	if errors.As(outcome.Err, &failure) {
		failure.Try = "" // it would be about a pod that is gone
	}
	return outcome, written
}

// block runs an outcome's wait now.
func (r hookRunner) block(ctx context.Context, outcome batch.Outcome, task *batch.Task) batch.Outcome {
	if wait := outcome.Wait; wait != nil {
		outcome.Wait = nil
		outcome.Result, outcome.Err = r.client.block(ctx, r.options, task.Show, wait)
	}
	return outcome
}

func (r hookRunner) noteOutcome(in core.Input, outcome batch.Outcome) {
	switch {
	case r.run == nil:
	case outcome.Err != nil:
		r.run.SetOutcome(in, core.Failed)
	case !outcome.Again:
		r.run.SetOutcome(in, core.Succeeded)
	}
}

// hookAction is what running a hook would do, going by whether it exists.
func hookAction(in core.Input) Action {
	if in.Live == nil {
		return Created
	}
	return Replaced
}
