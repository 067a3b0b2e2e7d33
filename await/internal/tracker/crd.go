package tracker

import (
	"context"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/flight"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// crdLifetime is short, since the same run may change a CRD's annotations.
const crdLifetime = 5 * time.Second

// crdCache shares the reads of CRDs between waits.
type crdCache struct {
	known sync.Map // schema.GroupVersionResource to crd
	reads flight.Group[schema.GroupVersionResource, crd]
}

// crd is what a wait needs of a CRD. It is empty if RBAC hides the CRD, or the API is an aggregated one.
type crd struct {
	annotations map[string]string
	hasStatus   *bool
	promises    awaiters.Reporting
	read        time.Time
}

func (s *Source) crd(ctx context.Context, resource schema.GroupVersionResource) (crd, error) {
	cached, _ := s.crds.known.Load(resource)
	if known, ok := cached.(crd); ok && s.Clock.Since(known.read) < crdLifetime {
		return known, nil
	}
	return s.crds.reads.Do(ctx, resource, func() (crd, error) {
		found := crd{read: s.Clock.Now()}
		var object *unstructured.Unstructured
		err := s.Cluster.Request(ctx, s.Clock, requestTimeout, func(ctx context.Context) (err error) {
			object, err = s.Cluster.Dynamic.Resource(resources.CRDs).Get(ctx, resource.GroupResource().String(), metav1.GetOptions{})
			return err
		})
		switch {
		case apierrors.IsForbidden(err) || kube.IsAbsent(err):
		case err != nil:
			return found, err
		default:
			found.annotations = object.GetAnnotations()
			delete(found.annotations, "kubectl.kubernetes.io/last-applied-configuration")
			versions, _ := status.Field(object.Object, "spec", "versions").([]any)
			for _, version := range versions {
				if status.Field(version, "name") == resource.Version {
					_, hasStatus := status.Map(version, "subresources")["status"]
					found.hasStatus, found.promises = &hasStatus, promisedBy(version)
				}
			}
		}
		s.crds.known.Store(resource, found)
		return found, nil
	})
}

// probeStatus finds out whether a kind has a status subresource, which a host's mapper does not say.
// Nil means unknown.
func (s *Source) probeStatus(ctx context.Context, at Location) *bool {
	_, err := s.Cluster.Dynamic.Resource(at.GroupVersionResource).Namespace(at.Namespace).Get(ctx, at.Name, metav1.GetOptions{}, "status")
	if !apierrors.IsNotFound(err) {
		return nil
	}
	live, _ := s.get(ctx, at) // only if the object exists does the 404 prove that there is none
	return ptr.To(live == nil)
}
