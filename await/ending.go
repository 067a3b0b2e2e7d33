package await

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/shell"
)

// ending is a verdict, and what the engine makes of it.
type ending struct {
	verdict awaiters.Verdict
	// reason is why the wait is over without success, if it is.
	reason error
	// trouble is what failed the wait, and cause the error that ended it, if any.
	trouble *awaiters.Trouble
	cause   error
	// headline replaces the verdict's message as the main cause.
	headline string
}

func (e ending) over() bool {
	state := e.verdict.State
	return e.reason != nil || state == awaiters.Ready || state == awaiters.Suspended || state == awaiters.Gone
}

// answerTime is how long a read may take before the server counts as gone. That of
// a large namespace takes many seconds on a healthy one.
func answerTime(view watch.View) time.Duration { return firstContact + 2*view.ReadTook }

func cancelled(ctx context.Context) bool {
	return ctx.Err() != nil && !errors.Is(ctx.Err(), context.DeadlineExceeded) && !errors.Is(context.Cause(ctx), context.DeadlineExceeded)
}

// expired is the ending when the time is up or the caller has left. If we could not
// see, it says that, and not that the change failed.
func (w *wait) expired(ctx context.Context, v awaiters.Verdict) ending {
	if cancelled(ctx) {
		return ending{verdict: v, reason: context.Canceled}
	}
	end := ending{verdict: v, reason: ErrTimeout}
	if w.object == nil {
		return end
	}
	view, now := w.object.View(), w.client.clock.Now()
	switch {
	case view.Err != nil && now.Sub(view.Heard) >= firstContact || w.gate.err != nil:
		end.reason, end.cause = ErrUnobservable, cmp.Or(view.Err, w.gate.err)
	case view.Heard.Before(w.probed) && now.Sub(w.probed) >= answerTime(view):
		end.reason, end.cause = ErrUnobservable, errors.New("the API server does not answer")
	case view.Heard.Before(w.lastLook) && now.Sub(view.Heard) >= firstContact: // too short a silence to be sure
		end.verdict.Message += "; this may be out of date, since the API server did not answer our last read"
	default:
		end.verdict.Message += w.related.unreadable(now)
	}
	return end
}

// unreadable notes the related objects whose reads keep failing, if there are any.
func (r *relatedState) unreadable(now time.Time) string {
	var notes []string
	for _, related := range r.watches {
		if view := related.View(); related.decides() && view.Err != nil && !hides(view) && now.Sub(view.Heard) >= firstContact {
			notes = append(notes, fmt.Sprintf("; this may be out of date, since %s cannot be read: %v", related.resource.Resource, view.Err))
		}
	}
	if len(notes) == 0 {
		return ""
	}
	return slices.Min(notes)
}

// interrupted is the ending after a request that will not be tried again.
func (w *wait) interrupted(ctx context.Context, err error) ending {
	v := awaiters.Verdict{State: awaiters.Unobserved}
	if cancelled(ctx) {
		return ending{verdict: v, reason: context.Canceled}
	}
	if apierrors.IsForbidden(err) && w.resource.Resource != "" {
		resource := w.resource.GroupResource().String()
		v.Try = shell.Kubectl(w.ref.Namespace, "auth can-i", []string{"get", resource})
		if w.ref.Namespace != "" {
			resource += " in namespace " + w.ref.Namespace
		}
		err = fmt.Errorf("no right to get %s: %w", resource, err)
	}
	return ending{verdict: v, reason: ErrUnobservable, cause: err}
}
