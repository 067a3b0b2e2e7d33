package watch

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// store holds a stream's objects and subscribers, indexed by term. The hub's mutex guards it.
type store struct {
	objects     map[objectKey]*stored
	byTerm      index[*stored]
	subscribers index[*Subscription]
	count       int // of subscribers
}

type stored struct {
	metav1.Object
	terms []term
}

// objectKey has a namespace, since a stream may be of all namespaces.
type objectKey struct{ namespace, name string }

func keyOf(object metav1.Object) objectKey { return objectKey{object.GetNamespace(), object.GetName()} }

type index[T comparable] map[term]map[T]struct{}

func (x index[T]) add(t term, member T) {
	if x[t] == nil {
		x[t] = map[T]struct{}{}
	}
	x[t][member] = struct{}{}
}

func (x index[T]) remove(t term, member T) {
	delete(x[t], member)
	if len(x[t]) == 0 {
		delete(x, t)
	}
}

func newStore() store {
	return store{objects: map[objectKey]*stored{}, byTerm: index[*stored]{}, subscribers: index[*Subscription]{}}
}

// subscribe files a subscriber under the rarest of its terms.
func (s *store) subscribe(sub *Subscription) {
	terms := sub.query.terms()
	sub.term = terms[0]
	popularity := func(t term) int { return len(s.byTerm[t]) + len(s.subscribers[t]) }
	for _, t := range terms {
		if t != (term{}) && popularity(t) < popularity(sub.term) {
			sub.term = t
		}
	}
	s.subscribers.add(sub.term, sub)
	s.count++
}

func (s *store) unsubscribe(sub *Subscription) {
	s.subscribers.remove(sub.term, sub)
	s.count--
}

func (s *store) put(object metav1.Object) {
	key, terms := keyOf(object), termsOf(object)
	entry := s.objects[key]
	if entry == nil || !slices.Equal(entry.terms, terms) {
		s.drop(key)
		entry = &stored{terms: terms}
		s.objects[key] = entry
		for _, t := range terms {
			if t.key != nameKey {
				s.byTerm.add(t, entry)
			}
		}
	}
	entry.Object = object
	s.eachMatching(entry, (*Subscription).noteChange)
}

func (s *store) drop(key objectKey) {
	entry := s.objects[key]
	if entry == nil {
		return
	}
	delete(s.objects, key)
	for _, t := range entry.terms {
		s.byTerm.remove(t, entry)
	}
	s.eachMatching(entry, (*Subscription).noteChange)
}

// replace makes the store hold exactly these objects, and reports whether that changed it.
func (s *store) replace(objects []metav1.Object) (changed bool) {
	listed := make(map[objectKey]bool, len(objects))
	for _, object := range objects {
		listed[keyOf(object)] = true
		if old := s.objects[keyOf(object)]; old == nil || old.GetResourceVersion() != object.GetResourceVersion() || old.GetResourceVersion() == "" {
			s.put(object)
			changed = true
		}
	}
	for name := range s.objects {
		if !listed[name] {
			s.drop(name)
			changed = true
		}
	}
	return changed
}

func (s *store) eachMatching(entry *stored, visit func(*Subscription)) {
	for _, t := range entry.terms {
		for sub := range s.subscribers[t] {
			if sub.query.matches(entry.Object) {
				visit(sub)
			}
		}
	}
}

func (s *store) allSubscribers() []*Subscription {
	all := make([]*Subscription, 0, s.count)
	for _, subs := range s.subscribers {
		for sub := range subs {
			all = append(all, sub)
		}
	}
	return all
}

func (s *store) signalAll() {
	for _, sub := range s.allSubscribers() {
		sub.signal()
	}
}

func (s *store) selected(sub *Subscription) []metav1.Object {
	var objects []metav1.Object
	if entry := s.objects[objectKey{sub.query.Namespace, sub.query.Name}]; entry != nil && sub.query.matches(entry.Object) {
		return append(objects, entry.Object)
	}
	for entry := range s.byTerm[sub.term] {
		if sub.query.matches(entry.Object) {
			objects = append(objects, entry.Object)
		}
	}
	return objects
}
