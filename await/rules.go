package await

import (
	"cmp"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/awaiters"
)

// builtIn returns the registry of the calls that name none. Never modify it.
var builtIn = sync.OnceValue(awaiters.Default)

// UseRegistry replaces [awaiters.Default].
func UseRegistry(r *awaiters.Registry) Option { return func(c *call) { c.registry = r } }

// UseAwaiter judges the call's object by a, as if that were registered for its kind, except that
// no [awaiters.Registry.Wrap] applies to its hooks. The user's own conditions, such as [WaitFor], still replace its rule.
func UseAwaiter(a awaiters.Awaiter) Option { return func(c *call) { c.awaiter = &a } }

// UseRules adds a user's rules for whole kinds. They rank after the settings wait-for and ready-when, and before
// the registry's awaiters and the catalogue of operators. Of several that fit an object, the last that was given wins.
func UseRules(rules awaiters.Rules) Option { return func(c *call) { c.rules = append(c.rules, rules) } }

func (c *call) lookup(gvk schema.GroupVersionKind) awaiters.Awaiter {
	a := cmp.Or(c.registry, builtIn()).Lookup(gvk)
	if c.awaiter != nil {
		var own awaiters.Registry
		own.Register(gvk, a)
		own.Register(gvk, *c.awaiter)
		a = own.Lookup(gvk)
	}
	for _, rules := range c.rules {
		a = rules.Over(a, gvk.GroupKind())
	}
	return a
}
