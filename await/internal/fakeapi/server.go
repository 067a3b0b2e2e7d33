// Package fakeapi is an API server in memory, behind client-go's dynamic
// interface. It keeps resourceVersions, generations and a history to watch from,
// and can be made to lag and fail. It validates and defaults nothing.
package fakeapi

import (
	"fmt"
	"reflect"
	"strconv"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/await/internal/object"
	"github.com/kubeawait/kubeawait/clock"
)

// Request is one call to the server.
type Request struct {
	// Verb is get, list, watch, create, update, patch or delete. Resource is the
	// plural, or "pods/log".
	Verb, Resource, Namespace, Name string
	// Selector holds the label and field selectors of a list or a watch.
	Selector string
}

// Server is safe for concurrent use. What it returns belongs to the caller.
type Server struct {
	Clock clock.Clock

	mu        sync.Mutex
	version   uint64
	compacted uint64
	madeAt    map[string]time.Time // by resourceVersion
	stores    map[schema.GroupResource]*store
	kinds     map[schema.GroupKind]bool // the custom kinds written so far: are they namespaced?
	lag       map[string]time.Duration
	logs      map[string]string
	requests  []Request
	intercept func(Request) error
	onWrite   func(*unstructured.Unstructured)
}

type store struct {
	objects  map[types.NamespacedName]*unstructured.Unstructured
	history  []change
	watchers map[*watcher]bool
}

// change holds a nil before for a creation. The objects are never modified.
type change struct {
	version       uint64
	before, after *unstructured.Unstructured
	deleted       bool
}

// New returns an empty server.
func New(c clock.Clock) *Server {
	return &Server{
		Clock: c, version: 100, stores: map[schema.GroupResource]*store{}, kinds: map[schema.GroupKind]bool{},
		madeAt: map[string]time.Time{}, lag: map[string]time.Duration{}, logs: map[string]string{},
	}
}

func (s *Server) store(resource schema.GroupResource) *store {
	if s.stores[resource] == nil {
		s.stores[resource] = &store{objects: map[types.NamespacedName]*unstructured.Unstructured{}, watchers: map[*watcher]bool{}}
	}
	return s.stores[resource]
}

// locate needs the mutex. It panics on an object without a kind, a mistake in the test.
func (s *Server) locate(given runtime.Object) (*store, types.NamespacedName, *unstructured.Unstructured) {
	u, err := object.Unstructured(given, nil)
	if err != nil {
		panic("awaittest: " + err.Error())
	}
	gvk, key := u.GroupVersionKind(), types.NamespacedName{Namespace: u.GetNamespace(), Name: u.GetName()}
	if _, known := s.namespaced(gvk.GroupKind()); !known {
		s.kinds[gvk.GroupKind()] = key.Namespace != ""
	}
	if namespaced, _ := s.namespaced(gvk.GroupKind()); namespaced && key.Namespace == "" {
		key.Namespace = metav1.NamespaceDefault
	}
	resource, _ := meta.UnsafeGuessKindToResource(gvk)
	return s.store(resource.GroupResource()), key, u
}

// Write stores an object as a client's write does: an existing one keeps its status.
func (s *Server) Write(given runtime.Object) *unstructured.Unstructured {
	written := s.Put(given, func(stored, next *unstructured.Unstructured) {
		delete(next.Object, "status")
		if stored == nil {
			return
		}
		if status, ok := stored.Object["status"]; ok {
			next.Object["status"] = status
		}
		next.SetDeletionTimestamp(stored.GetDeletionTimestamp())
	})
	s.mu.Lock()
	onWrite := s.onWrite
	s.mu.Unlock()
	if onWrite != nil {
		onWrite(written.DeepCopy())
	}
	return written
}

// Put stores an object whole, after adjust, which may be nil, has seen it beside
// the stored one.
func (s *Server) Put(given runtime.Object, adjust func(stored, next *unstructured.Unstructured)) *unstructured.Unstructured {
	s.mu.Lock()
	defer s.mu.Unlock()
	st, key, u := s.locate(given)
	next := object.Copy(u, true)
	next.SetNamespace(key.Namespace)
	if adjust != nil {
		adjust(st.objects[key], next)
	}
	return s.commit(st, key, next)
}

