package await

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/await/internal/judge"
	"github.com/kubeawait/kubeawait/await/internal/tracker"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/settings"
)

// Delete blocks until an object is gone, after the caller's delete request. It is
// gone once its UID is: a new object of the same name does not count. If object has
// no UID, that of a first read is awaited. Delete never removes a finalizer.
func (c *Client) Delete(ctx context.Context, object runtime.Object, options ...Option) (Result, error) {
	return c.await(ctx, object, options, deletion)
}

func deletion(r request) operation {
	return operation{
		track:   tracker.Options{AnyVersion: true},
		skips:   func(values settings.Values) bool { return values.SkipDelete },
		skipped: skipped(awaiters.Gone, "not awaited"),
		judge: func(_ settings.Values, s awaiters.Snapshot) outcome {
			return outcomeOf(r.awaiter.Delete(s), judge.None)
		},
		gone:         func(string) outcome { return outcome{verdict: awaiters.Verdict{State: awaiters.Gone, Message: "gone"}} },
		onlyExplains: true,
	}
}
