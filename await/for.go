package await

import (
	"cmp"
	"context"

	"github.com/kubeawait/kubeawait/await/internal/judge"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/settings"
	"github.com/kubeawait/kubeawait/internal/shared"
)

// For blocks until an object that someone else creates exists and is ready. Its CRD need not be installed yet.
// For follows any later change to the object, and also a deletion if the object is created again within 15 s.
//
// The object's annotations apply, except for skip. With the [Skip] option, For returns as soon as the object exists.
func (c *Client) For(ctx context.Context, ref Ref, options ...Option) (Result, error) {
	result, err := c.await(ctx, ref.Object(), options, func(r request) operation { return byName(r, shared.WriteOf(ctx)) })
	if result.Object != nil && result.Object.GetUID() == "" {
		result.Object = nil // it is only the reference
	}
	return result, err
}

// byName follows every change, unless the wait is about a write. The first version then stands for that. The tracker
// takes it from a live read and never from a cache, so it is no older than the write.
func byName(r request, write *shared.Write) operation {
	superseded := r.awaiter.Superseded
	r.awaiter.Superseded = nil
	if write != nil && superseded != nil {
		r.awaiter.Superseded = func(s awaiters.Snapshot) bool {
			write.FirstSeen = cmp.Or(write.FirstSeen, s.Written)
			return judge.ReplacedSince(write.FirstSeen, s, superseded)
		}
	}
	op := creation(r)
	op.track.ByName, op.track.UnknownKindGrace = true, forever
	op.skipped, op.judgesResponse = skipped(awaiters.Ready, "exists"), false
	// The writer's wish not to wait is often the reason for this separate wait.
	op.ignoredAnnotations = []string{"kubeawait.io/skip", "pulumi.com/skipAwait"}
	op.judge = func(values settings.Values, s awaiters.Snapshot) outcome {
		s.OnlyWaits = true
		v, obstacle := judge.Readiness(r.rule(r.awaiter.Creation, values), s)
		if obstacle == judge.Deleting { // it may be made again
			obstacle = judge.None
		}
		return outcomeOf(v, obstacle)
	}
	return op
}
