package writer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/writer/owners"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/status"
	"github.com/kubeawait/kubeawait/retry"
)

// takeAndApply changes who owns the object's fields, and then applies. A rehearsal comes first, so that a refused write changes nothing.
func (w *write) takeAndApply(ctx context.Context) (*unstructured.Unstructured, error) {
	object, err := w.rehearse(ctx)
	if !w.options.DryRun && inOtherVersions(err) && owners.InOwnVersion(w.in.Live) != nil {
		_, _, err = w.reassign(ctx, owners.InOwnVersion)
		if err == nil {
			object, err = w.rehearse(ctx)
		}
	}
	if err != nil && (w.options.DryRun || !RefusesDryRuns(err)) {
		return nil, err
	}
	if w.options.DryRun {
		return object, nil
	}
	before, after, err := w.reassign(ctx, func(live *unstructured.Unstructured) []managed.Entry { return w.plan(live).Entries })
	if err == nil && w.empties {
		err = w.empty(ctx)
	}
	if err != nil {
		return nil, err
	}
	object, err = w.send(ctx, false, w.options.Force)
	var e *core.Error
	if errors.As(err, &e) && !e.Uncertain && after != nil {
		w.giveBack(ctx, before, after)
	}
	return object, err
}

// rehearse reads the object afresh, and returns what the write would make of it once its fields have changed hands.
// It stores nothing. It notes the conflicts that need no force in the policy.
func (w *write) rehearse(ctx context.Context) (*unstructured.Unstructured, error) {
	live, err := w.readOwners(ctx)
	if err != nil {
		return nil, err
	}
	w.in.Live = live
	if live == nil {
		return w.send(ctx, true, w.options.Force)
	}
	plan := w.plan(live)
	if err := w.refusal(ctx, plan); err != nil {
		return nil, err
	}
	var conflict error
	object, err := w.sendAndNote(ctx, true, w.options.Force, func(err error) { conflict = err })
	inConflict := errors.Is(err, core.ErrConflict)
	if inConflict {
		object, err = w.send(ctx, true, true)
	}

	w.empties = w.in.MayBeCustom() && !fields.Equal(live.Object, plan.Emptied(live, w.in.Manifest).Object)
	switch {
	case err == nil && plan.Going != nil:
		object, err = w.tryUpdate(ctx, plan.Finish(object, w.manifest(true)), plan.Entries)
	case core.FailedValidation.Has(err) && (plan.Going != nil || w.empties): // it may be for a field that is going
		object, err = w.tryUpdate(ctx, plan.Guess(live, w.manifest(true)), plan.Entries)
	case w.options.DryRun && inOtherVersions(err) && owners.InOwnVersion(live) != nil: // this finds no conflicts
		object, err = w.tryUpdate(ctx, plan.Guess(live, w.manifest(true)), owners.InOwnVersion(live))
	}
	if !inConflict {
		return object, err
	}
	if RefusesDryRuns(err) {
		object = plan.Guess(live, w.manifest(true))
	} else if err != nil {
		return nil, err
	}
	return object, cmp.Or(w.settle(ctx, conflict, object), err)
}

// settle notes which of the server's conflicts need no force, given what a forced write would make of the object. The others are an error.
func (w *write) settle(ctx context.Context, conflict error, result *unstructured.Unstructured) error {
	var standing []core.Conflict
	w.policy.Yielded, standing = owners.Settle(w.in.Live, w.in.Manifest, result, w.policy, conflictsOf(conflict))
	if standing == nil {
		return nil
	}
	e := explainConflicts(ctx, conflict.Error(), standing)
	e.Ref, e.Message = w.in.Ref, w.in.Redact(ctx, e.Message)
	return e
}

// refusal is the error of a write that would succeed, and leave a field that its manifest drops.
func (w *write) refusal(ctx context.Context, plan owners.Plan) error {
	var e *core.Error
	switch {
	case plan.Held != nil:
		advice := "apply with --take-ownership to take all fields from other tools"
		if w.options.NoTakeover {
			advice = "turn on the option that forces conflicts to remove it"
		}
		held := byManager("%q also holds %s", plan.Held)
		e = &core.Error{Reason: core.ErrRefused, Message: held + ", which the manifest drops, so it would stay: " + advice}
	case plan.Conflicts != nil && !w.options.Force:
		e = explainConflicts(ctx, "", plan.Conflicts)
	case plan.StaysHeadless:
		e = core.FailedValidation.New(core.ErrRefused,
			"spec.clusterIP is immutable: the manifest drops clusterIP: None, but a headless Service cannot get an address in place")
	default:
		return nil
	}
	e.Ref, e.Message = w.in.Ref, w.in.Redact(ctx, e.Message)
	return e
}

// blameOtherTools returns a better error if the manifest is refused only beside other tools' fields,
// as a valueFrom is beside the value that kubectl wrote. That calls for a takeover, and not for a replacement.
func (w *write) blameOtherTools(ctx context.Context, refusal error) error {
	var e *core.Error
	if w.in.Live == nil || !errors.As(refusal, &e) {
		return refusal
	}
	trial := *w
	trial.policy.TakeAll, trial.options.DryRun = true, true
	plan := trial.plan(w.in.Live)
	if plan.Going == nil && !plan.Incomplete {
		return refusal
	}
	if _, err := trial.rehearse(ctx); err != nil || trial.in.Live == nil || trial.plan(trial.in.Live).Going == nil {
		return refusal
	}
	const advice = "; the cause is a field that another tool wrote and the manifest lacks: --take-ownership removes such fields"
	return &core.Error{Ref: e.Ref, Reason: core.ErrRefused, Message: e.Message + advice, Uncertain: e.Uncertain}
}

