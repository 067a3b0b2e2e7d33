package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/clock"
)

// Within limits the time of a call to the API server. One that runs out of time gives a transient error,
// unlike the end of ctx. A refusal's error has the server's Retry-After, even if only the header had it.
func Within(ctx context.Context, c clock.Clock, limit time.Duration, call func(context.Context) error) error {
	seen := &exchange{}
	limited, cancel := clock.WithTimeout(context.WithValue(ctx, exchangeKey{}, seen), c, limit)
	defer cancel()
	err := call(limited)
	var refusal *apierrors.StatusError
	var login loginError
	switch retryAfter := seen.retryAfter.Load(); {
	case err == nil, errors.Is(context.Cause(ctx), context.Canceled):
		return err
	case retryAfter > 0 && errors.As(err, &refusal):
		status := *refusal.ErrStatus.DeepCopy() // other callers may share the error
		status.Details = cmp.Or(status.Details, &metav1.StatusDetails{})
		status.Details.RetryAfterSeconds = retryAfter
		return &apierrors.StatusError{ErrStatus: status}
	case retryAfter > 0 && limited.Err() != nil: // client-go has spent the time on that, between tries of its own
		status := int(seen.status.Load())
		return apierrors.NewGenericServerResponse(status, http.MethodGet, schema.GroupResource{}, "", http.StatusText(status), int(retryAfter), false)
	case errors.As(err, &login):
		return timeoutError{login}
	case limited.Err() != nil && ctx.Err() == nil:
		return fmt.Errorf("no answer in %s: %w", limit, os.ErrDeadlineExceeded)
	}
	return err
}

// timeoutError is transient, and keeps its text.
type timeoutError struct{ error }

func (timeoutError) Unwrap() error { return os.ErrDeadlineExceeded }
