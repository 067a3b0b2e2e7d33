package watch

import (
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/status"
)

// Query selects objects of one resource.
type Query struct {
	Resource schema.GroupVersionResource
	// Typed asks for k8s.io/api types where package resources has them, and for unstructured objects elsewhere.
	// Without it, only an object's metadata is at hand, and [Whole] gives the rest.
	Typed bool
	// ManagedFields keeps those of the objects.
	ManagedFields bool
	awaiters.Selection
}

// Key identifies a query.
type Key struct {
	scope
	narrowing
	// owner narrows no stream, since the API server cannot select by it.
	owner types.UID
}

// scope is what the queries that can share a wide stream have in common.
type scope struct {
	resource             schema.GroupVersionResource
	namespace, fields    string
	typed, managedFields bool
}

type narrowing struct{ name, labels, about string }

// Key returns a value that is equal for equal queries.
func (q Query) Key() Key {
	key := Key{scope{q.Resource, q.Namespace, q.Fields, q.Typed, q.ManagedFields}, narrowing{name: q.Name, about: string(q.About)}, q.Owner}
	if q.Labels != nil {
		key.labels = q.Labels.String()
	}
	return key
}

func (q Query) widened() Query {
	q.Selection = awaiters.Selection{Namespace: q.Namespace, Fields: q.Fields}
	return q
}

func (q Query) listOptions() metav1.ListOptions {
	options := metav1.ListOptions{FieldSelector: q.Fields, LabelSelector: q.Key().labels}
	for _, term := range [][2]string{{"metadata.name", q.Name}, {"involvedObject.uid", string(q.About)}} {
		if term[1] == "" {
			continue
		}
		if options.FieldSelector != "" {
			options.FieldSelector += ","
		}
		options.FieldSelector += fields.OneTermEqualSelector(term[0], term[1]).String()
	}
	return options
}

func (q Query) watchOptions(from string) metav1.ListOptions {
	options := q.listOptions()
	options.ResourceVersion, options.AllowWatchBookmarks = from, true
	return options
}

// Among answers the query from saved objects of its resource. An object that
// names no namespace is in any.
func (q Query) Among(saved []*unstructured.Unstructured) View {
	selector, err := fields.ParseSelector(q.Fields)
	if err != nil {
		return View{Refused: true, Err: err}
	}
	view := View{Synced: true}
	for _, u := range saved {
		values := fields.Set{}
		for _, r := range selector.Requirements() {
			values[r.Field], _ = status.Scalar(status.Field(u.Object, strings.Split(r.Field, ".")...))
		}
		inNamespace := q.Namespace == "" || u.GetNamespace() == "" || u.GetNamespace() == q.Namespace
		if object := q.convert(u); inNamespace && selector.Matches(values) && q.matches(termsOf(object)) {
			view.Objects = append(view.Objects, object)
		}
	}
	sortByName(view.Objects)
	return view
}

// Older reports whether resourceVersion a is older than b, and whether that can be
// known. Only numbers can be compared; an aggregated API may use anything.
func Older(a, b string) (older, known bool) {
	x, errA := strconv.ParseUint(a, 10, 64)
	y, errB := strconv.ParseUint(b, 10, 64)
	known = errA == nil && errB == nil
	return known && x < y, known
}
