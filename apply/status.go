package apply

import (
	"cmp"
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release"
	"github.com/kubeawait/kubeawait/apply/internal/writer"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// Status reports, without waiting, each object's health and whether it is outdated. With no manifests it checks the
// objects in the inventory of Options.Release, and a missing inventory is [ErrOutdated]. With both manifests and a
// release, any object of the release that the manifests lack is outdated.
func (c *Client) Status(ctx context.Context, manifests []*unstructured.Unstructured, options Options) (Report, error) {
	rel, err := c.newRelease(options)
	switch {
	case err != nil:
		return Report{}, err
	case rel == nil && len(manifests) == 0:
		return Report{}, invalid("there are no objects to look at")
	}
	parse := parseNamedManifest
	if options.HealthOnly {
		parse = parseReference
	}
	ctx, options = redacting(ctx, c.waiter, options, manifests...)
	inputs, err := c.prepareDeploy(ctx, manifests, options, parse)
	expected := make([]release.Expectation, len(inputs))
	if err == nil && rel != nil {
		err = c.waiter.Validate(rel.ConfigMap.Manifest, options.Await...)
	}
	if err == nil && rel != nil {
		inputs, expected, err = rel.Expect(ctx, inputs, options.ReleaseVersion, options.HealthOnly)
	}
	if err == nil {
		inputs, err = c.skipFinishedHooks(ctx, inputs)
	}
	if err != nil {
		return Report{}, err
	}
	b := newBatch(ctx, c.waiter, options)
	c.lookAtAll(ctx, b, inputs, expected, options)
	return finishStatus(ctx, b)
}

// lookAtAll adds the inputs to the batch, and records the status of each.
func (c *Client) lookAtAll(ctx context.Context, b *batch.Batch, inputs []core.Input, expected []release.Expectation, options Options) {
	tasks, autoscalers := addTasks(ctx, b, inputs), writer.AutoscalersAmong(inputs...)
	check := func(i int) error {
		if ctx.Err() == nil {
			tasks[i].Warn(expected[i].Warnings...)
			outcome, live := c.statusOf(ctx, inputs[i], expected[i], options, autoscalers)
			tasks[i].Record(outcome)
			if inputs[i].IsSecret() {
				inputs[i].Live = live
			}
		}
		return nil
	}
	// Secrets come first, since the others' messages may quote what the cluster holds in them.
	secrets, others := core.Partition(core.Active(inputs), func(i int) bool { return inputs[i].IsSecret() })
	_ = core.Each(secrets, check)
	ctx, options = redacting(ctx, c.waiter, options, liveObjects(inputs)...)
	_ = core.Each(others, check)
}

// finishStatus is [finish] with the error of the worst item, and not of the one that happened to fail first.
func finishStatus(ctx context.Context, b *batch.Batch) (Report, error) {
	report, err := finish(ctx, b, nil)
	var worst error
	for _, item := range report.Items {
		if errors.Is(item.Err, await.ErrUnobservable) { // this outranks the other errors, since the report is incomplete
			return report, item.Err
		}
		if await.WorstFirst(item.Err, worst) < 0 {
			worst = item.Err
		}
	}
	return report, cmp.Or(worst, err)
}

// statusOf finds one object's health and, apart from that, whether it is outdated. It returns the live object too.
func (c *Client) statusOf(ctx context.Context, in core.Input, expected release.Expectation, options Options,
	autoscalers *writer.Autoscalers,
) (batch.Outcome, *unstructured.Unstructured) {
	var outcome batch.Outcome
	outcome.Result, outcome.Err = c.readHealth(ctx, in, options.Await)
	if outcome.Err == nil && outcome.Result.State == awaiters.Missing && options.Release == "" && core.Expires(in.Manifest) {
		outcome.Result, outcome.Err = c.judgeUnlistedJob(ctx, in, outcome.Result, options.Await)
	}
	if outcome.Err != nil {
		return outcome, in.Live
	}
	in.Live, in.Expires = outcome.Result.Object, outcome.Result.State == awaiters.Gone
	if outcome.Result.State == awaiters.Missing || in.Expires {
		in.Live = nil
	}

	var found writer.Comparison
	var err error
	if !expected.FromInventory && !options.HealthOnly && !in.Hook.IsHook() && in.Live != nil {
		request := writer.Options{FieldManager: options.FieldManager, FormerManagers: expected.Writers, Autoscalers: autoscalers}
		found, err = c.writer.Compare(ctx, in, request)
		in.Live, outcome.Warnings = found.Live, found.Warnings
	}
	var why string
	switch paths := fields.Diff(found.Wanted, found.Actual); {
	case core.FailedValidation.Has(err): // as when an immutable part loses a field
		why = "it differs, and the server would refuse the change; a dry run of the apply says why"
	case err != nil:
	case paths != nil:
		why, outcome.Paths = "it differs in "+core.FirstFew(paths), redactAll(ctx, paths)
	case !expected.FromInventory && options.HealthOnly:
		why = expected.WhyReleaseOutdated
	default:
		why, err = expected.WhyOutdated(in)
	}
	if why != "" {
		outcome.WhyOutdated = secret.Line(ctx, why)
		err = &Error{Ref: in.Ref, Reason: ErrOutdated, Message: outcome.WhyOutdated}
	}
	outcome.Err = cmp.Or(err, outcome.Result.Err())
	return outcome, in.Live
}
