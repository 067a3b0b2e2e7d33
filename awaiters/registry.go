package awaiters

import (
	"cmp"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/catalogue"
	"github.com/kubeawait/kubeawait/internal/resources"
)

// Hook is a rule: it judges a snapshot. It must be pure: no I/O, no clock, no memory.
type Hook func(Snapshot) Verdict

// Awaiter holds the rules for one kind. Most awaiters set only Creation.
type Awaiter struct {
	// Related says which other objects the hooks need to see, such as a Deployment's ReplicaSets and Pods.
	Related []Relation
	// Creation and Update judge readiness after such a write, and Read does in a check that does not wait. A nil Update or Read is
	// Creation; a nil Creation is Update, then Read. If all three are nil, the kind keeps the rule that it has.
	Creation, Update, Read Hook
	// Delete says what holds up the deletion of an object that still exists. The wait ends when the object is
	// gone, or when the hook returns Gone or Failed. A nil Delete names the finalizers and the remaining pods.
	Delete Hook
	// Workload marks a kind that runs pods. While such an object is starting, the crashes of other workloads in its
	// namespace do not fail their waits, since they may depend on it. A custom resource has that effect even without the mark.
	Workload bool
	// Finite marks a kind whose work ends, as a Job's does. Its outcome counts
	// even if the object is deleted straight afterwards.
	Finite bool

	// The fields below adjust the checks that the engine makes before it accepts a hook's verdict. Few awaiters need them:
	// [Registry.Lookup] fills in those that are not set, so your own rule for a built-in kind gets that kind's checks.

	// Superseded reports whether someone else has replaced the write, which ends the wait with await.ErrSuperseded. For a Workload
	// that is not Finite, the default is true if anything in spec.template was changed or removed. For a Pod it compares the images.
	Superseded func(Snapshot) bool
	// AlwaysReportsGeneration says that the kind's controller always sets status.observedGeneration, so the wait goes on
	// while that is absent. It is set for the workloads of the group apps, ReplicationController and PodDisruptionBudget.
	AlwaysReportsGeneration bool
	// SkipsGenerationCheck reports whether a verdict counts although status.observedGeneration is behind. That is right for one
	// that rests on the spec alone. For example, a suspended operator never observes the spec that suspends it.
	SkipsGenerationCheck func(Verdict) bool
}

// over returns the awaiter with what it lacks taken from base, if it does not judge readiness itself.
func (a Awaiter) over(base Awaiter) Awaiter {
	if firstHook(a.Creation, a.Update, a.Read) != nil {
		return a
	}
	base.Related, base.Delete = slices.Concat(base.Related, a.Related), firstHook(a.Delete, base.Delete)
	base.Workload, base.Finite = base.Workload || a.Workload, base.Finite || a.Finite
	base.AlwaysReportsGeneration = base.AlwaysReportsGeneration || a.AlwaysReportsGeneration
	if a.Superseded != nil {
		base.Superseded = a.Superseded
	}
	if a.SkipsGenerationCheck != nil {
		base.SkipsGenerationCheck = a.SkipsGenerationCheck
	}
	return base
}

// Registry finds the awaiter for a kind. It is safe for concurrent use. The zero
// value has no rules: most hosts start from [Default] or [Only].
type Registry struct {
	mu       sync.RWMutex
	awaiters map[schema.GroupVersionKind]Awaiter
	fallback Awaiter
	wrappers []wrapper
	// named are the custom kinds that [Only] was given. The fallback is not for them.
	named       []schema.GroupKind
	noCatalogue bool
}

// wrapper holds the arguments of a call of [Registry.Wrap].
type wrapper struct {
	gvk    schema.GroupVersionKind
	adjust func(Snapshot, Verdict) Verdict
}

func (w wrapper) around(hook Hook) Hook {
	return func(s Snapshot) Verdict { return w.adjust(s, hook(s)) }
}

// Register adds or replaces the awaiter for a kind. An empty Version matches every version that has no awaiter of its own.
// An awaiter with no Creation, Update or Read hook keeps the kind's present rule, and only adds its other fields.
func (r *Registry) Register(gvk schema.GroupVersionKind, a Awaiter) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.awaiters == nil {
		r.awaiters = map[schema.GroupVersionKind]Awaiter{}
	}
	r.awaiters[gvk] = a.over(r.awaiters[gvk])
}

// SetFallback sets the awaiter, such as [Stored], for all kinds that are not registered.
//
// Without a fallback, a custom kind is judged by the catalogue of operators, or by convention. A built-in kind that is not
// registered is ready once it is stored. That result is unconfirmed if [Default] has a rule for the kind.
func (r *Registry) SetFallback(a Awaiter) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fallback = a
}

// DisableCatalogue turns off the rules for well-known operators. Their kinds are then judged by convention, like any other custom kind.
func (r *Registry) DisableCatalogue() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.noCatalogue = true
}

// Wrap passes each verdict of a kind's Creation, Update and Read hooks through adjust, which can make it stricter or more lenient.
// An empty Version stands for every version. It applies to whichever rule the kind has, also one that is registered later.
func (r *Registry) Wrap(gvk schema.GroupVersionKind, adjust func(Snapshot, Verdict) Verdict) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wrappers = append(r.wrappers, wrapper{gvk, adjust})
}

// Lookup returns the awaiter for a kind, with all four hooks set and the defaults filled in. So if you replace
// the Creation of the result, its Update and Read stay as they are. To change all three, use [Registry.Wrap].
func (r *Registry) Lookup(gvk schema.GroupVersionKind) Awaiter {
	r.mu.RLock()
	defer r.mu.RUnlock()
	kind := gvk.GroupKind()
	var known catalogue.Catalogue
	if !r.noCatalogue && !resources.BuiltIn(kind.Group) {
		known = catalogue.BuiltInFor(kind)
	}
	a := defaultAwaiter(kind, known)
	if !slices.Contains(r.named, kind) {
		a = r.fallback.over(a)
	}
	a = r.awaiters[kind.WithVersion("")].over(a)
	if gvk.Version != "" {
		a = r.awaiters[gvk].over(a)
	}
	a.Creation = firstHook(a.Creation, a.Update, a.Read)
	a.Update = firstHook(a.Update, a.Creation)
	a.Read = firstHook(a.Read, a.Creation)
	a.Delete = firstHook(a.Delete, deletion)
	for _, w := range r.wrappers {
		if w.gvk == gvk || w.gvk == kind.WithVersion("") {
			a.Creation, a.Update, a.Read = w.around(a.Creation), w.around(a.Update), w.around(a.Read)
		}
	}

	if a.Superseded == nil {
		a.Superseded = defaultSuperseded(kind, a)
	}
	if a.SkipsGenerationCheck == nil {
		a.SkipsGenerationCheck = skipsGenerationCheck(kind)
	}
	a.AlwaysReportsGeneration = a.AlwaysReportsGeneration || alwaysReportsGeneration(kind)
	a.Related = slices.Clone(a.Related)
	for i, relation := range a.Related {
		a.Related[i].Importance = cmp.Or(relation.Importance, defaultImportance(relation.Resource))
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
