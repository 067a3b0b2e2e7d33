package await

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/await/internal/judge"
	"github.com/kubeawait/kubeawait/await/internal/tracker"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// Creation blocks until a new object is ready, until it is clear that it never will be, or until the deadline.
// created is the API server's response to the write. If that is ready already, as a ConfigMap is, Creation makes
// no request. If the write took over an existing object, pass [Previous]: it is then treated as an update.
//
// The deadline is that of the timeout setting, or that of ctx if it is sooner. Collecting events and logs for a failure
// may take 3 s more. Cancellation returns at once. If the process was suspended past the deadline, Creation
// reads the cluster once more before it reports a timeout.
func (c *Client) Creation(ctx context.Context, created runtime.Object, options ...Option) (Result, error) {
	return c.await(ctx, created, options, creation)
}

func creation(r request) operation {
	return operation{
		track:   tracker.Options{UnknownKindGrace: kube.UnknownKindGrace, NeedsLastState: r.awaiter.Finite},
		skips:   func(values settings.Values) bool { return values.SkipCreate },
		skipped: skipped(awaiters.Ready, "not awaited"),
		judge: func(values settings.Values, s awaiters.Snapshot) outcome {
			if r.previous != nil { // the write took over an object, which has an old status
				return judgeUpdate(r, values, s)
			}
			return outcomeOf(judge.Readiness(r.rule(r.awaiter.Creation, values), s))
		},
		gone: func(message string) outcome {
			return outcome{reason: ErrGone, verdict: awaiters.Verdict{State: awaiters.Gone, Message: message}}
		},
		judgesResponse:   true,
		mayUnblockOthers: r.awaiter.Workload || resources.MayServeOthers(r.given.GroupVersionKind().Group),
	}
}
