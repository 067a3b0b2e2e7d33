package apply

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/plan"
	"github.com/kubeawait/kubeawait/apply/internal/release"
	"github.com/kubeawait/kubeawait/apply/internal/writer"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/status"
)

// overlapCheckAge is how long one read of the inventory serves the writes that follow a wait.
const overlapCheckAge = time.Second

// sender writes single objects of one call, and replaces them where that is asked for.
type sender struct {
	client      *Client
	options     Options
	run         *release.Run // nil if there is no release
	guard       release.Guard
	autoscalers *writer.Autoscalers
	helmRecords *helmRecords
	// ordinary has the objects that are no hooks. A hook of the same name never deletes one.
	ordinary   map[core.Key]bool
	awaitsKind func(core.Input) bool
	toRepair   sets.Set[core.Key]
	// ownsHook is set for a deletion, which has no release. It tells the live objects that its hooks may replace.
	ownsHook func(live *unstructured.Unstructured) bool
}

// newSender takes the inputs once they have been read. rel and run are nil if there is no release.
func (c *Client) newSender(inputs []core.Input, options Options, rel *release.Release, run *release.Run) sender {
	s := sender{
		client: c, options: options, run: run, guard: release.NewGuard(c.cluster(), rel),
		autoscalers: writer.AutoscalersAmong(inputs...), helmRecords: &helmRecords{client: c},
		ordinary: map[core.Key]bool{}, awaitsKind: plan.AwaitsKind(inputs), toRepair: sets.New[core.Key](),
	}
	for _, ref := range options.Host.Drifted {
		s.toRepair.Insert(core.KeyOf(ref))
	}
	for _, in := range inputs {
		if !in.Hook.IsHook() {
			s.ordinary[core.KeyOf(in.Ref)] = true
		}
	}
	return s
}

// sent is the answer to one write, or to its dry run. Beside an error, only the input and the warnings are set.
type sent struct {
	writer.Applied
	// in is the input as it was sent. Its Live is nil if the object was replaced for real.
	in       core.Input
	replaced bool
}

func (s sent) outcome(ctx context.Context) batch.Outcome {
	outcome := batch.Outcome{Ref: s.in.Ref, Action: actionOf(s.in, s.Applied), Paths: redactAll(ctx, s.Paths), Warnings: s.Warnings}
	if s.replaced {
		outcome.Action = Replaced
	}
	return outcome
}

func (s sent) failure(err error) batch.Outcome {
	outcome := batch.Failure(err)
	outcome.Ref, outcome.Warnings = s.in.Ref, s.Warnings
	return outcome
}

// send writes one object. late says that the run has waited since it read the object.
func (s sender) send(ctx context.Context, in core.Input, late bool, task *batch.Task) (result sent, err error) {
	stale := late || !in.Served()
	switch {
	case in.Served():
	case in.Definer == nil && s.awaitsKind(in):
		in, err = s.client.awaitKind(ctx, in, s.client.kinds.Find)
	default: // its Definer has just been written; an APIService that is not serving yet answers 503, which is retried for longer
		in, err = s.client.kinds.WaitFor(ctx, in)
	}
	if err == nil && late && s.run != nil {
		err = s.run.CheckCurrent(ctx, overlapCheckAge)
	}
	if err == nil && stale {
		in, err = s.client.reader.Read(ctx, in, true)
	}
	if err != nil {
		return sent{in: in}, err
	}
	result, err = s.applyOrReplace(ctx, in, task)
	if err == nil {
		s.record(ctx, &result)
	}
	return result, err
}

// record notes a successful write, or the dry run that stands for it, in the release.
func (s sender) record(ctx context.Context, result *sent) {
	if s.run != nil {
		s.run.Record(result.in, result.Object)
	}
	result.Warnings = append(result.Warnings, s.helmRecords.warnings(ctx, result.in)...)
}

