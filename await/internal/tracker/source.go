// Package tracker follows the object of a wait. It guarantees the gate's first two clauses: what
// it hands over has the written UID, and is no older than the write.
package tracker

import (
	"cmp"
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
)

const requestTimeout = 10 * time.Second

// Source reads objects from one cluster. It is safe for concurrent use.
type Source struct {
	Cluster *kube.Cluster
	Hub     *watch.Hub
	Clock   clock.Clock
	crds    crdCache
	samples samples
}

// Options says how to treat an object.
type Options struct {
	// ByName follows whichever object has the name, since there is no write to go by.
	ByName bool
	// AnyVersion accepts another version of the kind, if the given one is not served.
	AnyVersion bool
	// UnknownKindGrace is how long an unknown kind is retried.
	UnknownKindGrace time.Duration
	// NeedsLastState says that a deleted object's last state counts, as a finished Job's does.
	NeedsLastState bool
	// ManagedFields keeps those of the object.
	ManagedFields bool
}

// Location is where the cluster serves an object.
type Location struct {
	kube.Resource
	// Namespace is empty for a cluster-wide kind.
	Namespace, Name string
	// CRDAnnotations are those of the kind's CRD, if the role may read it.
	CRDAnnotations map[string]string
	// Promises is what that CRD shows of the kind's status.
	Promises awaiters.Reporting
}

// LacksStatus reports whether the kind is known to have no status subresource.
func (at Location) LacksStatus() bool { return at.HasStatus != nil && !*at.HasStatus }

// Observation is the outcome of a look at the object.
type Observation struct {
	// Err is a failed request that will not be retried.
	Err error
	// Absent is nil if there is an object to judge. Otherwise its state is Gone if the object that we knew of
	// no longer exists, Missing if nothing has the name, or Unobserved until the first read has returned.
	Absent *awaiters.Verdict
	// Deleted says that the object has just gone, and that the Tracker has its last state.
	Deleted bool
	// Adopted is the live object, if it stands in for the write from now on.
	Adopted *unstructured.Unstructured
	// View is that of the object's watch, and Wake is when to look again even if nothing changes.
	View watch.View
	Wake time.Time
}

// NotServed is the message for an object whose kind the cluster does not know.
const NotServed = "its kind is not served"

func absent(state awaiters.State, message string) Observation {
	return Observation{Absent: &awaiters.Verdict{State: state, Message: message}}
}

// Locate finds the object's resource and the server's time, and reads the kind's CRD. Beside an error, it returns as much as it has learned.
func (s *Source) Locate(ctx context.Context, given *unstructured.Unstructured, options Options) (Location, error) {
	at := Location{Namespace: given.GetNamespace(), Name: given.GetName()}
	resolve := s.Cluster.Resolver.Resolve
	if options.AnyVersion {
		resolve = s.Cluster.ResolveAnyVersion
	}
	err := s.Cluster.Request(ctx, s.Clock, requestTimeout, func(ctx context.Context) (err error) {
		at.Resource, err = resolve(ctx, given.GroupVersionKind())
		if err != nil {
			return err
		}
		s.Cluster.AskTime(ctx, s.Clock)
		at.Namespace = cmp.Or(at.Namespace, metav1.NamespaceDefault)
		if !at.Namespaced {
			at.Namespace = ""
		}
		if resources.BuiltIn(at.Group) {
			return nil
		}
		crd, err := s.crd(ctx, at.GroupVersionResource)
		if err != nil {
			return err
		}
		at.CRDAnnotations, at.Promises = crd.annotations, crd.promises
		at.HasStatus = cmp.Or(crd.hasStatus, at.HasStatus) // discovery's answer may be older
		if at.HasStatus == nil && !options.ByName {
			at.HasStatus = s.probeStatus(ctx, at)
		}
		return nil
	})
	return at, err
}

// Read reads an object for which there is no usable write. If given has a UID, the live object must have it too.
func (s *Source) Read(ctx context.Context, given *unstructured.Unstructured, at Location) Observation {
	live, err := s.get(ctx, at)
	switch {
	case s.checkKindRemoved(ctx, given.GroupVersionKind(), err):
		return absent(awaiters.Missing, NotServed)
	case err != nil:
		return Observation{Err: err}
	case live == nil:
		return absent(awaiters.Missing, "it does not exist")
	case given.GetUID() != "" && given.GetUID() != live.GetUID():
		return absent(awaiters.Gone, "another object has taken its name")
	}
	return Observation{Adopted: live}
}

// get returns nil if the API server says that there is no such object.
func (s *Source) get(ctx context.Context, at Location) (live *unstructured.Unstructured, err error) {
	err = s.Cluster.Request(ctx, s.Clock, requestTimeout, func(ctx context.Context) (err error) {
		live, err = s.Cluster.Dynamic.Resource(at.GroupVersionResource).Namespace(at.Namespace).Get(ctx, at.Name, metav1.GetOptions{})
		if kube.IsAbsent(err) {
			live, err = nil, nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	s.Cluster.MarkReached()
	return live, nil
}

// checkKindRemoved asks discovery whether an error is a 404 that is due to the removal of the kind's CRD.
func (s *Source) checkKindRemoved(ctx context.Context, gvk schema.GroupVersionKind, err error) bool {
	if !apierrors.IsNotFound(err) {
		return false
	}
	ctx, cancel := clock.WithTimeout(ctx, s.Clock, requestTimeout)
	defer cancel()
	return s.Cluster.CheckKindRemoved(ctx, gvk)
}
