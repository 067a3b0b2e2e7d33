package await_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/await"
)

func TestATypeThatIsNotBuiltInNeedsAScheme(t *testing.T) {
	// Its package is under k8s.io, as a VerticalPodAutoscaler's is.
	typed := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: "web", Namespace: "shop", UID: "1"}}
	kind := schema.GroupVersionKind{Group: "autoscaling.k8s.io", Version: "v1", Kind: "VerticalPodAutoscaler"}
	scheme := runtime.NewScheme()
	require.ErrorIs(t, await.Validate(typed, await.Scheme(scheme)), await.ErrInvalid, "the scheme does not know it")

	scheme.AddKnownTypeWithName(kind, typed)
	result, err := await.Judge(typed, await.Scheme(scheme))
	require.NoError(t, err)
	assert.Equal(t, kind, result.Ref.GroupVersionKind())

	stage(t, func(sc scene) {
		_, err := sc.client.Delete(sc.t.Context(), typed)
		require.ErrorIs(sc.t, err, await.ErrInvalid, "a wrong guess is not served, and would count as deleted")
		require.ErrorContains(sc.t, err, "await.Scheme")
		require.Empty(sc.t, sc.Requests())
	})

	scheme.AddKnownTypeWithName(kind.GroupKind().WithVersion("v2"), typed)
	require.ErrorIs(t, await.Validate(typed, await.Scheme(scheme)), await.ErrInvalid, "it could be either")
}
