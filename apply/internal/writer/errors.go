package writer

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
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/retry"
)

// The API server tells these apart only by its message.
var (
	// A 403 from RBAC, and not from admission.
	deniedByRBAC = regexp.MustCompile(`cannot \w+ (resource|path) "|attempting to grant RBAC permissions`)
	// A 500 that is the object's own fault, and so is not transient.
	malformed = regexp.MustCompile(`failed to (create typed (patch|live) object|create manager|merge config|decode managed fields)|` +
		`request is too large|larger than max|admission webhook ".*" denied|` + unconvertible.String())
	// A 500 from merging fields that were written in another API version. It too is not transient.
	unconvertible = regexp.MustCompile(`failed to (prune fields|convert (new|old|live|merged|pruned) object)|` +
		`(^|\s)\.\S+: (field not declared in schema|expected \w+)|` + retiredVersion.String())
	// A 500 about a version that the CRD no longer has.
	retiredVersion = regexp.MustCompile(`request to convert CR (to|from) an invalid group/version`)
	// An admission webhook's refusal of a request because it is a dry run.
	noDryRuns = regexp.MustCompile(`(?i)admission webhook .*dry.?run`)
	// A 403 that a controller is about to fix, as in a new namespace.
	deniedForNow = regexp.MustCompile(`error looking up service account|status unknown for quota|` +
		`no PriorityClass with name|not yet ready to handle request`)
	conflictManager = regexp.MustCompile(`^conflict with "((?:[^"\\]|\\.)*)"`)
	conflictScaler  = regexp.MustCompile(`with "([^"]*)" with subresource "scale"`)
	// A NotFound that is about an object, such as the namespace, and not about the resource.
	notFound    = regexp.MustCompile(`"([^"]*)" not found`)
	noNamespace = regexp.MustCompile(`^namespaces "[^"]*" not found`)
	// A whole structure, as JSON or as Go prints it, that would crowd out why it is refused.
	echoedValue = regexp.MustCompile(`Invalid value: \S*[{\[].{80,}?[}\]]: `)
)

func never(error, time.Duration) bool { return false }

// transient gives up on an object that is stored in a version which its CRD has lost, once the server must know the present CRD.
func transient(err error, elapsed time.Duration) bool {
	return retry.Transient(err) && (elapsed < schemaLag || !retiredVersion.MatchString(err.Error()))
}

// cannotHeal reports whether a server error would come again however often the request is repeated.
func cannotHeal(message string) bool {
	return malformed.MatchString(message) && !strings.Contains(message, "conversion webhook for")
}

// untilServed retries transient errors and, for the grace period, an unknown kind.
func untilServed(err error, elapsed time.Duration) bool {
	return retry.Transient(err) || meta.IsNoMatchError(err) && elapsed < gracePeriod
}

// unlessBroken retries transient errors, but gives up on an API that keeps failing, as one does whose
// own server or conversion webhook is down.
func unlessBroken(err error, elapsed time.Duration) bool {
	broken := apierrors.IsServiceUnavailable(err) && !kube.MayBeRestarting(err) || apierrors.IsInternalError(err)
	return retry.Transient(err) && (!broken || elapsed < gracePeriod)
}

func transientForWrite(err error, elapsed time.Duration) bool {
	if apierrors.IsForbidden(err) {
		return elapsed < gracePeriod && deniedForNow.MatchString(err.Error())
	}
	if apierrors.IsConflict(err) {
		return elapsed < gracePeriod && conflictsOf(err) == nil // a concurrent write, and no conflict of field managers
	}
	return retry.Transient(err) && !cannotHeal(err.Error())
}

// brieflyForWrite is for a write that tidies up, and is not worth waiting for.
func brieflyForWrite(err error, elapsed time.Duration) bool {
	return elapsed < schemaLag && transientForWrite(err, elapsed)
}

// kindRemoved reports whether a request failed because the cluster has stopped serving the kind.
func (c connection) kindRemoved(ctx context.Context, resource kube.Resource, err error) bool {
	return apierrors.IsNotFound(err) && c.cluster.CheckKindRemoved(ctx, resource.GroupVersion().WithKind(resource.Kind))
}

