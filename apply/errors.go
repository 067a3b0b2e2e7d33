package apply

import (
	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
)

// Each of these also matches, in [errors.Is], the broader error that it names.
var (
	// ErrRefused means that the server turned the request down: a misspelt or
	// immutable field, an admission rule, a missing namespace. It is an [await.ErrFailed].
	ErrRefused = core.ErrRefused
	// ErrConflict means that other managers own fields that the write would change.
	// The [Error] lists them. It is an [ErrRefused].
	ErrConflict = core.ErrConflict
	// ErrExists means that [WriteOptions.Create] found an object that someone else created. It is an [ErrRefused].
	ErrExists = core.ErrExists
	// ErrSchema means that [Client.Apply] found a manifest that does not fit its kind, as with a misspelt
	// field. A change that only the live object rules out is no such error. It is an [ErrRefused].
	ErrSchema = core.ErrSchema
	// ErrDenied means that a quota, a policy or a webhook forbids the write, or that it
	// lacks another object, such as a service account. It is an [ErrRefused].
	ErrDenied = core.ErrDenied
	// ErrNoNamespace means that the object's namespace does not exist. It is an [ErrRefused].
	ErrNoNamespace = core.ErrNoNamespace
	// ErrUnknownKind means that the cluster does not serve the kind. It is an [await.ErrInvalid].
	ErrUnknownKind = core.ErrUnknownKind
	// ErrOutdated means that the cluster does not hold what was asked for. It is an [await.ErrNotReady].
	ErrOutdated = core.ErrOutdated
)

// Error says why a request did not succeed. Its text is one line, safe to print and to store.
// It has the object's Ref, a Reason for [errors.Is], a Message and, with [ErrConflict], the
// Conflicts. Uncertain says that a write was sent and not answered, so it may have been stored.
type Error = core.Error

// Conflict is a Field that another Manager owns.
type Conflict = core.Conflict

func invalid(format string, args ...any) error { return core.Invalid(await.Ref{}, format, args...) }
