package apply

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/retry"
)

const pageSize = 200

// listing says which objects to list.
type listing struct {
	resource  kube.Resource
	namespace string // empty for all
	selector  string // of labels
	// metadataOnly leaves the rest on the server: for a Secret, its values.
	metadataOnly bool
}

// list visits each object, a page at a time. It returns the request's own error.
func (c *Client) list(ctx context.Context, l listing, again retryRule, visit func(*unstructured.Unstructured)) error {
	source := c.cluster.Dynamic.Resource(l.resource.GroupVersionResource).Namespace(l.namespace).List
	if l.metadataOnly {
		source = c.cluster.MetadataLister(l.resource, l.namespace)
	}
	for request := (metav1.ListOptions{LabelSelector: l.selector, Limit: pageSize}); ; {
		var page *unstructured.UnstructuredList
		err := c.call(ctx, again, func(ctx context.Context) (err error) {
			page, err = source(ctx, request)
			return err
		})
		if err != nil {
			return err
		}
		for i := range page.Items {
			visit(&page.Items[i])
		}
		request.Continue = page.GetContinue()
		if request.Continue == "" {
			return nil
		}
	}
}

// listAll is list for objects that the caller did not name. A resource that the cluster
// has stopped serving has none.
func (c *Client) listAll(ctx context.Context, l listing, visit func(*unstructured.Unstructured)) error {
	err := c.list(ctx, l, unlessBroken, visit)
	if apierrors.IsNotFound(err) && c.withdrawn(ctx, l.resource) {
		return nil
	}
	return c.explain(ctx, &target{}, err)
}

// unlessBroken is transient, but gives up on an API that keeps failing, as one does whose
// own server or conversion webhook is down.
func unlessBroken(err error, elapsed time.Duration) bool {
	broken := apierrors.IsServiceUnavailable(err) || apierrors.IsInternalError(err)
	return retry.Transient(err) && (!broken || elapsed < kindPatience)
}
