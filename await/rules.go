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

func (c *call) lookup(gvk schema.GroupVersionKind) awaiters.Awaiter {
	registered := cmp.Or(c.registry, builtIn()).Lookup(gvk)
	if c.awaiter == nil {
		return registered
	}
	var own awaiters.Registry
	own.Register(gvk, registered)
	own.Register(gvk, *c.awaiter)
	return own.Lookup(gvk)
}
