package writer

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/kube"
)

// Edit changes an object and stores it. It begins with the input's Live, and reads the object only if someone else has written it
// since, or a try has failed. change gets a copy of the object and true, or else a copy of the manifest. It returns whether the object
// should exist. Edit returns the server's answer, or nil if no object is left.
func (w Writer) Edit(ctx context.Context, in core.Input, dryRun bool, change func(*unstructured.Unstructured, bool) (bool, error),
) (answer *unstructured.Unstructured, _ error) {
	again := func(err error, elapsed time.Duration) bool {
		return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || transientForWrite(err, elapsed)
	}
	stale := false
	err := w.request(ctx, in, again, func(ctx context.Context) (err error) {
		if stale {
			in.Live, err = w.resource(in).Get(ctx, in.Ref.Name, metav1.GetOptions{})
		}
		if err != nil && !kube.IsAbsent(err) {
			return err
		}
		stale = true
		answer, err = w.editOnce(ctx, in, dryRun, change)
		return err
	})
	return answer, err
}

// editOnce fails with a conflict, or because the object exists, unless the cluster still has what the input's Live says.
func (w Writer) editOnce(ctx context.Context, in core.Input, dryRun bool, change func(*unstructured.Unstructured, bool) (bool, error),
) (answer *unstructured.Unstructured, _ error) {
	var dry []string
	if dryRun {
		dry = dryRunAll
	}
	exists, object := in.Live != nil, in.Manifest
	if exists {
		object = in.Live
	}
	object = core.ShallowCopy(object)
	wanted, err := change(object, exists)
	switch version := object.GetResourceVersion(); {
	case err != nil, !exists && !wanted:
	case !exists:
		answer, err = w.resource(in).Create(ctx, object, metav1.CreateOptions{FieldManager: core.DefaultManager, DryRun: dry})
	case !wanted:
		unchanged := &metav1.Preconditions{ResourceVersion: &version}
		err = w.resource(in).Delete(ctx, in.Ref.Name, metav1.DeleteOptions{Preconditions: unchanged, DryRun: dry})
	default:
		answer, err = w.resource(in).Update(ctx, object, metav1.UpdateOptions{FieldManager: core.DefaultManager, DryRun: dry})
	}
	if exists && kube.IsAbsent(err) { // deleted since we read it
		return nil, apierrors.NewConflict(in.Resource.GroupResource(), in.Ref.Name, err)
	}
	return answer, err
}