// explain turns the error of a request into a *core.Error. The original is dropped, since the
// server may have echoed a Secret in it. abandoned says that a hook gave up the retries.
func (c connection) explain(ctx context.Context, in core.Input, err error, abandoned bool) error {
	var e *core.Error
	var fromWaiter *await.Error
	switch {
	case err == nil:
		return nil
	case errors.As(err, &fromWaiter):
		return fromWaiter
	case errors.As(err, &e):
		return e
	}
	e = &core.Error{Reason: core.ErrRefused, Message: echoedValue.ReplaceAllString(err.Error(), "")}
	if apierrors.IsInvalid(err) {
		e = core.FailedValidation.New(e.Reason, e.Message)
	}
	var status apierrors.APIStatus
	answered, ended := errors.As(err, &status), ctx.Err() != nil
	switch {
	case ended && errors.Is(core.ContextError(ctx), context.Canceled):
		e = core.ContextError(ctx)
	case abandoned:
		e.Reason = context.Canceled
	case meta.IsNoMatchError(err):
		e.Reason = core.ErrUnknownKind
		e.Message = fmt.Sprintf("the cluster serves no %s in %s; check the spelling, or install its CRD", in.Ref.Kind, in.Ref.APIVersion)
	case apierrors.IsUnauthorized(err):
		e.Reason, e.Message = await.ErrUnobservable, "the cluster did not accept the credentials: "+e.Message
	case !c.cluster.Reached():
		return &core.Error{Reason: await.ErrUnobservable, Message: in.Redact(ctx, "cannot reach the cluster: "+e.Message)}
	case ended && interrupted(ctx, err.Error()):
		e = core.ContextError(ctx)
	case !answered:
		e.Reason = await.ErrUnobservable
	case ended && retry.Transient(err):
		e.Reason = await.ErrTimeout
	case conflictsOf(err) != nil:
		e = explainConflicts(ctx, err.Error(), conflictsOf(err))
	case status.Status().Code == http.StatusForbidden && (deniedByRBAC.MatchString(e.Message) || apierrors.IsUnexpectedServerError(err)):
		e = core.Forbidden.New(await.ErrUnobservable, e.Message)
	case retry.Transient(err) && !cannotHeal(e.Message):
		e.Reason = await.ErrUnobservable
	case apierrors.IsNotFound(err) && noNamespace.MatchString(e.Message):
		e.Reason = core.ErrNoNamespace
	case denied.MatchString(e.Message):
		e.Reason = core.ErrDenied
	}
	e.Ref, e.Message = in.Ref, in.Redact(ctx, e.Message)
	return e
}

// interrupted reports whether the context ended a request that had not failed before.
func interrupted(ctx context.Context, message string) bool {
	timedOut := strings.HasSuffix(message, context.DeadlineExceeded.Error()) && !strings.Contains(message, "webhook")
	return timedOut || strings.HasSuffix(message, context.Canceled.Error()) || message == context.Cause(ctx).Error()
}

func conflictsOf(err error) (conflicts []core.Conflict) {
	var status apierrors.APIStatus
	if !errors.As(err, &status) || status.Status().Details == nil {
		return nil
	}
	for _, cause := range status.Status().Details.Causes {
		if cause.Type == metav1.CauseTypeFieldManagerConflict {
			owner := cause.Message
			match := conflictManager.FindStringSubmatch(owner)
			if match != nil {
				owner = match[1]
			}
			conflicts = append(conflicts, core.Conflict{Manager: owner, Field: cause.Field})
		}
	}
	return conflicts
}

// explainConflicts names only the given conflicts, of all that the server's message may have.
func explainConflicts(ctx context.Context, fromServer string, given []core.Conflict) *core.Error {
	var conflicts []core.Conflict
	for _, conflict := range given {
		conflicts = append(conflicts, core.Conflict{Manager: secret.Line(ctx, conflict.Manager), Field: secret.Line(ctx, conflict.Field)})
	}
	message := byManager("%q owns %s", conflicts)
	match := conflictScaler.FindStringSubmatch(fromServer)
	if match != nil && !isKubectl(match[1]) {
		message += "; an autoscaler seems to set the replicas, so leave them out of the manifest: forcing would undo its scaling"
	}
	return &core.Error{Reason: core.ErrConflict, Message: message, Conflicts: conflicts}
}

// byManager fills a format with each manager and its fields.
func byManager(format string, conflicts []core.Conflict) string {
	var parts []string
	for _, group := range core.GroupBy(conflicts, func(conflict core.Conflict) string { return conflict.Manager }) {
		var owned []string
		for _, conflict := range group {
			owned = append(owned, conflict.Field)
		}
		parts = append(parts, fmt.Sprintf(format, group[0].Manager, core.FirstFew(owned)))
	}
	return strings.Join(parts, "; ")
}

// ViolatesSchema reports whether a write was refused because the object does not fit the schema of its kind.
func ViolatesSchema(err error) bool {
	return apierrors.IsInvalid(err) || core.FailedValidation.Has(err) || strings.Contains(err.Error(), "failed to create typed patch object")
}

// inOtherVersions reports whether a write was refused because the server cannot convert the object to a version in which fields were written.
func inOtherVersions(err error) bool {
	return errors.Is(err, core.ErrRefused) && unconvertible.MatchString(err.Error()) && !ViolatesSchema(err)
}

func mayBeStored(err error) bool {
	var status apierrors.APIStatus
	if errors.As(err, &status) {
		return status.Status().Code >= http.StatusInternalServerError &&
			!cannotHeal(err.Error()) && !strings.Contains(err.Error(), "failed calling webhook")
	}
	return err != nil && !utilnet.IsConnectionRefused(err)
}
