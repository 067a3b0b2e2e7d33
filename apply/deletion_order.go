package apply

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/owners"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// standoffGrace is how long the users of an object wait for its finalizer, which may be waiting for them.
const standoffGrace = 10 * time.Second

// holdsBeneath finds the chosen inputs whose deletion takes an object along that has a controller's finalizer: a custom
// resource's dependent or, with instances, an object of a CRD's kind. What cannot be listed is taken to have none.
func (d deletions) holdsBeneath(ctx context.Context, inputs []core.Input, chosen []int, instances bool) map[int]bool {
	existing, _ := core.Partition(chosen, func(i int) bool { return inputs[i].Live != nil })
	mayHaveController := slices.ContainsFunc(existing, func(i int) bool { return resources.BuiltIn(inputs[i].Kind().Group) && inputs[i].Kind() != core.CRD })
	if d.options.DryRun || !mayHaveController {
		return nil
	}
	named := map[types.UID]bool{}
	for _, i := range existing {
		named[inputs[i].Live.GetUID()] = true
	}
	found, _ := core.Map(existing, func(i int) (holds bool, _ error) {
		in := inputs[i]
		if in.Kind() != core.CRD || !instances {
			return slices.ContainsFunc(d.client.writer.Dependents(ctx, in), func(o owners.Object) bool { return owners.NeedsController(o.Finalizers) }), nil
		}
		resource, served := core.DefinedResource(status.Map(in.Live.Object, "spec"))
		if served {
			_ = d.client.reader.List(ctx, core.Listing{Resource: resource, MetadataOnly: true}, func(o *unstructured.Unstructured) {
				holds = holds || !named[o.GetUID()] && owners.NeedsController(o.GetFinalizers())
			})
		}
		return holds, nil
	})
	holds := map[int]bool{}
	for n, i := range existing {
		holds[i] = found[n]
	}
	return holds
}

// run carries out a plan. It returns without waiting for the last objects to be gone.
func (d deletions) run(ctx context.Context, tasks []*batch.Task, p plan.Teardown, deleteOne func(context.Context, int) batch.Outcome) {
	pausing, giveUp := context.WithCancel(ctx)
	defer giveUp()
	gone, pauses := map[int]chan struct{}{}, map[int]func(){}
	for _, standoff := range p.Standoffs {
		for _, i := range standoff.Held {
			gone[i] = make(chan struct{})
		}
		pause := sync.OnceFunc(func() {
			grace, cancel := clock.WithTimeout(pausing, d.client.waiter.Clock(), standoffGrace)
			defer cancel()
			for _, i := range standoff.Held {
				select {
				case <-gone[i]:
				case <-grace.Done():
				}
			}
		})
		for _, i := range standoff.Users {
			pauses[i] = pause
		}
	}
	d.batch.Run(ctx, tasks, p.Steps, batch.AnyFailure, func(ctx context.Context, i int) batch.Outcome {
		if pauses[i] != nil {
			pauses[i]()
			if pausing.Err() != nil {
				return batch.Failure(context.Canceled)
			}
		}
		outcome := deleteOne(ctx, i)
		if gone[i] == nil {
			return outcome
		}
		return whenOver(outcome, func(err error) {
			if err != nil {
				giveUp()
			}
			close(gone[i])
		})
	})
}

// whenOver calls over once the outcome's wait has ended, or at once if it has none.
func whenOver(outcome batch.Outcome, over func(error)) batch.Outcome {
	wait := outcome.Wait
	if wait == nil {
		over(outcome.Err)
		return outcome
	}
	outcome.Wait = func(ctx context.Context, options ...await.Option) (await.Result, error) {
		result, err := wait(ctx, options...)
		over(err)
		return result, err
	}
	return outcome
}
