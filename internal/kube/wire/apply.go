package wire

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/internal/lazy"
)

// Apply makes a server-side apply. The dynamic client's Patch would parse the answer twice.
// With metadataOnly, the rest of the answer is left undecoded.
func (c Collection) Apply(ctx context.Context, name string, manifest []byte, options metav1.PatchOptions, metadataOnly bool) (*unstructured.Unstructured, error) {
	result := c.address(c.Client.Patch(types.ApplyPatchType)).Name(name).SetHeader("Accept", runtime.ContentTypeJSON).
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion).Body(manifest).Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	body, _ := result.Raw()
	answer, err := lazy.Parse(body, !metadataOnly)
	switch {
	case err != nil:
		return nil, apierrors.NewServiceUnavailable(err.Error())
	case answer.GetKind() == "Status" && answer.GetAPIVersion() == "v1":
		return nil, apierrors.FromObject(answer.Decode(nil))
	case metadataOnly:
		return answer.Unstructured, nil
	}
	return answer.Decode(nil), nil
}
