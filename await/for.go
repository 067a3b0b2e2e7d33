package await

import (
	"context"

	"github.com/kubeawait/kubeawait/await/internal/judge"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// For blocks until an object that someone else creates exists and is ready. Its CRD need not be installed yet.
// For follows any later change to the object, and also a deletion if the object is created again within 15 s.
//
// The object's annotations apply, except for skip. With the [Skip] option, For returns as soon as the object exists.
func (c *Client) For(ctx context.Context, ref Ref, options ...Option) (Result, error) {
	result, err := c.await(ctx, ref.Object(), options, byName)
	if result.Object != nil && result.Object.GetUID() == "" {
		result.Object = nil // it is only the reference
	}
	return result, err
}

func byName(r request) operation {
	r.awaiter.Superseded = nil
	op := creation(r)
	op.track.ByName, op.track.UnknownKindGrace = true, forever
	op.skipped, op.judgesResponse = skipped(awaiters.Ready, "exists"), false
	// The writer's wish not to wait is often the reason for this separate wait.
	op.ignoredAnnotations = []string{"kubeawait.io/skip", "pulumi.com/skipAwait"}
	op.judge = func(values settings.Values, s awaiters.Snapshot) outcome {
		s.OnlyWaits = true
		v, _ := judge.Readiness(r.rule(r.awaiter.Creation, values), s)
		return outcomeOf(v, judge.None) // an object that is being deleted may be made again
	}
	return op
}
