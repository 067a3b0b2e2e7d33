package cluster

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

func TestAwaitEngine(t *testing.T) {
	runScenes(t, map[string]func(scene){
		"a shared cache that lags":        testLaggingCache,
		"a response that is cut off":      testResponseCutOff,
		"a host's own clients":            testHostsOwnClients,
		"a timeout":                       testTimesOut,
		"deleted during the wait":         testDeletedDuringTheWait,
		"a deletion blocked by finalizer": testBlockedDeletion,
		"a deletion and a namesake":       testDeletionAndNamesake,
		"a deletion in the foreground":    testForegroundDeletion,
	})
}

type responseHook struct {
	next http.RoundTripper
	hook func(*http.Request, *http.Response)
}

func (t responseHook) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(r)
	if err == nil {
		t.hook(r, response)
	}
	return response, err
}

// withResponseHook returns the scene with a Client whose every response passes through hook.
func withResponseHook(s scene, hook func(*http.Request, *http.Response)) scene {
	config := rest.CopyConfig(cluster.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return responseHook{next, hook} })
	return s.as(config)
}

func isWatch(r *http.Request) bool { return r.URL.Query().Get("watch") == "true" }

// A blockingBody passes nothing on while block is locked.
type blockingBody struct {
	io.ReadCloser
	block *sync.RWMutex
}

func (b blockingBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.block.RLock()
	defer b.block.RUnlock()
	return n, err
}

// The old Deployment is healthy and has observed its own generation: only its resourceVersion
// shows that it is older than the write.
func testLaggingCache(s scene) {
	var block sync.RWMutex
	var shared, askedByName atomic.Bool
	s = withResponseHook(s, func(r *http.Request, response *http.Response) {
		if isWatch(r) {
			response.Body = blockingBody{response.Body, &block}
		}
		selector, deployments := r.URL.Query().Get("fieldSelector"), strings.HasSuffix(r.URL.Path, "/deployments")
		if deployments && isWatch(r) && selector == "" {
			shared.Store(true)
		}
		if deployments && selector == "metadata.name=web" || strings.HasSuffix(r.URL.Path, "/deployments/web") {
			askedByName.Store(true)
		}
	})
	for i := range 5 {
		s.creation(s.deploy(sceneApp{kind: "Deployment", name: fmt.Sprint("idle-", i), spec: "replicas: 0, paused: true"}, imageV1),
			await.WaitSuspended()).says("waiting until it is resumed")
	}
	s.until("one watch of all Deployments", shared.Load)
	old := s.running(twoReplicas) // so the cache holds it, healthy

	block.Lock()
	open := sync.OnceFunc(block.Unlock)
	defer open()
	web := s.deploy(twoReplicas, imageGated)
	s.untilItHas(web, "{.status.observedGeneration} {.status.updatedReplicas}", "2 1")
	w := s.update(old, web).says("has not yet seen this change (generation 2, observed 1)")
	require.False(s, askedByName.Load(), "the wait should rest on the shared cache alone")

	open()
	w.says("2 old left")
	s.passProbes(2)
	require.Equal(s, "2 2 2 2", s.show(w.ready().Object, "{.status.observedGeneration} "+replicaCounts))
	s.runs(imageGated, imageGated)
}

// It stops the controllers of the whole cluster, so it is not parallel.
func TestAwaitTakesNoStatusOfAnEarlierGeneration(t *testing.T) {
	s := newScene(t)
	var apps []sceneApp
	var olds []*unstructured.Unstructured
	for _, kind := range []string{"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController"} {
		apps = append(apps, sceneApp{kind: kind, name: strings.ToLower(kind)})
		olds = append(olds, s.running(apps[len(apps)-1]))
	}

	resume := cluster.PauseControllers(t)
	var waits []*sceneWait
	for i, app := range apps {
		written := s.deploy(app, imageV2)
		waits = append(waits, s.update(olds[i], written).says("generation 2, observed 1"))
		require.Equal(t, awaiters.Unobserved, s.read(written).State, app.kind)
	}
	resume()
	for i, w := range waits {
		w.ready()
		s.has(olds[i], "{.status.observedGeneration}", "2")
	}
	s.runs(imageV2, imageV2, imageV2, imageV2, imageV2, imageV1, imageV1) // the last two kinds replace no pod
}

