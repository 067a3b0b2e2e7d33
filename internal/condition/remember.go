package condition

import (
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// maxRemembered bounds the memory of a condition that judges many objects, as one of a rules file does.
const maxRemembered = 4096

// remembering spends the whole budget only once on each version of an object. A wait
// looks at the same version again and again, also just before and after its deadline.
type remembering struct {
	Condition
	mu     sync.Mutex
	costly map[version]Outcome
}

type version struct {
	uid             types.UID
	resourceVersion string
	generation      int64
}

func (r *remembering) Check(u *unstructured.Unstructured, options Options) Outcome {
	key := version{u.GetUID(), u.GetResourceVersion(), options.Generation}
	r.mu.Lock()
	out, known := r.costly[key]
	r.mu.Unlock()
	if known {
		return out
	}
	out = r.Condition.Check(u, options)
	if out.TooCostly && !out.gaveUp && key.uid != "" && key.resourceVersion != "" {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.costly == nil || len(r.costly) == maxRemembered {
			r.costly = map[version]Outcome{}
		}
		r.costly[key] = out
	}
	return out
}
