package writer

import (
	"context"
	"errors"
	"regexp"

	"github.com/kubeawait/kubeawait/apply/internal/core"
)

// Obstacle sorts the errors of a write by what could cure them.
type Obstacle int

// The obstacles. Zero is an error that no other write can cure.
const (
	// NoAnswer is a webhook or an aggregated API that is down, or that refuses dry runs.
	NoAnswer Obstacle = iota + 1
	// Admission is a refusal by RBAC, a quota, a policy or a webhook, or for lack of another object.
	Admission
	// Taken is a node port or an address that another object has.
	Taken
	// Schema is an object that does not fit its kind.
	Schema
)

// The API server tells these apart only by its message.
var (
	unanswered = regexp.MustCompile(`failed calling webhook|conversion webhook for|currently unable to handle the request`)
	denied     = regexp.MustCompile(`is forbidden: |admission webhook ".*" denied|ValidatingAdmissionPolicy|" not found`)
	allocated  = regexp.MustCompile(`already allocated`)
	// unknownField is how a creation is refused for what an apply reports as a failure to type the object, and how both are for a value that cannot be decoded.
	unknownField = regexp.MustCompile(`strict decoding error|cannot be handled as a|unable to convert unstructured object`)
)

// ObstacleOf sorts an error of [Writer.Apply] or [Writer.CheckCreation], which may be nil.
func ObstacleOf(err error) Obstacle {
	switch {
	case err == nil, errors.Is(err, core.ErrConflict):
		return 0
	case unanswered.MatchString(err.Error()), RefusesDryRuns(err):
		return NoAnswer
	case allocated.MatchString(err.Error()):
		return Taken
	case core.Forbidden.Has(err), errors.Is(err, core.ErrRefused) && denied.MatchString(err.Error()):
		return Admission
	case ViolatesSchema(err), errors.Is(err, core.ErrRefused) && unknownField.MatchString(err.Error()):
		return Schema
	}
	return 0
}

// Impatient returns a context whose requests are not retried for a webhook or an aggregated API: the run may be about to repair it.
func Impatient(ctx context.Context) context.Context {
	return core.WithRetryHook(ctx, func(message string) bool { return !unanswered.MatchString(message) })
}

// RefusesDryRuns reports whether an error, which may be nil, is a webhook's refusal of a request because it is a dry run.
func RefusesDryRuns(err error) bool { return err != nil && noDryRuns.MatchString(err.Error()) }
