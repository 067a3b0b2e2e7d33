package apply

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/batch"
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/keep"
	"github.com/kubeawait/kubeawait/apply/internal/writer"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/settings"
)

const howToReplace = "to delete it and create it anew, annotate it with " + settings.ReplaceKey + ": if-needed"

// applyOrReplace writes an object that has been read, or deletes it and creates it anew. With no task, it is a dry run.
func (s sender) applyOrReplace(ctx context.Context, in core.Input, task *batch.Task) (sent, error) {
	dryRun := task == nil
	// A hook's Job that is left from an earlier run would never start again, whatever its policy. A hook that is being deleted would not last.
	terminating := in.Live != nil && in.Live.GetDeletionTimestamp() != nil
	always := in.Settings.Replace == settings.ReplaceAlways || in.Hook.DeleteBefore || in.Hook.IsHook() && (in.RunsToAnEnd() || terminating)
	var kept keep.Reason
	if in.Live != nil && (always || in.Hook.IsHook()) {
		var err error
		kept, err = s.reasonToKeep(ctx, in)
		switch {
		case err != nil:
			return sent{in: in}, err
		case always && !kept.Stays():
			return s.replace(ctx, in, task, s.client.writer.CheckCreation(ctx, in))
		case always && !in.Hook.IsHook(), kept.Kind == keep.NotOurs && in.RunsToAnEnd():
			return sent{in: in}, cannotReplace(ctx, in, kept)
		case kept.Kind == keep.NotOurs && !isOwnedByRelease(in.Live): // or the next run would take it for a hook of its own
			in = in.WithAnnotation(annotations.Borrowed, "true")
		case kept.Kind == keep.NotOurs && s.run != nil: // the write would take it from its release; with no release, it stays in that
			return sent{in: in}, &Error{Ref: in.Ref, Reason: ErrRefused, Message: secret.Line(ctx, "this hook would overwrite it, but "+kept.Why)}
		}
	}

	result, err := s.apply(ctx, in, dryRun)
	if kept.Stays() && in.RunsToAnEnd() {
		result.Warnings = append(result.Warnings, secret.Line(ctx, "this hook does not run again, since it may not be deleted: "+kept.Why))
	}
	if in.Live == nil || !core.FailedValidation.Has(err) || writer.ObstacleOf(err) == writer.Taken {
		return result, blameManifest(in, err)
	}
	// If the server would take the same manifest as a new object, then it is the change that it refuses.
	asNew := s.client.writer.CheckCreation(ctx, in)
	switch {
	case writer.ObstacleOf(asNew) == writer.Schema:
		return result, blameManifest(in, err)
	case in.Settings.Replace == 0 && !in.Hook.IsHook():
		return result, withAdvice(ctx, err, howToReplace)
	}
	kept, guardErr := s.reasonToKeep(ctx, in)
	switch {
	case guardErr != nil:
		return result, guardErr
	case kept.Stays():
		return result, withAdvice(ctx, err, "it is not replaced, since "+kept.Why)
	}
	return s.replace(ctx, in, task, asNew)
}

// isOwnedByRelease reports whether an object is in a release, and not just borrowed by that.
func isOwnedByRelease(live *unstructured.Unstructured) bool {
	return annotations.Get(live, annotations.Release) != "" && annotations.Get(live, annotations.Borrowed) == ""
}

// blameManifest takes a refusal that the live object has no part in, and gives it the reason [ErrSchema] if that fits.
func blameManifest(in core.Input, err error) error {
	var e *Error
	if in.Unreadable || writer.ObstacleOf(err) != writer.Schema || !errors.As(err, &e) {
		return err
	}
	blamed := *e
	blamed.Reason = ErrSchema
	return &blamed
}

func cannotReplace(ctx context.Context, in core.Input, kept keep.Reason) error {
	return &Error{Ref: in.Ref, Reason: ErrRefused, Message: secret.Line(ctx, "it is to be deleted and created anew, but "+kept.Why)}
}

// replace deletes the live object and creates the new one, unless the dry run of that creation has failed with asNew.
func (s sender) replace(ctx context.Context, in core.Input, task *batch.Task, asNew error) (sent, error) {
	// What cannot be checked is deleted only if it is made to run again.
	mayRisk := task != nil && writer.RefusesDryRuns(asNew) && (in.Hook.IsHook() || in.RunsToAnEnd())
	if asNew != nil && !mayRisk {
		return sent{in: in}, blameManifest(in, asNew)
	}
	if task == nil {
		return sent{in: in, replaced: true, Applied: writer.Applied{Object: in.Manifest}}, nil
	}
	core.RetryHookOf(ctx)("deleting it, to create it anew") // that frees its slot for the wait
	kept, err := s.delete(ctx, in, task.Show)
	if kept.Stays() {
		err = cannotReplace(ctx, in, kept)
	}
	if err != nil {
		return sent{in: in}, err
	}
	in.Live, in.Replaces = nil, true
	result, err := s.apply(ctx, in, false)
	result.replaced = true
	return result, withAdvice(ctx, err, "the old object has been deleted")
}