// apply annotates one object and writes it in place.
func (s sender) apply(ctx context.Context, in core.Input, dryRun bool) (result sent, err error) {
	request := writer.Options{
		FieldManager: s.options.FieldManager, Force: s.options.Force, TakeOwnership: s.options.TakeOwnership, DryRun: dryRun, Autoscalers: s.autoscalers,
		Repair: s.toRepair.Has(core.KeyOf(in.Ref)), OnlyChecks: dryRun && !s.options.DryRun,
	}
	var warnings []string
	if s.run != nil {
		request.FormerManagers = s.run.Entry(in).Writers
		result.in, warnings, err = s.run.Annotate(ctx, in)
	} else {
		result.in, err = release.PreserveAnnotations(in)
	}
	if err == nil {
		result.Applied, err = s.client.writer.Apply(ctx, result.in, request)
	}
	result.Warnings = append(warnings, result.Warnings...)
	return result, err
}

// blamePruned names, in a refusal, the objects that cause it and that the run would only prune afterwards.
func (s sender) blamePruned(ctx context.Context, in core.Input, err error) error {
	obstacle := writer.ObstacleOf(err)
	if s.run == nil || obstacle != writer.Taken && obstacle != writer.Admission {
		return err
	}
	sameKind := func(ref await.Ref) bool { return ref.GroupVersionKind().GroupKind() == in.Kind() }
	going, _ := s.run.ToPrune(ctx, sameKind) // without them, the refusal still stands
	var holders []string
	for _, other := range going {
		if plan.Holds(other.Live, in, err.Error()) {
			holders = append(holders, other.Ref.String())
		}
	}
	if holders == nil {
		return err
	}
	return withAdvice(ctx, err, core.FirstFew(holders)+" of the release is in the way, and would be pruned only once this is ready: delete that first")
}

// withAdvice returns a copy of a request's error, with more said.
func withAdvice(ctx context.Context, err error, advice string) error {
	var e *Error
	if !errors.As(err, &e) {
		return err
	}
	advised := *e
	advised.Message += "; " + redactAll(ctx, []string{advice})[0]
	return &advised
}

// waitFor returns the wait for a write. It drops its reference to the response, so that a long wait does not keep that in memory.
// If the object is needed, by a later write, only its own annotation can skip the wait.
func (s sender) waitFor(result sent, needed bool) batch.Wait {
	in := result.in
	hook, object, ref := s.client.waiter.Update, result.Object, in.Ref
	var ofWrite []await.Option
	switch {
	case result.Previous != nil:
		result.Previous.SetManagedFields(nil)
		ofWrite = append(ofWrite, await.Previous(result.Previous))
	case !in.Unreadable:
		hook = s.client.waiter.Creation
	}
	if needed && !skipsItsWait(in) {
		ofWrite = append(ofWrite, await.Set("skip", "false"))
	}
	if in.Hook.IsHook() && in.RunsToAnEnd() {
		ofWrite = append(ofWrite, await.Defaults(await.Set("pod", "succeeded"), await.WaitSuspended()))
	}
	if status.Stopped(object) { // no other wait needs its own copy of the manifest
		ofWrite = append(ofWrite, await.Sent(in.Manifest))
	}
	if !status.NeedsManagedFields(object) {
		object.SetManagedFields(nil) // to save memory
	}
	terminating := s.run != nil && object.GetDeletionTimestamp() != nil
	return func(ctx context.Context, options ...await.Option) (await.Result, error) {
		given := object
		object = nil
		result, err := hook(ctx, given, slices.Concat(options, ofWrite)...)
		if err == nil && terminating { // a skipped wait, or a finished Job, must not hide a prune that came first
			result.State, result.Message = awaiters.Terminating, "it was being deleted when it was written; apply it again once it is gone"
			err = &Error{Ref: ref, Reason: await.ErrGone, Message: result.Message}
		}
		return result, err
	}
}

func skipsItsWait(in core.Input) bool { return in.Settings.SkipCreate || in.Settings.SkipUpdate }
