package await

import (
	"encoding/json"
	"maps"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// Option adjusts one call. A setting is taken from the first of these that has it: the call's options, the object's
// kubeawait.io/ annotation, its pulumi.com/ annotation, its CRD's annotation, [Defaults], and [WithDefaults].
//
// A bad value in an option makes the call return [ErrInvalid]. A bad annotation is ignored with a warning, so
// call [Validate] before the write.
type Option func(*call)

// call holds the options of one call.
type call struct {
	settings, defaults map[string]string
	previous, sent     runtime.Object
	scheme             *runtime.Scheme
	onProgress         func(Progress)
	redactor           secret.Redactor
	// registry and awaiter are nil if they were not given.
	registry *awaiters.Registry
	awaiter  *awaiters.Awaiter
	rules    []awaiters.Rules
	related  map[schema.GroupVersionResource][]runtime.Object

	ignoreAnnotations, keepManagedFields bool
}

func newCall(options ...[]Option) *call {
	c := &call{settings: map[string]string{}, defaults: map[string]string{}}
	for _, list := range options {
		for _, option := range list {
			option(c)
		}
	}
	return c
}

// Previous gives [Client.Update] the object as it was before the write, or nil if that is unknown. The wait can then
// tell what the write changed. So it fails if someone rolls the change back, but not if a controller adds a sidecar.
func Previous(object runtime.Object) Option { return func(c *call) { c.previous = object } }

// Sent gives [Client.Creation] and [Client.Update] the manifest that was written, or nil if that is unknown. An object
// that the manifest suspends then passes, while one that an admission webhook suspended, such as a queued Job, is awaited.
func Sent(manifest runtime.Object) Option { return func(c *call) { c.sent = manifest } }

// Scheme tells the kind of a typed object whose apiVersion and kind are empty, as
// generated clients return them. Without it only Kubernetes' own types are known, and any
// other is [ErrInvalid]. Pass it to [WithDefaults] to give it to every call.
func Scheme(scheme *runtime.Scheme) Option { return func(c *call) { c.scheme = scheme } }

// OnProgress has report called each time the progress changes, in order, and never by two goroutines at once for one wait.
// The last call tells how the wait ended. report must not block.
func OnProgress(report func(Progress)) Option { return func(c *call) { c.onProgress = report } }

// IgnoreAnnotations takes settings from options only, and none from the annotations of the object or its CRD.
func IgnoreAnnotations() Option { return func(c *call) { c.ignoreAnnotations = true } }

// KeepManagedFields leaves metadata.managedFields in [Result.Object]. They are often most of an object,
// so watches then take more memory.
func KeepManagedFields() Option { return func(c *call) { c.keepManagedFields = true } }

// Defaults marks the settings among the options as defaults, which an object's annotations override.
// Options that are not settings act as if they were given directly.
func Defaults(options ...Option) Option {
	return func(c *call) {
		settings := c.settings
		c.settings = map[string]string{}
		for _, option := range options {
			option(c)
		}
		maps.Copy(c.defaults, c.settings)
		c.settings = settings
	}
}

// Set gives a setting as its annotation would, without the kubeawait.io/
// prefix: Set("rollout", "80%"). [Settings] lists them. An empty value means unset.
func Set(name, value string) Option {
	return func(c *call) {
		if value != "" {
			c.settings[name] = value
		}
	}
}

// Timeout bounds the wait. The default is ten minutes; zero means unset.
func Timeout(d time.Duration) Option {
	if d == 0 {
		return Set("timeout", "")
	}
	return Set("timeout", d.String())
}

// Skip turns the wait off for the named operations ("create", "update", "delete"), or for all if none is named.
// The call then succeeds at once, unconfirmed.
func Skip(operations ...string) Option {
	if len(operations) == 0 {
		return Set("skip", "true")
	}
	return Set("skip", strings.Join(operations, ","))
}

// StallTimeout fails a wait in which nothing has progressed for d.
func StallTimeout(d time.Duration) Option { return Set("stall-timeout", d.String()) }

// WaitFor replaces the built-in rule with conditions that must all hold, each
// "condition=Type[=Status]" or "jsonpath={.path}[=value]".
func WaitFor(conditions ...string) Option {
	if len(conditions) == 0 {
		return Set("wait-for", "")
	}
	list, _ := json.Marshal(conditions) // strings always marshal
	return Set("wait-for", string(list))
}

// ReadyWhen replaces the built-in rule with a CEL expression.
func ReadyWhen(expression string) Option { return Set("ready-when", expression) }

// FailWhen fails the wait as soon as a CEL expression is true.
func FailWhen(expression string) Option { return Set("fail-when", expression) }

// Rollout accepts a workload once this share of its pods is updated and available.
func Rollout(percent int) Option { return Set("rollout", strconv.Itoa(percent)+"%") }

// StableFor sets how long pods must stay ready. Zero turns the delay off.
func StableFor(d time.Duration) Option { return Set("stable-for", d.String()) }

// OldPodsGone waits until the pods of earlier revisions no longer exist.
func OldPodsGone() Option { return Set("old-pods", "gone") }

// WaitSuspended waits for a paused or suspended object to be resumed and ready.
func WaitSuspended() Option { return Set("suspended", "wait") }

// FailAfter sets how long a pod's problem, such as a crash loop, or an operator's report of failure must last to fail the wait.
func FailAfter(d time.Duration) Option { return Set("fail-fast", d.String()) }

// NoFailFast keeps a pod's problems, and an operator's report of failure, from failing the wait before its deadline.
func NoFailFast() Option { return Set("fail-fast", "false") }

// Endpoints says whether a Service needs a ready endpoint.
func Endpoints(needed bool) Option { return Set("endpoints", strconv.FormatBool(needed)) }

// Address says whether an Ingress or a load balancer needs an address.
func Address(needed bool) Option { return Set("address", strconv.FormatBool(needed)) }

// OnlyConfirmed keeps waiting where the object would otherwise pass without [Result.Confirmed].
func OnlyConfirmed() Option { return Set("unconfirmed", "wait") }

// LogLines sets how many lines of a container's log a failure shows.
func LogLines(n int) Option { return Set("logs", strconv.Itoa(n)) }
