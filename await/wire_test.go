package await_test

import (
	"context"
	"net"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/fakehttp"
)

func clientOn(sc scene, transport fakehttp.Transport) *await.Client {
	client, err := await.New(&rest.Config{Host: "http://127.0.0.1:1", Transport: transport, Timeout: s}, await.WithClock(sc.Clock()))
	require.NoError(sc.t, err)
	return client
}

func storedWidget() object {
	return plain("example.com/v1", "Widget", "w", set("1", "metadata", "uid"), set("7", "metadata", "resourceVersion"))
}

const widgetDiscovery = `{"kind":"APIResourceList","resources":[{"name":"widgets","kind":"Widget","namespaced":true},{"name":"widgets/status"}]}`

func TestRefusedConnectionIsAnErrorWithinSeconds(t *testing.T) {
	stage(t, func(sc scene) {
		client := clientOn(sc, func(*http.Request) (*http.Response, error) {
			return nil, &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}
		})
		wait := sc.start(client.Creation, storedWidget())
		require.ErrorIs(sc.t, wait.failure(), await.ErrUnobservable)
		require.ErrorContains(sc.t, wait.err, "connection refused")
		require.Less(sc.t, wait.at, 8*s)
	})
}

func TestOnlyTheServersOwnWordIsAbsence(t *testing.T) {
	for name, c := range map[string]struct {
		discovery, groups bool
		gone              bool
	}{
		"a proxy's 404 for everything":    {},
		"a proxy's 404 for the object":    {discovery: true, groups: true},
		"a kind that is no longer served": {groups: true, gone: true},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				client := clientOn(sc, func(r *http.Request) (*http.Response, error) {
					switch {
					case r.URL.Path == "/apis/example.com/v1" && c.discovery:
						return fakehttp.Reply(200, "application/json", widgetDiscovery)
					case r.URL.Path == "/apis" && c.discovery:
						return fakehttp.Reply(200, "application/json", `{"kind":"APIGroupList","groups":[{"name":"example.com","preferredVersion":{"version":"v1"}}]}`)
					case r.URL.Path == "/apis" && c.groups:
						return fakehttp.Reply(200, "application/json", `{"kind":"APIGroupList","groups":[]}`)
					case r.URL.Path == "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com":
						return fakehttp.Reply(403, "text/plain", "no")
					case c.gone && strings.Contains(r.URL.Path, "/namespaces/") && !strings.Contains(r.URL.Path, "widgets"):
						return fakehttp.Reply(200, "application/json", `{"apiVersion":"meta.k8s.io/v1","kind":"PartialObjectMetadataList","items":[]}`)
					}
					return fakehttp.Reply(404, "text/html", "<html>Not Found</html>")
				})
				result, err := client.Delete(sc.t.Context(), storedWidget(), await.Timeout(time.Minute))
				look, lookErr := client.Read(sc.t.Context(), storedWidget())
				if c.gone {
					require.NoError(sc.t, err)
					require.Equal(sc.t, []awaiters.State{awaiters.Gone, awaiters.Missing}, []awaiters.State{result.State, look.State})
				} else {
					require.ErrorIs(sc.t, err, await.ErrUnobservable)
					require.ErrorIs(sc.t, lookErr, await.ErrUnobservable)
				}
			})
		})
	}
}

func TestOpaqueResourceVersionsAreSettledByALiveRead(t *testing.T) {
	stage(t, func(sc scene) {
		widget := func(version, ready string) string {
			return `{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"namespace":"shop","name":"w","uid":"1","resourceVersion":"` + version +
				`"},"status":{"conditions":[{"type":"Ready","status":"` + ready + `"}]}}`
		}
		var mu sync.Mutex
		listed, live := widget("old", "True"), widget("written", "False")
		client := clientOn(sc, func(r *http.Request) (*http.Response, error) {
			if r.URL.Query().Has("watch") {
				_, limited := r.Context().Deadline()
				require.False(sc.t, limited, "the host's request timeout must not cut watches")
				<-r.Context().Done()
				return nil, context.Canceled
			}
			mu.Lock()
			defer mu.Unlock()
			switch r.URL.Path {
			case "/apis/example.com/v1":
				return fakehttp.Reply(200, "application/json", widgetDiscovery)
			case "/apis/example.com/v1/namespaces/shop/widgets":
				return fakehttp.Reply(200, "application/json", `{"apiVersion":"v1","kind":"List","items":[`+listed+`]}`)
			case "/apis/example.com/v1/namespaces/shop/widgets/w":
				return fakehttp.Reply(200, "application/json", live)
			}
			return fakehttp.Reply(403, "text/plain", "no")
		})
		wait := sc.start(client.Update, parse(live))
		sc.until(30 * s)
		wait.waiting()
		mu.Lock()
		listed, live = widget("new", "True"), widget("new", "True")
		mu.Unlock()
		<-wait.done
		require.NoError(sc.t, wait.err)
		require.Equal(sc.t, "new", wait.result.Object.GetResourceVersion())
	})
}

func TestTheAwaitedObjectKeepsFieldsThatClientGoDoesNotKnow(t *testing.T) {
	stage(t, func(sc scene) {
		claim := func(version, status string) string {
			return `{"apiVersion":"v1","kind":"PersistentVolumeClaim","metadata":{"namespace":"shop","name":"c","uid":"1","resourceVersion":"` + version +
				`"},"spec":{"future":[1]},"status":` + status + `}`
		}
		client := clientOn(sc, func(r *http.Request) (*http.Response, error) {
			switch {
			case r.URL.Path == "/api/v1":
				return fakehttp.Reply(200, "application/json", `{"kind":"APIResourceList","resources":[{"name":"persistentvolumeclaims","kind":"PersistentVolumeClaim","namespaced":true}]}`)
			case !strings.HasSuffix(r.URL.Path, "claims"):
				return fakehttp.Reply(403, "text/plain", "no")
			case r.URL.Query().Has("watch"):
				return fakehttp.Reply(200, "application/json", `{"type":"MODIFIED","object":`+claim("8", `{"future":"done"}`)+`}`)
			}
			return fakehttp.Reply(200, "application/json", `{"kind":"List","metadata":{"resourceVersion":"7"},"items":[`+claim("7", "{}")+`]}`)
		})
		result := sc.start(client.Creation, parse(claim("7", "{}")), await.WaitFor("jsonpath={.status.future}=done")).succeeds(0)
		require.Equal(sc.t, parse(claim("8", `{"future":"done"}`)), result.Object)
	})
}
