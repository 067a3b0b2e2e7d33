package kube_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
)

func serve(t *testing.T, handler http.HandlerFunc) *kube.Cluster {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	cluster, err := kube.New(&rest.Config{Host: server.URL + "/proxy"})
	require.NoError(t, err)
	return cluster
}

func TestWatchDecodesEventsAndErrors(t *testing.T) {
	asked := make(chan string, 1)
	cluster := serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked <- r.URL.RequestURI()
		_, _ = fmt.Fprint(w, `{"type":"ADDED","object":{"kind":"ReplicaSet","metadata":{"generation":3}}}
			{"type":"ERROR","object":{"apiVersion":"v1","kind":"Status","status":"Failure","reason":"Expired","code":410}} {"login":"required"}`)
	})
	events, err := cluster.Lister(resources.ReplicaSets, "shop", kube.Form{}).Watch(t.Context(), metav1.ListOptions{ResourceVersion: "7", LabelSelector: "a=b"})
	require.NoError(t, err)
	defer events.Close()
	require.Equal(t, "/proxy/apis/apps/v1/namespaces/shop/replicasets?labelSelector=a%3Db&resourceVersion=7&watch=true", <-asked)

	kind, added, err := events.Decode()
	require.NoError(t, err)
	require.Equal(t, watch.Added, kind)
	require.EqualValues(t, 3, added.(metav1.Object).GetGeneration())
	_, refusal, err := events.Decode()
	require.NoError(t, err)
	require.True(t, apierrors.IsResourceExpired(apierrors.FromObject(refusal)))
	_, _, err = events.Decode()
	require.Error(t, err, "what is no event must end the watch")
}

func TestRefusedWatchKeepsItsReason(t *testing.T) {
	cluster := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusForbidden)
		_, _ = fmt.Fprint(w, `{"apiVersion":"v1","kind":"Status","status":"Failure","reason":"Forbidden","code":403}`)
	})
	_, err := cluster.Lister(resources.Nodes, "", kube.Form{}).Watch(t.Context(), metav1.ListOptions{})
	require.True(t, apierrors.IsForbidden(err), "%v", err)
}
