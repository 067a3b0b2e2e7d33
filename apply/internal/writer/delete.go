package writer

import (
	"cmp"
	"context"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/owned"
	"github.com/kubeawait/kubeawait/internal/owners"
	"github.com/kubeawait/kubeawait/internal/resources"
)

// Delete asks for the deletion of the live object, and reports whether it was there to delete.
// The UID is a precondition and, with sameVersion, so is the resourceVersion. If one fails, the answer is false.
//
// A built-in object is deleted in the foreground by default. A custom resource is not, since its operator may go on
// replacing its pods for as long as it exists. What it owns is noted first, so that the wait can outlast that.
func (w Writer) Delete(ctx context.Context, in core.Input, sameVersion bool) (requested bool, _ error) {
	propagation := cmp.Or(in.Settings.Propagation, metav1.DeletePropagationForeground)
	if !resources.BuiltIn(in.Kind().Group) {
		propagation = cmp.Or(in.Settings.Propagation, metav1.DeletePropagationBackground)
	}
	if dependents, listed := w.listDependents(ctx, in); listed {
		w.owned.Remember(in.Live.GetUID(), dependents)
	}
	options := metav1.DeleteOptions{PropagationPolicy: &propagation, Preconditions: metav1.NewUIDPreconditions(string(in.Live.GetUID()))}
	version := in.Live.GetResourceVersion()
	if sameVersion && version != "" {
		options.Preconditions.ResourceVersion = &version
	}
	err := w.request(ctx, in, transientForWrite, func(ctx context.Context) error {
		err := w.resource(in).Delete(ctx, in.Ref.Name, options)
		requested = err == nil
		changed := apierrors.IsConflict(err) && strings.Contains(strings.ToLower(err.Error()), "precondition")
		if changed || kube.IsAbsent(err) || w.kindRemoved(ctx, in.Resource, err) {
			return nil
		}
		return err
	})
	return requested, err
}

// Dependents returns what a live custom resource owns, at any depth, unless its deletion orphans that.
// What cannot be listed soon is left out: that must not keep the object from being deleted.
func (w Writer) Dependents(ctx context.Context, in core.Input) []owners.Object {
	dependents, _ := w.listDependents(ctx, in)
	return dependents
}

func (w Writer) listDependents(ctx context.Context, in core.Input) (_ []owners.Object, listed bool) {
	if !outlivedByDependents(in) {
		return nil, false
	}
	const retryFor = 5 * time.Second
	var graph owners.Graph
	again := func(err error, elapsed time.Duration) bool { return transient(err, elapsed) && elapsed < retryFor }
	err := w.reader.retry(ctx, again, func(ctx context.Context) (err error) {
		graph, err = w.owned.Recent(ctx, owned.Scope{Group: in.Kind().Group, Namespace: in.Ref.Namespace})
		return err
	})
	return graph.Beneath(in.Live.GetUID()), err == nil
}

// outlivedByDependents reports whether the garbage collector may delete an object's dependents after it has gone.
func outlivedByDependents(in core.Input) bool {
	return !resources.BuiltIn(in.Kind().Group) && in.Settings.Propagation != metav1.DeletePropagationOrphan
}

// Former is for an object that was found to be gone. If it is a custom resource whose dependents
// are not, Former sets Live to a reference with the UID that it had, which a wait can take.
func (w Writer) Former(ctx context.Context, in core.Input) (core.Input, error) {
	in.Live = nil
	if !in.Served() || !outlivedByDependents(in) {
		return in, nil
	}
	err := w.reader.Retry(ctx, in, func(ctx context.Context) error {
		uid, err := w.owned.Former(ctx, in.Resource, in.Ref.Namespace, in.Ref.Name)
		if uid != "" {
			in.Live = in.ServedRef().Object()
			in.Live.SetUID(uid)
		}
		return err
	})
	return in, err
}
