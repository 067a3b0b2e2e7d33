package apply

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/release/keep"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/internal/status"
)

// reasonToKeep says why the live object must not be deleted as a hook or for a replacement, if it must not.
func (s sender) reasonToKeep(ctx context.Context, in core.Input) (keep.Reason, error) {
	if in.Hook.IsHook() && s.ordinary[core.KeyOf(in.Ref)] {
		return keep.Reason{Kind: keep.OnPurpose, Why: "the input also has it as an ordinary object"}, nil
	}
	takes := s.options.TakeOwnership || s.inheritsHook(in) || s.ownsHook != nil && s.ownsHook(in.Live)
	reason, err := s.guard.Reason(ctx, in, takes)
	if !reason.Stays() && !takes && s.isStranger(in) {
		reason = keep.Reason{Kind: keep.NotOurs, Why: "someone else created it"}
	}
	if reason.Kind == keep.NotOurs && s.ownsHook == nil {
		reason.Why += "; --take-ownership overrides that"
	}
	return reason, err
}

// inheritsHook reports whether a hook's live object is left from a release that this one replaces.
func (s sender) inheritsHook(in core.Input) bool {
	return in.Hook.IsHook() && hooks.Of(in.Live).IsHook() && annotations.Get(in.Live, annotations.Borrowed) == "" &&
		slices.Contains(s.options.Host.FormerReleases, annotations.Get(in.Live, annotations.Release))
}

// isStranger reports whether the live object is someone else's, though nothing marks it so yet. A Job or a Pod holds no one's data.
func (s sender) isStranger(in core.Input) bool {
	switch {
	case in.RunsToAnEnd(), hooks.Of(in.Live).IsHook():
		return false
	case in.Hook.IsHook():
		return annotations.Get(in.Live, annotations.Release) == ""
	}
	return s.run != nil && !s.run.AppliedByUs(in)
}

// delete deletes the live object, which has been found free to go, and waits until it is gone. One that has
// changed meanwhile is judged again, and another object of its name is left alone. show may be nil.
func (s sender) delete(ctx context.Context, in core.Input, show func(await.Progress)) (keep.Reason, error) {
	const tries = 100
	s.letJobStart(ctx, in)
	for range tries {
		if s.run != nil {
			if err := s.run.BeginDeletion(ctx, in); err != nil {
				return keep.Reason{}, err
			}
		}
		requested, err := s.client.writer.Delete(ctx, in, true)
		if requested {
			_, err = s.client.block(ctx, s.options, show, func(ctx context.Context, options ...await.Option) (await.Result, error) {
				return s.client.waiter.Delete(ctx, deletedObject(in), append(options, await.Set("skip", "false"))...)
			})
		}
		if requested || err != nil {
			return keep.Reason{}, err
		}
		uid := in.Live.GetUID()
		in, err = s.client.reader.Read(ctx, in, false)
		switch {
		case err != nil || in.Live == nil:
			return keep.Reason{}, err
		case in.Live.GetUID() != uid:
			return keep.Reason{Kind: keep.NotOurs, Why: "another run has just created it"}, nil
		}
		if kept, err := s.reasonToKeep(ctx, in); kept.Stays() || err != nil {
			return kept, err
		}
	}
	return keep.Reason{}, &Error{Ref: in.Ref, Reason: ErrRefused, Message: "it changed before each try to delete it; try again"}
}

// letJobStart gives the Job controller a moment to start a Job that is about to be deleted. That of Kubernetes 1.34 may otherwise
// go on expecting the old Job's pod, and never start the next Job of the same name.
func (s sender) letJobStart(ctx context.Context, in core.Input) {
	const limit, interval = 5 * time.Second, 100 * time.Millisecond
	isNew := func(job *unstructured.Unstructured) bool {
		return job != nil && status.Field(job.Object, "status", "startTime") == nil && !status.Stopped(job)
	}
	if in.Kind().String() != "Job.batch" || !isNew(in.Live) {
		return
	}
	ctx, cancel := clock.WithTimeout(ctx, s.client.waiter.Clock(), limit)
	defer cancel()
	for isNew(in.Live) && clock.Sleep(ctx, s.client.waiter.Clock(), interval) == nil {
		in, _ = s.client.reader.Read(ctx, in, false) // an error comes again with the deletion
	}
}
