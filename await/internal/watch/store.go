package watch

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	// A store with more objects than manyObjects packs those that no wait is looking at.
	manyObjects = 200
	// A subscriber with more than fewObjects keeps them unpacked, or each change would cost their number.
	fewObjects = 8
)

// store holds a stream's objects and subscribers, indexed by term. The hub's mutex guards it.
type store struct {
	resource schema.GroupVersionResource
	objects  map[objectKey]*entry
	// byTerm has only the terms whose keys are in indexed: those that a subscriber has asked by.
	byTerm      index[entry]
	indexed     map[string]bool
	subscribers index[Subscription]
	count       int // of subscribers
}

// objectKey has a namespace, since a stream may be of all namespaces.
type objectKey struct{ namespace, name string }

func keyOf(object metav1.Object) objectKey { return objectKey{object.GetNamespace(), object.GetName()} }

func newStore(resource schema.GroupVersionResource) store {
	return store{resource: resource, objects: map[objectKey]*entry{}, byTerm: index[entry]{}, indexed: map[string]bool{}, subscribers: index[Subscription]{}}
}

// subscribe files a subscriber under the rarest of its terms.
func (s *store) subscribe(sub *Subscription) {
	terms := sub.query.terms()
	sub.term = terms[0]
	popularity := func(t term) int { return s.byTerm.count(t) + s.subscribers.count(t) }
	for _, t := range terms {
		s.indexBy(t.key)
		if popularity(t) < popularity(sub.term) {
			sub.term = t
		}
	}
	s.subscribers.add(sub.term, sub)
	s.count++
}

func (s *store) indexBy(key string) {
	if s.indexed[key] || key == nameKey {
		return
	}
	s.indexed[key] = true
	for _, e := range s.objects {
		s.file(e, func(other string) bool { return other == key })
	}
}

func (s *store) file(e *entry, by func(key string) bool) {
	for _, t := range e.terms {
		if by(t.key) {
			s.byTerm.add(t, e)
		}
	}
}

func (s *store) unsubscribe(sub *Subscription) {
	s.subscribers.remove(sub.term, sub)
	s.count--
}

func (s *store) put(object metav1.Object) {
	key, terms := keyOf(object), termsOf(object)
	e := s.objects[key]
	if e == nil || !slices.Equal(e.terms, terms) {
		s.drop(key)
		e = &entry{terms: terms}
		s.objects[key] = e
		s.file(e, func(key string) bool { return s.indexed[key] })
	}
	e.version, e.object, e.packed = object.GetResourceVersion(), object, nil
	if wanted := s.eachMatching(e.terms, (*Subscription).noteChange); !wanted && len(s.objects) > manyObjects {
		e.pack()
	}
}

func (s *store) drop(key objectKey) {
	e := s.objects[key]
	if e == nil {
		return
	}
	delete(s.objects, key)
	for _, t := range e.terms {
		s.byTerm.remove(t, e)
	}
	s.eachMatching(e.terms, (*Subscription).noteChange)
}

// replace makes the store hold exactly these objects, and reports whether that changed it.
func (s *store) replace(objects []metav1.Object) (changed bool) {
	listed := make(map[objectKey]bool, len(objects))
	for _, object := range objects {
		listed[keyOf(object)] = true
		if old := s.objects[keyOf(object)]; old == nil || old.version != object.GetResourceVersion() || old.version == "" {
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

// eachMatching visits the subscribers to an object, and reports whether there are any.
func (s *store) eachMatching(terms termList, visit func(*Subscription)) (found bool) {
	for _, t := range terms {
		for sub := range s.subscribers.of(t) {
			if sub.query.matches(terms) {
				visit(sub)
				found = true
			}
		}
	}
	return found
}

func (s *store) allSubscribers() []*Subscription {
	all := make([]*Subscription, 0, s.count)
	for t := range s.subscribers {
		all = slices.AppendSeq(all, s.subscribers.of(t))
	}
	return all
}

func (s *store) signalAll() {
	for _, sub := range s.allSubscribers() {
		sub.signal()
	}
}

// selected returns a subscriber's objects, and whether it should keep them for its next look.
func (s *store) selected(sub *Subscription) (objects []metav1.Object, keep bool) {
	var entries []*entry
	if e := s.objects[objectKey{sub.query.Namespace, sub.query.Name}]; e != nil && sub.query.matches(e.terms) {
		entries = append(entries, e)
	}
	for e := range s.byTerm.of(sub.term) {
		if sub.query.matches(e.terms) {
			entries = append(entries, e)
		}
	}
	keep = len(entries) > fewObjects || len(s.objects) <= manyObjects
	for _, e := range entries {
		object := e.unpacked(s.resource)
		objects = append(objects, object)
		if keep {
			e.object, e.packed = object, nil
		} else {
			e.pack()
		}
	}
	return objects, keep
}
