package await

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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
		track: tracker.Options{AnyVersion: true},
		settings: func(annotated *unstructured.Unstructured, crdAnnotations map[string]string) (_ settings.Values, warnings []string, _ error) {
			values, err := r.settings(annotated, crdAnnotations)
			if err != nil { // the request has been sent, so a typo must not end its wait
				warnings = []string{"ignoring its annotations: " + err.Error()}
				values, err = r.settings(&unstructured.Unstructured{}, nil)
			}
			values.NoFailFast = true // trouble only explains why a deletion is slow
			return values, warnings, err
		},
		skips:   func(values settings.Values) bool { return values.SkipDelete },
		skipped: skipped(awaiters.Gone, "not awaited"),
		judge: func(_ settings.Values, s awaiters.Snapshot) outcome {
			return outcomeOf(r.awaiter.Delete(s), judge.None)
		},
		gone:               func(string) outcome { return outcome{verdict: awaiters.Verdict{State: awaiters.Gone, Message: "gone"}} },
		relatedOnlyExplain: true,
	}
}
