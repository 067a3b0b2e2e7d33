package watch

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/selection"
)

// A term is a property by which objects and subscribers find each other, so that
// an event costs nothing for the waits that it does not concern.
type term struct{ key, value string }

// Label keys cannot be empty or hold spaces, so these collide with none.
const (
	nameKey  = " name"
	aboutKey = " about"
	ownerKey = " owner"
)

// terms returns terms that every object matching q has. All objects have the zero term.
func (q Query) terms() []term {
	switch {
	case q.Name != "":
		return []term{{nameKey, q.Name}}
	case q.About != "":
		return []term{{aboutKey, string(q.About)}}
	case q.Owner != "":
		return []term{{ownerKey, string(q.Owner)}}
	case q.Labels == nil:
		return []term{{}}
	}
	var terms []term
	requirements, _ := q.Labels.Requirements()
	for _, r := range requirements {
		op, values := r.Operator(), r.ValuesUnsorted()
		if len(values) == 1 && (op == selection.Equals || op == selection.DoubleEquals || op == selection.In) {
			terms = append(terms, term{r.Key(), values[0]})
		}
	}
	if terms == nil {
		return []term{{}}
	}
	return terms
}

// termList is all that a query can select an object by, in a fixed order. It serves as the object's labels.
type termList []term

func (l termList) Lookup(key string) (value string, found bool) {
	for _, t := range l {
		if t.key == key {
			return t.value, true
		}
	}
	return "", false
}

func (l termList) Has(key string) bool {
	_, found := l.Lookup(key)
	return found
}

func (l termList) Get(key string) string {
	value, _ := l.Lookup(key)
	return value
}

func (q Query) matches(terms termList) bool {
	has := func(key, value string) bool { return value == "" || slices.Contains(terms, term{key, value}) }
	return has(nameKey, q.Name) && has(aboutKey, string(q.About)) && has(ownerKey, string(q.Owner)) && (q.Labels == nil || q.Labels.Matches(terms))
}

func termsOf(object metav1.Object) termList {
	owners, labelled := object.GetOwnerReferences(), object.GetLabels()
	terms := append(make(termList, 0, 2+len(owners)+len(labelled)), term{}, term{nameKey, object.GetName()})
	if uid := about(object); uid != "" {
		terms = append(terms, term{aboutKey, uid})
	}
	for _, ref := range owners {
		if owner := (term{ownerKey, string(ref.UID)}); !slices.Contains(terms, owner) {
			terms = append(terms, owner)
		}
	}
	for key, value := range labelled {
		terms = append(terms, term{key, value})
	}
	slices.SortFunc(terms[len(terms)-len(labelled):], func(a, b term) int { return strings.Compare(a.key, b.key) })
	return terms
}

func about(object metav1.Object) string {
	if event, ok := object.(*corev1.Event); ok {
		return string(event.InvolvedObject.UID)
	}
	return ""
}