func testHostsOwnClients(s scene) {
	var err error
	s.client, err = await.NewForClients(cluster.Dynamic, restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(cluster.Client.Discovery())))
	require.NoError(s, err)
	s.running(twoReplicas)
	s.runs(imageV1, imageV1)

	// The mapper has cached a list of kinds without this one, and knows no subresources.
	serveWidgets(s, "", withStatus)
	old := applyWidget(s, 1)
	s.edit(old, widgetIsReady, "status")
	w := s.update(old, applyWidget(s, 2)).says("generation 2, observed 1")
	s.edit(old, "status: {observedGeneration: 2}", "status")
	w.ready()
}

// A server or a proxy that gives up half-way through a response resets its HTTP/2 stream.
func testResponseCutOff(s scene) {
	target, err := url.Parse(cluster.Config.Host)
	require.NoError(s, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.Transport, err = rest.TransportFor(cluster.Config)
	require.NoError(s, err)
	var cut atomic.Bool
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/deployments") && !cut.Swap(true) {
			_, _ = io.WriteString(w, `{"kind":`)
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, r)
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	s.Cleanup(server.Close)

	s.as(&rest.Config{Host: server.URL, Transport: server.Client().Transport}).running(twoReplicas)
	require.True(s, cut.Load())
	s.runs(imageV1, imageV1)
}

func testTimesOut(s scene) {
	web := s.deploy(sceneApp{kind: "Deployment", pod: "nodeSelector: {example.com/rack: none}"}, imageV1)
	s.creation(web, await.FailAfter(time.Millisecond)).says("cannot be scheduled").abandon()
	w := s.creation(web, await.Timeout(2*time.Second))
	w.fails(await.ErrTimeout)
	require.ErrorIs(s, w.err, context.DeadlineExceeded)
	require.Equal(s, web.GetUID(), w.result.Object.GetUID(), "the host needs it for its partial state")
	s.runs(imageV1 + " unready")
}

func testDeletedDuringTheWait(s scene) {
	web := s.deploy(twoReplicas, imageGated)
	w := s.creation(web).says("0 of 2 pods")
	s.remove(web, metav1.DeletePropagationBackground)
	w.fails(await.ErrGone)

	// A healthy object of the same name is not the object that was written.
	s.running(twoReplicas)
	s.creation(web).fails(await.ErrGone)
}

const sceneConfigMap = "apiVersion: v1, kind: ConfigMap, metadata: {namespace: NS, name: settings}"

func testBlockedDeletion(s scene) {
	object := s.apply(sceneConfigMap)
	removeFinalizer := addFinalizer(s, object)
	s.remove(object, metav1.DeletePropagationBackground)
	w := s.deletion(object).says("finalizer example.com/pin")
	s.deletion(object, await.Timeout(2*time.Second)).fails(await.ErrTimeout)
	s.has(object, "{.metadata.finalizers[*]}", "example.com/pin")
	removeFinalizer()
	w.endsAs(awaiters.Gone)
	require.False(s, s.exists(object))
}

func testDeletionAndNamesake(s scene) {
	object := s.apply(sceneConfigMap)
	s.remove(object, metav1.DeletePropagationBackground)
	namesake := s.apply(sceneConfigMap)
	s.deletion(object).endsAs(awaiters.Gone)
	require.Equal(s, awaiters.Gone, s.read(object).State)
	s.has(namesake, "{.metadata.uid}", string(namesake.GetUID()))
}

func testForegroundDeletion(s scene) {
	set := s.running(sceneApp{kind: "StatefulSet"})
	pod := podNamed(s, "web-0")
	removeFinalizer := addFinalizer(s, pod)
	s.remove(set, metav1.DeletePropagationForeground)
	w := s.deletion(set).says("waiting for 1 pod (web-0)")
	removeFinalizer()
	w.endsAs(awaiters.Gone)
	require.False(s, s.exists(set) || s.exists(pod))
}
