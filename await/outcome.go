package await

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeawait/kubeawait/await/internal/judge"
	"github.com/kubeawait/kubeawait/await/internal/tracker"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/conventions"
	"github.com/kubeawait/kubeawait/internal/shell"
)

// outcome is a verdict, and what it means for the call.
type outcome struct {
	verdict awaiters.Verdict
	// reason is why the call is over without success, if it is.
	reason error
	// trouble is what failed it, and cause the error that ended it, if any.
	trouble *awaiters.Trouble
	cause   error
	// causes are set if they have been looked up already, with their logs.
	causes []awaiters.Cause
	// headline replaces the verdict's message as the main cause.
	headline string
	// absent says that the object was found not to exist, and not just called Gone by a hook.
	absent bool
	// reached is when the loop came to it. Finding its causes may take longer.
	reached time.Time
	// held says that the rule has found the object ready, so that only a hold can delay the success.
	held bool
	// timeout is the setting that was in force, if the time ran out.
	timeout time.Duration
}

func outcomeOf(v awaiters.Verdict, obstacle judge.Obstacle) outcome {
	switch {
	case obstacle == judge.Deleting:
		return outcome{verdict: v, reason: ErrGone, headline: "it is being deleted, so this change will not be carried out"}
	case obstacle == judge.Superseded:
		return outcome{verdict: v, reason: ErrSuperseded}
	case v.State == awaiters.Failed:
		return outcome{verdict: v, reason: ErrFailed}
	}
	return outcome{verdict: v}
}

func (o outcome) over() bool {
	state := o.verdict.State
	return o.reason != nil || state == awaiters.Ready || state == awaiters.Suspended || state == awaiters.Gone
}

// restsOnSilence reports whether the verdict is a pass, now or soon, for want of any signal.
func (o outcome) restsOnSilence() bool {
	return o.verdict.Rule == conventions.NoSignal && o.verdict.State == awaiters.Ready
}

// failed turns the outcome into a failure. trouble may be nil.
func (o outcome) failed(trouble *awaiters.Trouble) outcome {
	o.verdict.State, o.reason, o.trouble = awaiters.Failed, ErrFailed, trouble
	return o
}

// unobservable is the outcome after a request that will not be retried.
func unobservable(ctx context.Context, at tracker.Location, err error) outcome {
	v := awaiters.Verdict{State: awaiters.Unobserved}
	if cancelled(ctx) {
		return outcome{verdict: v, reason: context.Canceled}
	}
	if apierrors.IsForbidden(err) && at.Resource.Resource != "" {
		resource := at.GroupResource().String()
		v.Try = shell.Kubectl(at.Namespace, "auth can-i", []string{"get", resource})
		if at.Namespace != "" {
			resource += " in namespace " + at.Namespace
		}
		err = fmt.Errorf("no right to get %s: %w", resource, err)
	}
	return outcome{verdict: v, reason: ErrUnobservable, cause: err}
}
