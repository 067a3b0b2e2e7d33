package await

import (
	"cmp"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/awaiters"
)

// builtIn returns the registry of the calls that name none. Never modify it.
var builtIn = sync.OnceValue(awaiters.Default)

// UseRegistry has the call take its rule from r, in place of [awaiters.Default].
func UseRegistry(r *awaiters.Registry) Option { return func(c *call) { c.registry = r } }

// UseAwaiter has the call use a, as if it were registered for the object's kind. No [awaiters.Registry.Wrap] applies to it.
// The user's own conditions, such as [WaitFor], still replace its rule.
func UseAwaiter(a awaiters.Awaiter) Option { return func(c *call) { c.awaiter = &a } }

// UseRules adds the rules of a user's rules file. They override the registry and the catalogue of operators, but not the
// settings wait-for and ready-when. If several fit an object, the last that was given wins.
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