// readOwners returns the object with all its managed fields, or nil. If it has none, the server
// would make some up in the apply, and a takeover needs those.
func (w *write) readOwners(ctx context.Context) (*unstructured.Unstructured, error) {
	in, err := w.reader.Read(ctx, w.in, false)
	if err != nil || in.Live == nil || !w.policy.TakeAll || len(managed.Entries(in.Live)) > 0 {
		return in.Live, err
	}
	probed, err := w.Probe(ctx, in)
	if probed != nil {
		in.Live.SetManagedFields(probed.GetManagedFields())
	}
	return in.Live, err
}

// tryUpdate has the server validate a wanted object and add its defaults, by the dry run of a patch that ignores who owns what.
func (w *write) tryUpdate(ctx context.Context, wanted *unstructured.Unstructured, entries []managed.Entry) (*unstructured.Unstructured, error) {
	content := func(object *unstructured.Unstructured) map[string]any {
		part := writable(w.in, object)
		status.Map(part, "metadata")["annotations"] = status.Field(object.Object, "metadata", "annotations")
		return part
	}
	from, to := content(w.in.Live), content(wanted)
	status.Map(to, "metadata")["managedFields"] = managed.Encode(entries)
	change := fields.MergePatch(from, to)
	return w.writeRequest(ctx, w.in, true, w.options.DryRun, func(ctx context.Context) (*unstructured.Unstructured, error) {
		return w.sendChange(ctx, change, dryRunAll)
	})
}

func (w *write) sendChange(ctx context.Context, change map[string]any, dryRun []string) (*unstructured.Unstructured, error) {
	body, err := json.Marshal(change)
	if err != nil {
		return nil, core.Invalid(w.in.Ref, "it is not JSON: %v", err)
	}
	return w.resource(w.in).Patch(ctx, w.in.Ref.Name, types.MergePatchType, body, metav1.PatchOptions{FieldManager: core.DefaultManager, DryRun: dryRun})
}

// reassign stores the managed fields that decide returns for the object, and begins again if that has
// changed meanwhile. It returns the object before and after, or nil if decide returns nil.
func (w *write) reassign(ctx context.Context, decide func(live *unstructured.Unstructured) []managed.Entry,
) (before, after *unstructured.Unstructured, err error) {
	changed := false
	unlessChanged := func(err error, elapsed time.Duration) bool {
		changed = apierrors.IsConflict(err)
		return !changed && transientForWrite(err, elapsed)
	}
	// The read stays outside the request, since it may make a dry run and so needs a slot of its own.
	for tries, paused := 1, time.Duration(0); ; tries++ {
		before, err = w.readOwners(ctx)
		if before == nil || err != nil {
			return before, nil, err
		}
		entries := decide(before)
		if entries == nil {
			return before, nil, nil
		}
		change := w.changeOfOwners(before, entries)
		changed = false
		err = w.request(ctx, w.in, unlessChanged, func(ctx context.Context) (err error) {
			after, err = w.sendChange(ctx, change, nil)
			return err
		})
		if !changed || paused >= gracePeriod {
			return before, after, err
		}
		pause := retry.Delay(tries, nil)
		paused += pause
		_ = clock.Sleep(ctx, w.clock, pause) // the next read sees ctx
	}
}

// changeOfOwners returns the patch that gives an object the managed fields, unless it has changed since it was read.
func (w *write) changeOfOwners(live *unstructured.Unstructured, entries []managed.Entry) map[string]any {
	metadata := map[string]any{"resourceVersion": live.GetResourceVersion(), "managedFields": managed.Encode(entries)}
	// A release takes an object that we have applied for its own, unless it is marked. So the mark must not come later.
	isOurs := func(entry managed.Entry) bool { return entry.Applied && entry.Manager == w.policy.Manager }
	borrowed := annotations.Get(w.in.Manifest, annotations.Borrowed)
	if borrowed != "" && slices.ContainsFunc(entries, isOurs) {
		metadata["annotations"] = map[string]any{annotations.Borrowed: borrowed}
	}
	return map[string]any{"metadata": metadata}
}

// giveBack undoes a reassignment after a refusal that no dry run foresaw, unless someone has written the object since.
func (w *write) giveBack(ctx context.Context, before, after *unstructured.Unstructured) {
	split := func(object *unstructured.Unstructured) (ofStatus, others []managed.Entry) {
		return core.Partition(managed.Entries(object), func(entry managed.Entry) bool { return entry.Subresource == "status" })
	}
	_, original := split(before)
	_, reassigned := split(after)
	// The write's own error is the one to report.
	_ = w.request(ctx, w.in, brieflyForWrite, func(ctx context.Context) error {
		live, err := w.resource(w.in).Get(ctx, w.in.Ref.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		ofStatus, present := split(live)
		if !reflect.DeepEqual(present, reassigned) {
			return nil
		}
		metadata := map[string]any{"resourceVersion": live.GetResourceVersion(), "managedFields": managed.Encode(slices.Concat(original, ofStatus))}
		if annotations.Get(before, annotations.Borrowed) != annotations.Get(after, annotations.Borrowed) {
			metadata["annotations"] = map[string]any{annotations.Borrowed: nil}
		}
		_, err = w.sendChange(ctx, map[string]any{"metadata": metadata}, nil)
		return err
	})
}
