package kube_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	restwatch "k8s.io/client-go/rest/watch"

	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/kube/wire"
	"github.com/kubeawait/kubeawait/internal/lazy"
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
	events, err := cluster.Lister(resources.ReplicaSets, "shop", wire.Form{}).Watch(t.Context(), metav1.ListOptions{ResourceVersion: "7", LabelSelector: "a=b"})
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
	_, err := cluster.Lister(resources.Nodes, "", wire.Form{}).Watch(t.Context(), metav1.ListOptions{})
	require.True(t, apierrors.IsForbidden(err), "%v", err)
}

// podServer answers a list or a watch of one pod in a format, with the API server's own encoders.
func podServer(t *testing.T, format string, pod *corev1.Pod) http.HandlerFunc {
	codecs := serializer.NewCodecFactory(resources.Scheme()).WithoutConversion()
	info, found := runtime.SerializerInfoForMediaType(codecs.SupportedMediaTypes(), format)
	require.True(t, found)
	encoder := codecs.EncoderForVersion(info.Serializer, corev1.SchemeGroupVersion)
	return func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, runtime.ContentTypeProtobuf+","+runtime.ContentTypeJSON, r.Header.Get("Accept"))
		if !r.URL.Query().Has("watch") {
			w.Header().Set("Content-Type", format)
			assert.NoError(t, encoder.Encode(&corev1.PodList{ListMeta: metav1.ListMeta{ResourceVersion: "7"}, Items: []corev1.Pod{*pod}}, w))
			return
		}
		w.Header().Set("Content-Type", format+";stream=watch")
		events := restwatch.NewEncoder(streaming.NewEncoder(info.StreamSerializer.NewFrameWriter(w), info.StreamSerializer), encoder)
		for _, event := range []watch.Event{
			{Type: watch.Added, Object: pod}, {Type: watch.Bookmark, Object: &corev1.Pod{}}, {Type: watch.Error, Object: &apierrors.NewResourceExpired("old").ErrStatus},
		} {
			assert.NoError(t, events.Encode(&event))
		}
	}
}

func TestTypedObjectsComeInEitherFormat(t *testing.T) {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Spec: corev1.PodSpec{NodeName: strings.Repeat("n", 10_000)}}
	nodeOf := func(object any) string {
		if partial, ok := object.(*lazy.Object); ok {
			object = resources.Typed(resources.Pods, partial.Decode(nil))
		}
		require.Equal(t, "Pod", object.(*corev1.Pod).Kind)
		return object.(*corev1.Pod).Spec.NodeName
	}
	for _, format := range []string{runtime.ContentTypeProtobuf, runtime.ContentTypeJSON} {
		t.Run(format, func(t *testing.T) {
			pods := serve(t, podServer(t, format, pod)).Lister(resources.Pods, "shop", wire.Form{Typed: true})
			items, list, err := pods.List(t.Context(), metav1.ListOptions{})
			require.NoError(t, err)
			require.Equal(t, "7", list.ResourceVersion)
			require.Equal(t, pod.Spec.NodeName, nodeOf(items[0]))

			events, err := pods.Watch(t.Context(), metav1.ListOptions{})
			require.NoError(t, err)
			defer events.Close()
			var objects []runtime.Object
			for _, want := range []watch.EventType{watch.Added, watch.Bookmark, watch.Error} {
				kind, object, err := events.Decode()
				require.NoError(t, err)
				require.Equal(t, want, kind)
				objects = append(objects, object)
			}
			require.Equal(t, []string{pod.Spec.NodeName, ""}, []string{nodeOf(objects[0]), nodeOf(objects[1])})
			require.True(t, apierrors.IsResourceExpired(apierrors.FromObject(objects[2])))
			_, _, err = events.Decode()
			require.ErrorIs(t, err, io.EOF)
		})
	}
}
