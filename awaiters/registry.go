package awaiters

import (
	"cmp"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Hook judges a snapshot. It is pure: no I/O, no clock, no memory.
type Hook func(Snapshot) Verdict

// Awaiter holds the rules for one kind.
type Awaiter struct {
	// Related says what else to watch: a Deployment's ReplicaSets and Pods.
	Related []Relation
	// Creation, Update and Read judge readiness. A nil Update or Read is Creation;
	// a nil Creation is Update, then Read, then the kind's default.
	Creation, Update, Read Hook
	// Delete says what holds up an object that still exists. The engine ends the
	// wait when the object is gone, or when the hook returns Gone or Failed. A nil
	// Delete names the finalizers and the remaining pods.
	Delete Hook
	// Workload marks a kind that runs pods. While it is starting, the crashes of other
	// workloads in its namespace are not final.
	Workload bool
	// Finite marks a kind whose work ends, as a Job's does. Its outcome counts
	// even if the object is deleted straight afterwards.
	Finite bool

	// The fields below adjust the gate: the checks that package await makes before it accepts a hook's verdict.
	// [Registry.Lookup] fills in those that are not set, so a host's own rule for a built-in kind has the same gate.

	// Superseded reports whether someone else has replaced the write. By default that is
	// a change of spec.template for a Workload that is not Finite, and of an image for a Pod.
	Superseded func(Snapshot) bool
	// AlwaysReportsGeneration makes an absent status.observedGeneration count as 0, and not as
	// "not reported". It is set for the kinds of apps, ReplicationController and PodDisruptionBudget.
	AlwaysReportsGeneration bool
	// SkipsGenerationCheck is true for a verdict that goes by the spec alone, and so counts although the status is
	// out of date. By default that is Suspended for a custom resource, and the built-in verdict for an autoscaler.
	SkipsGenerationCheck func(Verdict) bool
}

// Registry finds the awaiter for a kind. It is safe for concurrent use. The zero
// value has only the defaults of [Registry.Lookup].
type Registry struct {
	mu       sync.RWMutex
	awaiters map[schema.GroupVersionKind]Awaiter
}

// Register adds or replaces the awaiter for a kind. An empty Version matches
// every version that has no awaiter of its own.
func (r *Registry) Register(gvk schema.GroupVersionKind, a Awaiter) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.awaiters == nil {
		r.awaiters = map[schema.GroupVersionKind]Awaiter{}
	}
	r.awaiters[gvk] = a
}

// Lookup returns the awaiter for a kind, with all four hooks set and the defaults filled in. By default a
// built-in kind is ready once stored, and a custom one is judged by convention.
func (r *Registry) Lookup(gvk schema.GroupVersionKind) Awaiter {
	r.mu.RLock()
	a, ok := r.awaiters[gvk]
	if !ok {
		a = r.awaiters[gvk.GroupKind().WithVersion("")]
	}
	r.mu.RUnlock()

	kind := gvk.GroupKind()
	a.Creation = firstHook(a.Creation, a.Update, a.Read)
	if a.Creation == nil {
		a.Creation, a.Update = defaultHooks(kind)
	}
	a.Update = firstHook(a.Update, a.Creation)
	a.Read = firstHook(a.Read, a.Creation)
	a.Delete = firstHook(a.Delete, deletion)

	if a.Superseded == nil {
		a.Superseded = defaultSuperseded(kind, a)
	}
	if a.SkipsGenerationCheck == nil {
		a.SkipsGenerationCheck = skipsGenerationCheck(kind)
	}
	a.AlwaysReportsGeneration = a.AlwaysReportsGeneration || alwaysReportsGeneration(kind)
	a.Related = slices.Clone(a.Related)
	for i, relation := range a.Related {
		a.Related[i].Role = cmp.Or(relation.Role, defaultRole(relation.Resource))
	}
	return a
}

func firstHook(hooks ...Hook) Hook {
	for _, hook := range hooks {
		if hook != nil {
			return hook
		}
	}
	return nil
}
