package core

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func orderOf(annotations map[string]string) (Order, error) {
	object := &unstructured.Unstructured{}
	object.SetAnnotations(annotations)
	return OrderOf(object)
}

func TestOrderOf(t *testing.T) {
	order, err := orderOf(map[string]string{
		"kubeawait.io/wave": " -1", "argocd.argoproj.io/sync-wave": "3",
		DependsOnKey: "apps/namespaces/shop/Deployment/db,\n /namespaces/shop/Secret/key, rbac.authorization.k8s.io/ClusterRole/system:view,",
	})
	require.NoError(t, err)
	assert.Equal(t, Order{Wave: -1, DependsOn: []Key{
		{"apps", "Deployment", "shop", "db"}, {"", "Secret", "shop", "key"}, {"rbac.authorization.k8s.io", "ClusterRole", "", "system:view"},
	}}, order)

	order, err = orderOf(map[string]string{"kubeawait.io/wave": "", "argocd.argoproj.io/sync-wave": "3"})
	require.NoError(t, err)
	assert.Equal(t, 3, order.Wave)
}

func TestAMalformedOrderIsNamed(t *testing.T) {
	for _, reference := range []string{
		"db", "Deployment/db", "apps/v1/Deployment/db", "apps/v1/namespaces/shop/Deployment/db", "apps/namespace/shop/Deployment/db",
		"apps/namespaces//Deployment/db", "apps/namespaces/shop/Deployment/", "apps/namespaces/shop/Deployment/..", "/Secret/a /Secret/b",
	} {
		order, err := orderOf(map[string]string{DependsOnKey: reference + ",/Namespace/shop"})
		require.ErrorContains(t, err, DependsOnKey+`: cannot use "`+reference)
		assert.Equal(t, []Key{{Kind: "Namespace", Name: "shop"}}, order.DependsOn)
	}
	_, err := orderOf(map[string]string{"argocd.argoproj.io/sync-wave": "1.5"})
	require.ErrorContains(t, err, `argocd.argoproj.io/sync-wave: cannot use "1.5"`)
}
