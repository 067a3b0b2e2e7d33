package await

import (
	"cmp"
	"context"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/flight"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
)

// definitionLifetime is short, since the same run may change a CRD's rules.
const definitionLifetime = 5 * time.Second

// definitions shares the reads of CRDs between waits.
type definitions struct {
	cache sync.Map // schema.GroupVersionResource to definition
	reads flight.Group[schema.GroupVersionResource, definition]
}

type definition struct {
	annotations map[string]string
	hasStatus   *bool
	read        time.Time
}

// readDefinition learns what the CRD says of the object. A role need not allow that.
func (w *wait) readDefinition(ctx context.Context) error {
	c, resource := w.client, w.resource.GroupVersionResource
	cached, _ := c.definitions.cache.Load(resource)
	d, ok := cached.(definition)
	if !ok || c.clock.Since(d.read) >= definitionLifetime {
		var err error
		if d, err = c.definitions.reads.Do(ctx, resource, func() (definition, error) { return c.fetchDefinition(ctx, resource) }); err != nil {
			return err
		}
	}
	w.definition = d.annotations
	w.resource.HasStatus = cmp.Or(d.hasStatus, w.resource.HasStatus) // discovery's answer may be older
	if w.resource.HasStatus == nil && w.found {                      // a host's mapper does not know subresources
		_, err := kube.ClusterOf(c).Dynamic.Resource(resource).Namespace(w.ref.Namespace).Get(ctx, w.ref.Name, metav1.GetOptions{}, "status")
		if apierrors.IsNotFound(err) {
			live, err := w.get(ctx)
			hasStatus := err != nil || live == nil
			w.resource.HasStatus = &hasStatus
		}
	}
	return nil
}

func (c *Client) fetchDefinition(ctx context.Context, resource schema.GroupVersionResource) (definition, error) {
	d := definition{read: c.clock.Now()}
	crd, err := kube.ClusterOf(c).Dynamic.Resource(resources.Definitions).Get(ctx, resource.GroupResource().String(), metav1.GetOptions{})
	switch {
	case apierrors.IsForbidden(err) || kube.IsAbsent(err): // absent: an aggregated API
	case err != nil:
		return d, err
	default:
		d.annotations = crd.GetAnnotations()
		delete(d.annotations, "kubectl.kubernetes.io/last-applied-configuration")
		field, _, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "versions")
		versions, _ := field.([]any)
		for _, item := range versions {
			if version, _ := item.(map[string]any); version["name"] == resource.Version {
				_, hasStatus, _ := unstructured.NestedFieldNoCopy(version, "subresources", "status")
				d.hasStatus = &hasStatus
			}
		}
	}
	c.definitions.cache.Store(resource, d)
	return d, nil
}
