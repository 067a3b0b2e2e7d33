package apply

import (
	"cmp"
	"context"
	"maps"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/status"
)

// RemoveOptions adjusts [Client.Remove].
type RemoveOptions struct {
	// Namespace is that of an object that names none. Empty means "default".
	Namespace string
	// Propagation applies unless pulumi.com/deletionPropagationPolicy names another.
	// Empty means the foreground, so that the object outlasts its pods.
	Propagation metav1.DeletionPropagation
	// Await holds the options of the wait that will follow, to be validated first.
	Await []await.Option
}

// Remove asks for an object's deletion, and does not wait for it. If the object has
// a UID, no other object of its name is touched. Remove returns what to pass to
// [await.Client.Delete], or nil if the object is already gone.
func (c *Client) Remove(ctx context.Context, object *unstructured.Unstructured, options RemoveOptions) (*unstructured.Unstructured, error) {
	ctx, options.Await = c.redacting(ctx, options.Await, options.Namespace, object)
	t, err := newTarget(object, options.Namespace)
	if err != nil {
		return nil, err
	}
	if err := c.check(t, options.Await); err != nil {
		return nil, err
	}
	if err := c.locate(ctx, t); err != nil {
		return nil, err
	}
	if err := c.readBefore(ctx, t, object.GetUID() != ""); err != nil {
		return nil, err
	}
	if t.unread {
		t.live = shallowCopy(object)
		t.live.SetNamespace(t.ref.Namespace)
	}
	if t.live == nil || object.GetUID() != "" && object.GetUID() != t.live.GetUID() {
		return nil, nil
	}
	if requested, err := c.remove(ctx, t, options.Propagation); !requested {
		return nil, err
	}
	return t.doomed(), nil
}

// remove asks for the deletion of t.live, and reports whether it was there to delete.
// Behind a fence, another version of it does not count.
func (c *Client) remove(ctx context.Context, t *target, propagation metav1.DeletionPropagation) (requested bool, err error) {
	propagation = cmp.Or(t.settings.Propagation, propagation, metav1.DeletePropagationForeground)
	request := metav1.DeleteOptions{PropagationPolicy: &propagation, Preconditions: metav1.NewUIDPreconditions(string(t.live.GetUID()))}
	if version := t.live.GetResourceVersion(); t.fence != nil && version != "" {
		request.Preconditions.ResourceVersion = &version
	}
	err = c.call(ctx, t.retries(passing), func(ctx context.Context) error {
		err := c.resource(t).Delete(ctx, t.ref.Name, request)
		switch {
		case err == nil:
			requested = true
		case kube.IsAbsent(err), apierrors.IsNotFound(err) && c.withdrawn(ctx, t.resource),
			apierrors.IsConflict(err) && strings.Contains(strings.ToLower(err.Error()), "precondition"):
			return nil
		}
		return err
	})
	return requested, c.explain(ctx, t, err)
}

// doomed returns t.live with the annotations of the manifest in place of its own,
// since those are the settings that were checked.
func (t *target) doomed() *unstructured.Unstructured {
	object := shallowCopy(t.live)
	metadata := status.Map(object.Object, "metadata")
	delete(metadata, "annotations")
	if annotations := status.Map(t.manifest.Object, "metadata", "annotations"); annotations != nil {
		metadata["annotations"] = maps.Clone(annotations)
	}
	return object
}
