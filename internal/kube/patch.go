package kube

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/internal/lazy"
)

// Apply is one server-side apply.
type Apply struct {
	Resource        Resource
	Namespace, Name string
	Body            []byte
	Options         metav1.PatchOptions
	// MetadataOnly leaves the rest of the answer undecoded.
	MetadataOnly bool
}

// Apply is the dynamic client's Patch, which parses each answer twice. It is not for a host's own clients.
func (c *Cluster) Apply(ctx context.Context, a Apply) (*unstructured.Unstructured, error) {
	at := collection{writesOnce{c.rest}, a.Resource.GroupVersionResource, a.Namespace}
	result := at.address(at.client.Patch(types.ApplyPatchType)).Name(a.Name).SetHeader("Accept", runtime.ContentTypeJSON).
		SpecificallyVersionedParams(&a.Options, metav1.ParameterCodec, metav1.SchemeGroupVersion).Body(a.Body).Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	body, _ := result.Raw()
	answer, err := lazy.Parse(body, !a.MetadataOnly)
	switch {
	case err != nil:
		return nil, apierrors.NewServiceUnavailable(err.Error())
	case answer.GetKind() == "Status" && answer.GetAPIVersion() == "v1":
		return nil, apierrors.FromObject(answer.Decode(nil))
	case a.MetadataOnly:
		return answer.Unstructured, nil
	}
	return answer.Decode(nil), nil
}
