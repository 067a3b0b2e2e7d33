package helm

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// phase is Helm's status of a revision.
type phase string

const (
	deployed        phase = "deployed"
	failed          phase = "failed"
	pendingInstall  phase = "pending-install"
	pendingUpgrade  phase = "pending-upgrade"
	pendingRollback phase = "pending-rollback"
	superseded      phase = "superseded"
	uninstalling    phase = "uninstalling"
	uninstalled     phase = "uninstalled"
	// removed is not Helm's. It is for a revision that is no longer stored.
	removed phase = "removed"
)

// echoedObject is a whole object or patch that the API server has quoted in a refusal. It may hold
// the values of an earlier revision, which the redactor does not know.
var echoedObject = regexp.MustCompile(`(?s)\{.{20,}\}`)

// Revision is one revision of a release, as it was at one time.
type Revision struct {
	// Ref is the Secret or the ConfigMap that stores it.
	Ref await.Ref
	content

	release         await.Ref
	storage         kube.Resource
	uid             types.UID
	resourceVersion string
	// newest is the highest number in the release's history.
	number, newest int
	followsFailure bool
}

// Deployed reports whether Helm has written all the objects, and has done nothing to the release since.
func (r Revision) Deployed() bool { return r.status == deployed && !r.replaced() }

// Failed reports whether Helm has given up, and left the objects as they were then.
func (r Revision) Failed() bool { return r.status == failed && !r.replaced() }

// Pending reports whether Helm is still at work on the revision, or was killed while it was.
func (r Revision) Pending() bool {
	return (r.status == pendingInstall || r.status == pendingUpgrade || r.status == pendingRollback) && !r.replaced()
}

func (r Revision) replaced() bool { return r.newest > r.number }

// Err returns nil if the revision is deployed, and otherwise says why not. The context
// must carry a redactor that hides [content.Secrets].
func (r Revision) Err(ctx context.Context) error {
	message, reason := r.verdict(ctx)
	if reason == nil {
		return nil
	}
	return &await.Error{Ref: r.release, Reason: reason, Message: message}
}

// Result describes the revision as if it were an object. The context is as for [Revision.Err].
func (r Revision) Result(ctx context.Context) await.Result {
	message, reason := r.verdict(ctx)
	result := await.Result{Progress: await.Progress{Ref: r.Ref, State: awaiters.Failed, Message: message}}
	switch {
	case reason == nil:
		result.State, result.Confirmed = awaiters.Ready, true
	case r.Pending():
		result.State = awaiters.Progressing
	case errors.Is(reason, await.ErrGone) && r.status == uninstalling:
		result.State = awaiters.Terminating
	case errors.Is(reason, await.ErrGone):
		result.State = awaiters.Gone
	}
	if r.rollback && r.followsFailure {
		result.Warnings = append(result.Warnings, fmt.Sprintf("revision %d is a rollback, since revision %d failed", r.number, r.number-1))
	}
	if r.unnamed > 0 {
		result.Warnings = append(result.Warnings, fmt.Sprintf("leaving out %d of its objects, which have only a generateName", r.unnamed))
	}
	return result
}

func (r Revision) verdict(ctx context.Context) (message string, reason error) {
	name := fmt.Sprintf("revision %d", r.number)
	switch {
	case r.status == failed && r.replaced():
		return fmt.Sprintf("%s failed, and revision %d has replaced it: %s", name, r.newest, r.why(ctx)), await.ErrFailed
	case r.status == failed:
		return name + ": " + r.why(ctx), await.ErrFailed
	case r.replaced():
		return fmt.Sprintf("revision %d has replaced %s", r.newest, name), await.ErrSuperseded
	case r.status == deployed:
		return name + " is deployed", nil
	case r.Pending():
		return fmt.Sprintf("%s is %s", name, r.status), await.ErrNotReady
	case r.status == uninstalling:
		return name + " is being uninstalled", await.ErrGone
	case r.status == uninstalled:
		return name + " was uninstalled", await.ErrGone
	case r.status == removed:
		return name + " is no longer stored, as after an uninstall", await.ErrGone
	case r.status == superseded:
		return name + " is marked superseded, but no later revision is stored", await.ErrFailed
	}
	return "the status of " + name + " is unknown", await.ErrFailed
}

// why returns Helm's description of the revision, as it may be shown.
func (r Revision) why(ctx context.Context) string {
	if r.description == "" {
		return "Helm gives no reason"
	}
	return secret.Line(ctx, r.shortValues.Hide(echoedObject.ReplaceAllString(r.description, "{…}")))
}

// unfinished is the error of a wait that ended while the revision was pending.
func (r Revision) unfinished(reason error) error {
	return &await.Error{
		Ref: r.release, Reason: reason, Message: fmt.Sprintf("revision %d is still %s", r.number, r.status),
		Try: "if no helm is running any more, the revision stays pending until you roll the release back or uninstall it",
	}
}
