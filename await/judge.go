package await

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/await/internal/object"
	"github.com/kubeawait/kubeawait/await/internal/related"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/shell"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Judge gives the verdict that a wait would reach on a saved object if its status never changed. It needs no cluster,
// and so sees no pods unless they are given with [Related]. A custom resource with no status is ready but unconfirmed,
// unless its kind has a rule. The error is nil unless the input is invalid: call [Result.Err] to learn whether the object is ready.
//
// Use it with [UseRegistry] or [UseAwaiter] to test a rule of your own.
func Judge(saved runtime.Object, options ...Option) (Result, error) {
	r, err := newRequest(saved, newCall(options))
	reporter := newReporter(r, clock.Real(), shell.Connection{})
	reporter.offline = true
	var out outcome
	if err == nil {
		out, err = judgeSaved(r, reporter)
	}
	if err != nil {
		return reporter.refuse(err, r.given)
	}
	result, _ := reporter.finish(out, causesOf(out, awaiters.Snapshot{}), r.given, reporter.began)
	return result, nil
}

// Related gives [Judge] other objects of one resource, such as pods, for the rule's relations to select from. A pod's
// trouble counts as having begun during the wait. A resource that is not given looks to the rule as if RBAC forbade it.
func Related(resource schema.GroupVersionResource, objects ...runtime.Object) Option {
	return func(c *call) {
		if c.related == nil {
			c.related = map[schema.GroupVersionResource][]runtime.Object{}
		}
		c.related[resource] = append(c.related[resource], objects...)
	}
}

func judgeSaved(r request, reporter *reporter) (outcome, error) {
	values, warnings, err := r.settings(r.given, nil)
	if err != nil {
		return outcome{}, err
	}
	reporter.warn(warnings...)
	others, err := r.call.copyRelated()
	if err != nil || values.SkipCreate && values.SkipUpdate {
		return outcome{verdict: skipped(awaiters.Ready, "not awaited")}, err
	}
	s := snapshotOnce(r, values, r.given, reporter.began)
	if status.Of(r.given)["conditions"] != nil { // the API server keeps only the fields that its CRD allows
		s.Reports = awaiters.ReportsConditions
	}
	s.Timed = func(awaiters.Hold) (time.Duration, bool) { return forever, false }
	s = related.Once(s, r.awaiter.Related, func(q watch.Query) watch.View {
		if objects, given := others[q.Resource]; given {
			return q.Among(objects)
		}
		return watch.View{Refused: true}
	})
	for _, relation := range r.awaiter.Related {
		if objects := s.Related[relation.Resource]; relation.Importance == awaiters.ImportancePrimary || relation.Resource == resources.Pods {
			objects.First = nil // trouble from before a wait cannot fail it
			s.Related[relation.Resource] = objects
		}
	}
	return judgeOnce(r, values, s, forever), nil
}

func (c *call) copyRelated() (map[schema.GroupVersionResource][]*unstructured.Unstructured, error) {
	copies := map[schema.GroupVersionResource][]*unstructured.Unstructured{}
	for resource, objects := range c.related {
		copies[resource] = make([]*unstructured.Unstructured, len(objects))
		for i, given := range objects {
			u, err := object.Unstructured(given, c.scheme)
			if err != nil {
				return nil, fmt.Errorf("one of the related %s: %w", resource.Resource, err)
			}
			copies[resource][i] = object.Copy(u, false)
		}
	}
	return copies, nil
}
