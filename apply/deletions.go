package apply

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/apply/internal/release"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// deletions is what the deletions of one call share.
type deletions struct {
	client  *Client
	options Options
	batch   *batch.Batch
	action  Action // Pruned or Deleted
}

// deleteAll deletes the chosen inputs, which have been read, whatever their marks. It returns without waiting for the last of them.
func (d deletions) deleteAll(ctx context.Context, inputs []core.Input, tasks []*batch.Task, chosen []int) error {
	if err := d.findFormer(ctx, inputs, chosen); err != nil {
		return err
	}
	for _, i := range chosen {
		if in := inputs[i]; in.Live != nil && in.Manifest.GetAnnotations() == nil {
			inputs[i] = withLiveSettings(ctx, in, tasks[i])
		}
	}
	order := plan.Removal{Inputs: inputs, Going: chosen, HoldsBeneath: d.holdsBeneath(ctx, inputs, chosen, true)}
	d.run(ctx, tasks, order.Delete(chosen), func(ctx context.Context, i int) batch.Outcome {
		if inputs[i].Live != nil && !d.options.DryRun {
			requested, err := d.client.writer.Delete(ctx, inputs[i], false)
			if err != nil {
				return batch.Failure(err)
			}
			if !requested && resources.BuiltIn(inputs[i].Kind().Group) { // a custom resource may have left dependents
				return absent(inputs[i])
			}
		}
		return d.deleted(inputs[i])
	})
	return nil
}

// findFormer gives a Live object, in place, to the chosen custom resources that are gone while their dependents are not.
// Their deletion is not over, so they are ordered and awaited as if they still existed.
func (d deletions) findFormer(ctx context.Context, inputs []core.Input, chosen []int) error {
	if d.options.DryRun {
		return nil
	}
	gone, _ := core.Partition(chosen, func(i int) bool { return inputs[i].Live == nil })
	return core.Each(gone, func(i int) (err error) {
		inputs[i], err = d.client.writer.Former(ctx, inputs[i])
		return err
	})
}

// finishEarlier awaits the dependents of the removal's custom resources that are gone already, and reports on all absent candidates.
// That comes first, since the dependents may need a controller that is yet to be deleted, and a repeat needs the inventory.
func (d deletions) finishEarlier(ctx context.Context, removal *release.Removal, tasks []*batch.Task) error {
	candidates := removal.Inputs()
	inputs := slices.Concat(candidates, removal.Gone())
	gone, _ := core.Partition(core.Active(inputs), func(i int) bool { return inputs[i].Live == nil })
	if err := d.findFormer(ctx, inputs, gone); err != nil {
		return err
	}
	for _, i := range gone {
		if i < len(candidates) {
			tasks[i].Record(d.deleted(inputs[i]))
		} else if inputs[i].Live != nil {
			d.batch.Add(inputs[i].Ref).Record(d.deleted(inputs[i]))
		}
	}
	d.batch.Wait()
	return nil
}

// remove carries out a prune or the deletion of a release, and reports on each candidate. Before each round of
// deletions it calls next with the objects of the round, and at the end with none.
func (d deletions) remove(ctx context.Context, removal *release.Removal, next func([]core.Input) error) error {
	inputs := removal.Inputs()
	tasks := addTasks(ctx, d.batch, inputs)
	if err := d.finishEarlier(ctx, removal, tasks); err != nil {
		return err
	}
	order := plan.Removal{Inputs: inputs}
	for i, in := range inputs {
		switch {
		case in.Live == nil:
		case removal.WhyKept(i) != "":
			tasks[i].Record(d.kept(ctx, removal.WhyKept(i)))
		default:
			inputs[i], order.Going = withLiveSettings(ctx, in, tasks[i]), append(order.Going, i)
		}
	}
	order.HoldsBeneath = d.holdsBeneath(ctx, inputs, order.Going, false) // a CRD stays while others have objects of its kind
	if err := removal.Start(ctx, inputs); err != nil {
		return err
	}
	deleteOne := func(ctx context.Context, i int) batch.Outcome {
		if d.options.DryRun {
			return d.deleted(inputs[i])
		}
		in, whySpared, err := removal.Delete(ctx, i)
		switch {
		case err != nil:
			return batch.Failure(err)
		case whySpared != "":
			return d.kept(ctx, whySpared)
		}
		return d.deleted(in)
	}
	for !d.batch.Failed() {
		round, pending, err := removal.Next(ctx, order.Before)
		if err == nil {
			going := make([]core.Input, len(round))
			for n, i := range round {
				going[n] = inputs[i]
			}
			err = next(going)
		}
		if err != nil || d.batch.Failed() {
			return err
		}
		if len(round) == 0 {
			for _, i := range pending {
				tasks[i].Record(d.kept(ctx, removal.WhyKept(i)))
			}
			return removal.Finish(ctx)
		}
		order.Going = pending
		d.run(ctx, tasks, order.Delete(round), deleteOne)
		d.batch.Wait()
	}
	return nil
}

// withLiveSettings gives an input that has no manifest the settings of its live object. A bad one is
// only a warning: it must neither make the object impossible to delete, nor hide the others.
func withLiveSettings(ctx context.Context, in core.Input, task *batch.Task) core.Input {
	in, ignored := withSettingsOf(in, in.Live)
	for _, problem := range ignored {
		annotations.Remove(in.Manifest, problem.Key) // or the wait would warn again
	}
	task.Warn(redactAll(ctx, settings.Warnings(ignored))...)
	return in
}

// deleted is the outcome for an object whose deletion has been requested, if it exists.
func (d deletions) deleted(in core.Input) batch.Outcome {
	switch {
	case in.Live == nil:
		return absent(in)
	case d.options.DryRun && in.Live.GetGenerateName() != "" && hooks.Of(in.Live).IsHook(): // each run leaves one for the next to prune
		return batch.Outcome{Action: d.action}
	case d.options.DryRun:
		return batch.Outcome{Action: d.action, Diff: d.options.diff(in, in.Live, nil)}
	}
	return batch.Outcome{Action: d.action, Wait: func(ctx context.Context, options ...await.Option) (await.Result, error) {
		return d.client.waiter.Delete(ctx, deletedObject(in), options...)
	}}
}

func (d deletions) kept(ctx context.Context, why string) batch.Outcome {
	why = secret.Line(ctx, why)
	return batch.Outcome{Action: Kept, Result: resultOf("", why), Warnings: []string{"not " + string(d.action) + ": " + why}}
}

// absent is the outcome for an object that is already gone.
func absent(in core.Input) batch.Outcome {
	result := resultOf(awaiters.Gone, "it does not exist")
	if !in.Served() {
		result.Message = "the cluster does not serve its kind"
	}
	result.Confirmed = true
	return batch.Outcome{Result: result}
}

// deletedObject returns the live object with the annotations of the manifest in place of
// its own, since those are the settings that were checked.
func deletedObject(in core.Input) *unstructured.Unstructured {
	object := core.ShallowCopy(in.Live)
	object.SetAnnotations(in.Manifest.GetAnnotations())
	return object
}
