// Package fakecluster is an API server in memory, with no socket, for tests in a synctest bubble.
//
// It serves discovery, get, list, watch, create, update, server-side apply and delete for a few built-in kinds, in JSON.
// It runs Jobs, without pods, and empties a deleted Namespace. It has no schemas, defaults, admission or RBAC.
package fakecluster

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/clock"
)

// Key identifies an object.
type Key struct{ Kind, Namespace, Name string }

// KeyOf returns an object's key.
func KeyOf(object *unstructured.Unstructured) Key {
	return Key{object.GetKind(), object.GetNamespace(), object.GetName()}
}

func (k Key) String() string {
	if k.Namespace == "" {
		return k.Kind + " " + k.Name
	}
	return k.Kind + " " + k.Namespace + "/" + k.Name
}

// Compare orders keys by their text.
func (k Key) Compare(other Key) int { return cmp.Compare(k.String(), other.String()) }

// Effect is what a write has done to its object.
type Effect string

// A deletion is always Terminating first, and Removed then or later.
const (
	Created     Effect = "created"
	Updated     Effect = "updated"
	Unchanged   Effect = "unchanged"
	Terminating Effect = "terminating"
	Removed     Effect = "removed"
)

// Write is one accepted write that was no dry run.
type Write struct {
	Effect Effect
	// User is empty for the cluster's own controllers.
	User string
	// Object is the result, and must not be modified.
	Object *unstructured.Unstructured
	Time   time.Time
}

// Cluster holds the objects. It is safe for concurrent use.
type Cluster struct {
	clock   clock.Clock
	onWrite func(Write)

	mu      sync.Mutex
	objects map[Key]*unstructured.Unstructured
	// changes has the write that made each resourceVersion, from 1 on. changed is closed and replaced at each.
	changes []Write
	changed chan struct{}
}

// New returns an empty Cluster. onWrite is told of every write, in order, and must not call the Cluster.
func New(clock clock.Clock, onWrite func(Write)) *Cluster {
	return &Cluster{clock: clock, onWrite: onWrite, objects: map[Key]*unstructured.Unstructured{}, changed: make(chan struct{})}
}

// commit stores a write, and gives its object the next resourceVersion.
func (c *Cluster) commit(effect Effect, user string, object *unstructured.Unstructured) {
	write := Write{effect, user, object, c.clock.Now()}
	if effect != Unchanged {
		c.changes = append(c.changes, write)
		object.SetResourceVersion(c.version())
		c.objects[KeyOf(object)] = object
		close(c.changed)
		c.changed = make(chan struct{})
	}
	if effect == Removed {
		delete(c.objects, KeyOf(object))
	}
	c.onWrite(write)
}

func (c *Cluster) version() string { return strconv.Itoa(len(c.changes)) }

// matching returns objects in the order of their keys.
func (c *Cluster) matching(matches func(*unstructured.Unstructured) bool) []*unstructured.Unstructured {
	found := slices.DeleteFunc(slices.Collect(maps.Values(c.objects)), func(object *unstructured.Unstructured) bool { return !matches(object) })
	slices.SortFunc(found, func(a, b *unstructured.Unstructured) int { return KeyOf(a).Compare(KeyOf(b)) })
	return found
}