// Edit changes a stored object in place. It returns nil if there is none, or if
// the given object has another UID.
func (s *Server) Edit(given runtime.Object, edit func(*unstructured.Unstructured)) *unstructured.Unstructured {
	s.mu.Lock()
	defer s.mu.Unlock()
	st, key, u := s.locate(given)
	if !same(st.objects[key], u) {
		return nil
	}
	next := st.objects[key].DeepCopy()
	edit(next)
	return s.commit(st, key, object.Copy(next, true))
}

func same(stored, given *unstructured.Unstructured) bool {
	return stored != nil && (given.GetUID() == "" || given.GetUID() == stored.GetUID())
}

// Get returns the stored object of that name, or nil.
func (s *Server) Get(given runtime.Object) *unstructured.Unstructured {
	s.mu.Lock()
	defer s.mu.Unlock()
	st, key, _ := s.locate(given)
	return st.objects[key].DeepCopy()
}

// Remove deletes an object at once, whatever its finalizers.
func (s *Server) Remove(given runtime.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	st, key, u := s.locate(given)
	if stored := st.objects[key]; same(stored, u) {
		delete(st.objects, key)
		s.record(st, change{before: stored, after: stored.DeepCopy(), deleted: true})
	}
}

// Clear deletes every object, which open watches see, and forgets the history, the requests, the logs
// and the lag. A server that is cleared now and then does not grow.
func (s *Server) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.lag)
	for _, st := range s.stores {
		for _, stored := range st.objects {
			s.record(st, change{before: stored, after: stored.DeepCopy(), deleted: true})
		}
		st.objects, st.history = map[types.NamespacedName]*unstructured.Unstructured{}, nil
	}
	s.compacted, s.requests, s.madeAt, s.logs = s.version, nil, map[string]time.Time{}, map[string]string{}
}

func (s *Server) commit(st *store, key types.NamespacedName, next *unstructured.Unstructured) *unstructured.Unstructured {
	stored := st.objects[key]
	if stored == nil {
		next.SetUID(types.UID(fmt.Sprintf("uid-%d", s.version+1)))
		if created := next.GetCreationTimestamp(); created.IsZero() {
			next.SetCreationTimestamp(metav1.NewTime(s.Clock.Now()))
		}
		next.SetGeneration(1)
	} else {
		next.SetUID(stored.GetUID())
		next.SetCreationTimestamp(stored.GetCreationTimestamp())
		next.SetResourceVersion(stored.GetResourceVersion())
		next.SetGeneration(stored.GetGeneration())
		if !reflect.DeepEqual(stored.Object["spec"], next.Object["spec"]) {
			next.SetGeneration(stored.GetGeneration() + 1)
		}
		if reflect.DeepEqual(stored, next) {
			return next
		}
	}
	st.objects[key] = next
	s.record(st, change{before: stored, after: next})
	return next.DeepCopy()
}

func (s *Server) record(st *store, c change) {
	s.version++
	c.version = s.version
	c.after.SetResourceVersion(strconv.FormatUint(s.version, 10))
	if !c.deleted {
		s.madeAt[c.after.GetResourceVersion()] = s.Clock.Now()
	}
	st.history = append(st.history, c)
	for w := range st.watchers {
		w.offer(c)
	}
}

// stamped returns a copy whose managedFields say when this version was made.
func stamped(u *unstructured.Unstructured, at time.Time) *unstructured.Unstructured {
	u = u.DeepCopy()
	if metadata, ok := u.Object["metadata"].(map[string]any); ok && !at.IsZero() {
		entries, _ := metadata["managedFields"].([]any)
		metadata["managedFields"] = append(entries, map[string]any{"manager": "awaittest", "operation": "Update", "time": at.UTC().Format(time.RFC3339)})
	}
	return u
}
