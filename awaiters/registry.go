package awaiters

import (
	"cmp"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/catalogue"
	"github.com/kubeawait/kubeawait/internal/resources"
)

// Hook judges a snapshot. It is pure: no I/O, no clock, no memory.
type Hook func(Snapshot) Verdict

// Awaiter holds the rules for one kind.
type Awaiter struct {
	// Related says what else to watch: a Deployment's ReplicaSets and Pods.
	Related []Relation
	// Creation, Update and Read judge readiness. A nil Update or Read is Creation;
	// a nil Creation is Update, then Read. If all three are nil, the kind keeps the rule that it has.
	Creation, Update, Read Hook
	// Delete says what holds up an object that still exists. The engine ends the
	// wait when the object is gone, or when the hook returns Gone or Failed. A nil
	// Delete names the finalizers and the remaining pods.
	Delete Hook
	// Workload marks a kind that runs pods. While it is starting, the crashes of other
	// workloads in its namespace are not final. That holds for a custom kind in any case.
	Workload bool
	// Finite marks a kind whose work ends, as a Job's does. Its outcome counts
	// even if the object is deleted straight afterwards.
	Finite bool

	// The fields below adjust the gate: the checks that package await makes before it accepts a hook's verdict.
	// [Registry.Lookup] fills in those that are not set, so a host's own rule for a built-in kind has the same gate.

	// Superseded reports whether someone else has replaced the write. By default that is a change
	// of spec.template that does more than add to it for a Workload that is not Finite, as a Deployment is under any
	// rule, and a change of an image for a Pod.
	Superseded func(Snapshot) bool
	// AlwaysReportsGeneration makes an absent status.observedGeneration count as 0, and not as
	// "not reported". It is set for the kinds of apps, ReplicationController and PodDisruptionBudget.
	AlwaysReportsGeneration bool
	// SkipsGenerationCheck is true for a verdict that goes by the spec alone, and so counts although the status is
	// out of date. By default that is Suspended for a custom resource, and the built-in verdict for an autoscaler.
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

// Register adds or replaces the awaiter for a kind. An empty Version matches every version that has
// no awaiter of its own. One with no Creation, Update or Read hook only adds to what the kind has.
func (r *Registry) Register(gvk schema.GroupVersionKind, a Awaiter) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.awaiters == nil {
		r.awaiters = map[schema.GroupVersionKind]Awaiter{}
	}
	r.awaiters[gvk] = a.over(r.awaiters[gvk])
}

// SetFallback gives the awaiter for all kinds that are not registered, such as [Stored]. Without one, a custom
// kind is judged by the catalogue of operators, or by convention. A kind of Kubernetes itself is ready once stored, which is not
// confirmed if [Default] has a rule for it.
func (r *Registry) SetFallback(a Awaiter) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fallback = a
}

// DisableCatalogue has the kinds of well-known operators judged by convention, like any other custom kind.
func (r *Registry) DisableCatalogue() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.noCatalogue = true
}

// Wrap has the verdicts of a kind's Creation, Update and Read hooks pass through adjust, which can
// add a demand or drop one. An empty Version stands for every version. It holds for whichever
// rule the kind has, also one that is registered later.
func (r *Registry) Wrap(gvk schema.GroupVersionKind, adjust func(Snapshot, Verdict) Verdict) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wrappers = append(r.wrappers, wrapper{gvk, adjust})
}

// Lookup returns the awaiter for a kind, with all four hooks set and the defaults filled in. So
// replacing its Creation leaves its Update and Read as they are: to change all three, use [Registry.Wrap].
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
