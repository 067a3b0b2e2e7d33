package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/apply/internal/writer"
	"github.com/kubeawait/kubeawait/internal/fields"
)

// maxBlamed bounds the refusals for which the objects to be pruned are read, in search of the cause.
const maxBlamed = 16

// checked is what the server's dry run says of one input.
type checked struct {
	sent
	// err is a refusal that the run cannot cure.
	err error
	// whyUnchecked is set if there is no answer yet, but may be by the object's turn.
	whyUnchecked string
	// unchanged says that the write would change nothing.
	unchanged bool
}

// check makes a dry run of every write at once, and returns the answers by the inputs' indexes. Without
// answers, it keeps no response in memory.
func (d deploy) check(ctx context.Context, answers bool) []checked {
	chosen, _ := core.Partition(core.Active(d.inputs), func(i int) bool { return !d.inputs[i].Outside })
	all := make([]checked, len(d.inputs))
	_ = core.Each(chosen, func(i int) error { // each error is kept with its answer
		c := &all[i]
		c.in = d.inputs[i]
		if c.in.Served() {
			c.sent, c.err = d.applyOrReplace(writer.Impatient(ctx), c.in, nil)
		}
		c.unchanged = c.in.Served() && c.err == nil && c.outcome(ctx).Action == Unchanged
		if !answers {
			c.Applied = writer.Applied{}
		}
		return nil
	})
	changing, _ := core.Partition(core.Active(d.inputs), func(i int) bool { return d.inputs[i].Outside })
	for _, i := range chosen {
		if !all[i].unchanged {
			changing = append(changing, i)
		}
	}
	cures, refusals := d.plan.Cures(d.inputs, changing), 0
	for _, i := range chosen {
		c := &all[i]
		c.whyUnchecked = d.whyUnchecked(i, c.err, cures)
		if answers && c.whyUnchecked != "" && writer.ObstacleOf(c.err) == writer.Schema {
			c.Warnings = append(c.Warnings, "it passes only if this run first changes its CRD: "+c.err.Error())
		}
		if c.whyUnchecked != "" {
			c.err = nil
		}
		if c.err != nil && refusals < maxBlamed {
			c.err, refusals = d.blamePruned(ctx, c.in, c.err), refusals+1
		}
	}
	return all
}

// whyUnchecked says why a dry run's error, or the lack of a dry run, proves nothing. It returns "" for an answer that stands.
func (d deploy) whyUnchecked(i int, err error, cures plan.Cures) string {
	in, curable := d.inputs[i], false
	switch writer.ObstacleOf(err) {
	case writer.NoAnswer:
		return "a webhook or its API did not answer the dry run"
	case writer.Schema:
		curable = cures.Schema(i)
	case writer.Taken:
		curable = cures.Taken(i, err.Error())
	case writer.Admission:
		inNewNamespace := d.namespace != nil && d.namespace.Ref.Name == in.Ref.Namespace && (!d.namespace.Unreadable || strings.Contains(err.Error(), "not found"))
		curable = inNewNamespace || cures.Admission(i, err.Error()) || cures.Taken(i, err.Error())
	}
	if curable || !in.Served() {
		return "it needs another of these objects"
	}
	return ""
}

// checkFirst fails the batch with each refusal that a dry run can foresee, and marks the inputs that it finds
// unchanged. A single write needs no check, since the server refuses it whole.
func (d deploy) checkFirst(ctx context.Context) (unchanged []bool) {
	unchanged = make([]bool, len(d.inputs))
	if d.options.NoCheck || len(core.Active(d.inputs)) < 2 {
		return unchanged
	}
	for i, c := range d.check(ctx, false) {
		unchanged[i] = c.unchanged
		if core.FailedValidation.Has(c.err) && c.in.Live != nil && d.plan.RunsJobFirst(d.inputs) && !c.in.Hook.IsHook() {
			c.err = withAdvice(ctx, c.err, "if a hook deletes it first, apply with --no-check")
		}
		if errors.Is(c.err, ErrRefused) {
			c.err = withAdvice(ctx, c.err, "nothing was written")
		}
		if c.err != nil {
			d.tasks[i].Record(c.failure(c.err))
		}
	}
	return unchanged
}

// rehearse is carryOut for Options.DryRun.
func (d deploy) rehearse(ctx context.Context) error {
	d.createNamespace(ctx)
	if d.run != nil {
		hasNoNamespace := d.namespace != nil || slices.ContainsFunc(core.Active(d.inputs), d.isNewOwnNamespace)
		if err := d.run.Register(ctx, false); err != nil && (!hasNoNamespace || !errors.Is(err, ErrRefused)) {
			return err
		}
	}
	all := d.check(ctx, true)
	outcomes, _ := core.Map(core.Active(d.inputs), func(i int) (batch.Outcome, error) { return d.foresee(ctx, d.inputs[i], all[i]), nil })
	for n, i := range core.Active(d.inputs) {
		if c := all[i]; !c.in.Outside && c.Object != nil && c.err == nil && c.whyUnchecked == "" {
			c.Warnings = nil
			d.record(ctx, &c.sent)
			outcomes[n].Warnings = append(outcomes[n].Warnings, c.Warnings...)
		}
		d.tasks[i].Record(outcomes[n])
	}
	if d.run == nil || ctx.Err() != nil {
		return nil
	}
	return d.prune(ctx)
}

// foresee returns a dry run's report on one input.
func (d deploy) foresee(ctx context.Context, in core.Input, c checked) batch.Outcome {
	before, after := c.Previous, c.Object
	outcome := c.outcome(ctx)
	switch {
	case in.Outside:
		return batch.Outcome{Result: resultOf("", "it is not in the input, and would be awaited")}
	case c.err != nil:
		return c.failure(c.err)
	case c.whyUnchecked != "":
		outcome.Action, outcome.Result.Message = Created, "not checked by the server, since "+c.whyUnchecked
		before, after = cmp.Or(in.Live, d.inAnotherVersion(ctx, in)), in.Manifest
		if before != nil {
			outcome.Action = Updated
		}
	case c.replaced:
		found, err := d.client.writer.Compare(ctx, in, writer.Options{FieldManager: d.options.FieldManager, Autoscalers: d.autoscalers})
		before, after = in.Live, in.Manifest
		if err == nil && found.Live != nil {
			before, after = &unstructured.Unstructured{Object: found.Actual}, &unstructured.Unstructured{Object: found.Wanted}
			outcome.Paths = redactAll(ctx, fields.Diff(found.Actual, found.Wanted))
		}
	}
	switch {
	case !in.Hook.IsHook():
	case d.ordinary[core.KeyOf(in.Ref)]: // the ordinary object of its name has the last word
		return outcome
	case d.run != nil && d.run.LeftUnfinished(in):
		before = nil
	case in.Live == nil && !d.changesHook(in):
		return outcome
	}
	outcome.Diff = d.options.diff(in, before, cmp.Or(after, in.Manifest))
	return outcome
}

// inAnotherVersion returns the object of an input whose version is not served yet, or nil if it cannot be read.
func (d deploy) inAnotherVersion(ctx context.Context, in core.Input) *unstructured.Unstructured {
	if in.Served() || in.Definer == nil {
		return nil
	}
	if found, err := d.client.kinds.FindIfServed(ctx, in); err == nil {
		in, _ = d.client.reader.Read(ctx, found, true)
	}
	return in.Live
}

// changesHook reports whether a hook that does not exist differs from the one that the release last listed. To run one again is no change.
func (d deploy) changesHook(in core.Input) bool { return d.run != nil && d.run.Changes(in) }
