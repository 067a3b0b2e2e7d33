package apply

import (
	"net/http"
	"path"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/await"
)

func TestCategoriesComeFromDiscovery(t *testing.T) {
	group := func(name string, versions ...string) metav1.APIGroup {
		g := metav1.APIGroup{Name: name, PreferredVersion: metav1.GroupVersionForDiscovery{Version: versions[0]}}
		for _, version := range versions {
			g.Versions = append(g.Versions, metav1.GroupVersionForDiscovery{Version: version})
		}
		return g
	}
	batchDown := false
	s := &server{extra: func(request *http.Request) any {
		list := metav1.APIResourceList{TypeMeta: metav1.TypeMeta{Kind: "APIResourceList"}}
		switch dir := path.Dir(request.URL.Path); {
		case request.URL.Path == "/apis":
			return metav1.APIGroupList{TypeMeta: metav1.TypeMeta{Kind: "APIGroupList"}, Groups: []metav1.APIGroup{
				group("batch", "v1"), group("metrics.k8s.io", "v1beta1"), group("shop.example", "v2", "v1"),
			}}
		case dir == "/apis/metrics.k8s.io", dir == "/apis/batch" && batchDown:
			return answerOf(http.StatusServiceUnavailable, metav1.StatusReasonServiceUnavailable, "down")
		case dir == "/apis/shop.example":
			list.APIResources = []metav1.APIResource{
				{Name: "tills", Kind: "Till", Categories: []string{"shop"}, Verbs: []string{"list"}},
				{Name: "reviews", Kind: "Review", Categories: []string{"shop"}, Verbs: []string{"create"}},
				{Name: "shops", Kind: "Shop", Verbs: []string{"list"}},
			}
		}
		return list
	}}
	synctest.Test(t, func(t *testing.T) {
		kinds, err := s.client(t).ResolveKinds(t.Context(), "shop")
		require.NoError(t, err, "an aggregated API that is down is passed over")
		require.Len(t, kinds, 1)
		assert.Equal(t, "shop.example/v2, Kind=Till in shop", kinds[0].String()+" in "+kinds[0].Category)

		kind, err := s.client(t).Resolve(t.Context(), "shop")
		require.NoError(t, err)
		assert.Equal(t, "Shop", kind.Kind)

		batchDown = true
		_, err = s.client(t).ResolveKinds(t.Context(), "shop")
		assert.ErrorIs(t, err, await.ErrUnobservable, "a built-in group is not")
	})
}
