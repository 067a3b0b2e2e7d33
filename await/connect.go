package await

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/retry"
)

const (
	// firstContact is how long a cluster that has never answered is tried. One that
	// has answered before is tried to the deadline.
	firstContact = 5 * time.Second
	// unknownKindGrace leaves time for discovery to catch up with a new CRD.
	unknownKindGrace = 15 * time.Second
	requestTimeout   = 10 * time.Second
)

// connect finds the object's resource and, where there is no usable write, reads
// the object. It returns an ending if the wait is over already.
func (w *wait) connect(ctx context.Context) (ending, bool) {
	bounded, cancel := w.untilDeadline(ctx)
	defer cancel()
	unwritten := w.op != following && (w.written.GetUID() == "" || w.written.GetResourceVersion() == "")
	var live *unstructured.Unstructured
	err := retry.Do(bounded, w.client.clock, w.worthAnotherTry, func(ctx context.Context) error {
		err := w.resolve(ctx)
		if err == nil && unwritten {
			if live, err = w.get(ctx); err != nil && w.kindRemoved(ctx, err) {
				return nil
			}
		}
		if meta.IsNoMatchError(err) && w.op != deletion {
			w.report(awaiters.Verdict{State: awaiters.Missing, Message: "its kind is not served yet"})
		}
		return err
	})

	switch unserved := meta.IsNoMatchError(err); {
	case unserved && bounded.Err() != nil:
		return w.expired(ctx, awaiters.Verdict{State: awaiters.Missing, Message: "its kind is not served", Try: "check its apiVersion and kind, and that its CRD is installed"}), true
	case unserved:
		return w.gone("its kind is not served"), true
	case err != nil:
		return w.interrupted(ctx, err), true
	case !unwritten:
		err = w.configure(w.written)
	case live == nil:
		return w.gone("it does not exist"), true
	case w.written.GetUID() != "" && w.written.GetUID() != live.GetUID():
		return w.gone("another object has taken its name"), true
	default:
		err = w.adopt(live)
	}
	if err != nil {
		return ending{reason: ErrInvalid, cause: err}, true
	}
	return ending{}, false
}

func (w *wait) worthAnotherTry(err error) bool {
	elapsed := w.client.clock.Since(w.began)
	if meta.IsNoMatchError(err) {
		return w.op == following || w.op != deletion && elapsed < unknownKindGrace
	}
	var status apierrors.APIStatus
	if errors.As(err, &status) && !apierrors.IsUnauthorized(err) && !apierrors.IsNotFound(err) {
		kube.ClusterOf(w.client).MarkReached()
	}
	return retry.Transient(err) && kube.ClusterOf(w.client).MayRetry(elapsed)
}

func (w *wait) untilDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	return clock.WithTimeout(ctx, w.client.clock, w.client.clock.Until(w.deadline()))
}

// request bounds one call to the API server.
func (w *wait) request(ctx context.Context, call func(context.Context) error) error {
	return kube.Within(ctx, w.client.clock, requestTimeout, call)
}

// resolve learns how the object's kind is served, and the rules on its CRD.
func (w *wait) resolve(ctx context.Context) error {
	return w.request(ctx, func(ctx context.Context) (err error) {
		gvk := w.ref.GroupVersionKind()
		w.resource, err = kube.ClusterOf(w.client).Resolver.Resolve(ctx, gvk)
		if meta.IsNoMatchError(err) && (w.op == deletion || w.op == reading) { // it may live on in another version
			w.resource, err = kube.ClusterOf(w.client).Resolver.Resolve(ctx, gvk.GroupKind().WithVersion(""))
		}
		if err != nil {
			return err
		}
		if w.resource.HasStatus != nil { // so it came from the cluster, not from a host's mapper
			kube.ClusterOf(w.client).MarkReached()
		}
		switch {
		case !w.resource.Namespaced:
			w.ref.Namespace = ""
		case w.ref.Namespace == "":
			w.ref.Namespace = metav1.NamespaceDefault
		}
		if resources.BuiltIn(gvk.Group) {
			return nil
		}
		return w.readDefinition(ctx)
	})
}

// get reads the object live. It returns nil if the API server says that there is none.
func (w *wait) get(ctx context.Context) (live *unstructured.Unstructured, err error) {
	err = w.request(ctx, func(ctx context.Context) (err error) {
		live, err = kube.ClusterOf(w.client).Dynamic.Resource(w.resource.GroupVersionResource).Namespace(w.ref.Namespace).Get(ctx, w.ref.Name, metav1.GetOptions{})
		return err
	})
	if err != nil && !kube.IsAbsent(err) {
		return nil, err
	}
	kube.ClusterOf(w.client).MarkReached()
	if err != nil {
		return nil, nil
	}
	return live, nil
}

// kindRemoved reports whether a bare 404 is due to the removal of the object's CRD.
func (w *wait) kindRemoved(ctx context.Context, err error) bool {
	if !apierrors.IsNotFound(err) {
		return false
	}
	ctx, cancel := w.untilDeadline(ctx)
	defer cancel()
	gvk := w.ref.GroupVersionKind()
	kube.ClusterOf(w.client).Resolver.Forget(gvk)
	return meta.IsNoMatchError(w.request(ctx, func(ctx context.Context) error {
		_, err := kube.ClusterOf(w.client).Resolver.Resolve(ctx, gvk.GroupKind().WithVersion(""))
		return err
	}))
}
