package apply

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/retry"
)

// The API server tells these apart only in words.
var (
	// A 403 from the authorizer, and not from admission.
	unauthorized = regexp.MustCompile(`cannot \w+ (resource|path) "|attempting to grant RBAC permissions`)
	// A 500 that is the object's own fault, and so will not pass.
	malformed = regexp.MustCompile(`failed to (create typed (patch|live) object|convert new object|create manager)|request is too large|larger than max|admission webhook ".*" denied`)
	// A 403 that a controller is about to mend, as in a new namespace.
	premature = regexp.MustCompile(`error looking up service account|status unknown for quota|no PriorityClass with name|not yet ready to handle request`)
	manager   = regexp.MustCompile(`^conflict with "((?:[^"\\]|\\.)*)"`)
	scaler    = regexp.MustCompile(`with "([^"]*)" with subresource "scale"`)
	// A whole structure, as JSON or as Go prints it, that would crowd out why it is refused.
	echoed = regexp.MustCompile(`Invalid value: \S*[{\[].{80,}?[}\]]: `)
)

// passing is the retry rule for writes.
func passing(err error, elapsed time.Duration) bool {
	if apierrors.IsForbidden(err) {
		return elapsed < kindPatience && premature.MatchString(err.Error())
	}
	if apierrors.IsConflict(err) {
		return elapsed < kindPatience && conflictsOf(err) == nil // the object changed under the server's hands
	}
	return retry.Transient(err) && !malformed.MatchString(err.Error())
}

func invalid(ref await.Ref, format string, args ...any) error {
	return &Error{Ref: ref, Reason: await.ErrInvalid, Message: secret.Redactor{}.Line(fmt.Sprintf(format, args...))}
}

// ended is the error of a call whose context is over.
func ended(ctx context.Context) *Error {
	if errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		return &Error{Reason: await.ErrTimeout, Message: "the deadline passed"}
	}
	return &Error{Reason: context.Canceled, Message: "cancelled"}
}

// explain turns the error of a request about t into an *Error. The original is
// dropped, since the server may have echoed a Secret in it.
func (c *Client) explain(ctx context.Context, t *target, err error) error {
	if err == nil {
		return nil
	}
	if e := (*Error)(nil); errors.As(err, &e) {
		return e
	}
	e := &Error{Reason: ErrRefused, Message: echoed.ReplaceAllString(err.Error(), ""), invalid: apierrors.IsInvalid(err)}
	var status apierrors.APIStatus
	answered := errors.As(err, &status)
	switch {
	case ctx.Err() != nil && errors.Is(ended(ctx), context.Canceled):
		e = ended(ctx)
	case t.abandoned:
		e.Reason = context.Canceled
	case meta.IsNoMatchError(err):
		e.Reason, e.Message = ErrUnknownKind, fmt.Sprintf("the cluster serves no %s in %s; check the spelling, or install its CRD", t.ref.Kind, t.ref.APIVersion)
	case apierrors.IsUnauthorized(err):
		e.Reason, e.Message = await.ErrUnobservable, "the cluster did not accept the credentials: "+e.Message
	case !c.cluster.Reached():
		return &Error{Reason: await.ErrUnobservable, Message: t.redact(ctx, "cannot reach the cluster: "+e.Message)}
	case ctx.Err() != nil && err.Error() == context.Cause(ctx).Error(), ctx.Err() != nil && cutShort(err):
		e = ended(ctx)
	case !answered:
		e.Reason = await.ErrUnobservable
	case ctx.Err() != nil && retry.Transient(err):
		e.Reason = await.ErrTimeout
	case conflictsOf(err) != nil:
		e.Reason, e.Conflicts = ErrConflict, conflictsOf(err)
	case status.Status().Code == http.StatusForbidden && (unauthorized.MatchString(e.Message) || apierrors.IsUnexpectedServerError(err)):
		e.Reason, e.forbidden = await.ErrUnobservable, true
	case retry.Transient(err) && !malformed.MatchString(e.Message):
		e.Reason = await.ErrUnobservable
	}
	if e.Conflicts != nil {
		for i, conflict := range e.Conflicts {
			e.Conflicts[i] = Conflict{Manager: secret.Line(ctx, conflict.Manager), Field: secret.Line(ctx, conflict.Field)}
		}
		e.Message = describeConflicts(e.Conflicts)
		if match := scaler.FindStringSubmatch(err.Error()); match != nil && !isKubectl(match[1]) {
			e.Message += "; an autoscaler seems to set the replicas, so leave them out of the manifest: forcing would undo its scaling"
		}
	}
	e.Ref, e.Message = t.ref, t.redact(ctx, e.Message)
	return e
}

// cutShort reports whether the context ended a request that had not failed before.
func cutShort(err error) bool {
	message := err.Error()
	return strings.HasSuffix(message, context.DeadlineExceeded.Error()) && !strings.Contains(message, "webhook") ||
		strings.HasSuffix(message, context.Canceled.Error())
}

func conflictsOf(err error) (conflicts []Conflict) {
	var status apierrors.APIStatus
	if !errors.As(err, &status) || status.Status().Details == nil {
		return nil
	}
	for _, cause := range status.Status().Details.Causes {
		if cause.Type == metav1.CauseTypeFieldManagerConflict {
			owner := cause.Message
			if match := manager.FindStringSubmatch(owner); match != nil {
				owner = match[1]
			}
			conflicts = append(conflicts, Conflict{Manager: owner, Field: cause.Field})
		}
	}
	return conflicts
}

func describeConflicts(conflicts []Conflict) string {
	var managers []string
	owned := map[string][]string{}
	for _, conflict := range conflicts {
		if owned[conflict.Manager] == nil {
			managers = append(managers, conflict.Manager)
		}
		owned[conflict.Manager] = append(owned[conflict.Manager], conflict.Field)
	}
	for i, name := range managers {
		managers[i] = fmt.Sprintf("%q owns %s", name, some(owned[name]))
	}
	return strings.Join(managers, "; ")
}

// some lists the first few.
func some(words []string) string {
	const few = 5
	if len(words) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:few], ", "), len(words)-few)
	}
	return strings.Join(words, ", ")
}
