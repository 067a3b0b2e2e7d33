package dependents

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/owners"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/shell"
	"github.com/kubeawait/kubeawait/internal/text"
)

const wanted = "all that it owned to be gone"

// inOrder puts first what is likely to go last, and to say most about a delay.
func inOrder(left []owners.Object) []owners.Object {
	rank := func(o owners.Object) int {
		switch {
		case o.Terminating && owners.NeedsController(o.Finalizers):
			return 0
		case o.Resource == resources.Pods:
			return 1
		case isClaimInUse(o):
			return 3
		}
		return 2
	}
	return slices.SortedFunc(slices.Values(left), func(a, b owners.Object) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace))
	})
}

func names(objects []owners.Object) string {
	var all []string
	for _, o := range objects {
		all = append(all, o.Kind+" "+o.Name)
	}
	return text.List(all, 3)
}

// waiting says what is left, and why the first of that is.
func waiting(left []owners.Object) awaiters.Verdict {
	first := left[0]
	v := awaiters.Terminating.Because("it is gone, but not all that it owned: %s", names(left)).Wanting(wanted)
	cause := awaiters.Cause{Try: shell.Kubectl(first.Namespace, "describe", []string{first.Resource.GroupResource().String(), first.Name})}
	switch {
	case !first.Terminating:
		cause.Detail = "the garbage collector has not deleted " + names(left[:1]) + " yet. It takes up to 30 s to learn of a new CRD, and may never act once the CRD is gone"
	case len(first.Finalizers) > 0:
		v.Message += "; " + first.Name + " has the finalizer " + strings.Join(first.Finalizers, ", ")
	default:
		cause.Detail = names(left[:1]) + " is still shutting down"
	}
	cause.Summary = v.Message
	v.Troubles = []awaiters.Trouble{{Key: "dependents", Cause: cause}}
	return v
}

// gone is the verdict once nothing is left to wait for: at most PVCs that others use, and pods that may not be its own.
func gone(claims, strays []owners.Object, hidden []schema.GroupVersionResource) awaiters.Verdict {
	v := awaiters.Gone.Because("gone")
	if len(claims) > 0 {
		v = v.Warning("%s will go once no pod uses it", names(claims))
	}
	if len(strays) > 0 {
		v.Unconfirmed = true
		v = v.Warning("pods that it may have owned are still there: %s", names(strays))
	}
	var unseen []string
	for _, resource := range hidden {
		if resource == resources.Pods || resource == resources.ReplicaSets || slices.Contains(resources.Workloads, resource) {
			unseen = append(unseen, resource.Resource)
		}
	}
	if len(unseen) > 0 {
		v.Unconfirmed = true
		v = v.Warning("no right to list %s: pods that it owned may still be running", strings.Join(unseen, ", "))
	}
	return v
}
