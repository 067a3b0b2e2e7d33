package writer

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/writer/mend"
	"github.com/kubeawait/kubeawait/apply/internal/writer/owners"
	"github.com/kubeawait/kubeawait/internal/status"
)

// write is one call of [Writer.Apply].
type write struct {
	Writer
	// in has the manifest as it has been mended so far.
	in      core.Input
	options Options
	policy  owners.Policy

	warnings []string
	// empties says that the apply removes the last member of a custom resource's map or list.
	empties bool
}

func (w Writer) newWrite(in core.Input, options Options) *write {
	options.Force = options.Force || in.Settings.Force != nil && *in.Settings.Force
	call := &write{Writer: w, in: in, options: options, policy: owners.Policy{
		Manager: in.Manager(options.FieldManager), Former: currentOwner(in, options), TakeAll: options.TakeOwnership, Repair: options.Repair,
	}}
	call.in.Manifest, call.warnings = mend.Manifest(in.Manifest)
	owners.ResetIPFamilyPolicy(in.Live, call.in.Manifest, call.policy)
	if options.LeaveShared {
		call.policy.Shared = owners.Leave
	} else if options.comparing || options.NoTakeover && options.Force {
		call.policy.Shared = owners.Take
	}
	return call
}

func (w *write) plan(live *unstructured.Unstructured) owners.Plan {
	return owners.Decide(live, w.in.Manifest, w.policy)
}

// run sends one request, unless the object as it was read, or the answer, shows that its fields must first change hands.
func (w *write) run(ctx context.Context) (*unstructured.Unstructured, error) {
	if w.in.Live == nil {
		return w.send(ctx, w.options.DryRun, w.options.Force)
	}
	plan := w.plan(w.in.Live)
	if plan.Going != nil || plan.Changed && !w.options.DryRun || plan.Incomplete || w.refusal(ctx, plan) != nil {
		return w.takeAndApply(ctx)
	}
	object, err := w.send(ctx, w.options.DryRun, w.options.Force)
	var e *core.Error
	if errors.As(err, &e) && !e.Uncertain && (errors.Is(err, core.ErrConflict) || inOtherVersions(err) || refusesEmptied(err)) {
		return w.takeAndApply(ctx)
	}
	return object, err
}

// send applies the manifest. A dry run is made as the manager that owns the fields now.
func (w *write) send(ctx context.Context, dryRun, force bool) (*unstructured.Unstructured, error) {
	return w.sendAndNote(ctx, dryRun, force, func(error) {})
}

// sendAndNote also shows the server's own errors to note. They are not redacted.
func (w *write) sendAndNote(ctx context.Context, dryRun, force bool, note func(error)) (*unstructured.Unstructured, error) {
	request := metav1.PatchOptions{FieldManager: w.policy.Manager, Force: &force, FieldValidation: metav1.FieldValidationStrict}
	if dryRun {
		request.FieldManager, request.DryRun = w.policy.Former, dryRunAll
	}
	return w.writeRequest(ctx, w.in, dryRun, w.options.DryRun, func(ctx context.Context) (*unstructured.Unstructured, error) {
		for { // each round takes something out of the manifest
			object, err := w.applyOnce(ctx, w.in, w.manifest(dryRun), request, w.options.OnlyChecks && w.in.Live == nil)
			if err == nil {
				return object, nil
			}
			mended, warnings := mend.AfterRefusal(w.in.Manifest, err.Error())
			if mended == nil {
				note(err)
				return nil, err
			}
			w.in.Manifest, w.warnings = mended, append(w.warnings, warnings...)
		}
	})
}

// manifest returns what to send. A dry run cannot give up the replicas, so it repeats the live count.
func (w *write) manifest(dryRun bool) *unstructured.Unstructured {
	if dryRun && w.policy.KeepReplicas && w.in.Live != nil {
		return withReplicas(w.in.Manifest, status.Field(w.in.Live.Object, "spec", "replicas"))
	}
	return w.in.Manifest
}
