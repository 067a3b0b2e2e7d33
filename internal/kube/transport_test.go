package kube_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/fakehttp"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/kube/transport"
	"github.com/kubeawait/kubeawait/internal/kube/wire"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/retry"
)

func answering(code int, body string, header ...string) fakehttp.Transport {
	return func(*http.Request) (*http.Response, error) {
		response := &http.Response{StatusCode: code, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(body))}
		if header != nil {
			response.Header.Set(header[0], header[1])
		}
		return response, nil
	}
}

func connect(t *testing.T, config rest.Config) *kube.Cluster {
	config.Host = "http://127.0.0.1"
	cluster, err := kube.New(&config)
	require.NoError(t, err)
	return cluster
}

const emptyList = `{"kind":"List"}`

func list(ctx context.Context, cluster *kube.Cluster, limit time.Duration) error {
	return transport.Within(ctx, clock.Real(), limit, func(ctx context.Context) error {
		_, _, err := cluster.Lister(resources.Pods, "", wire.Form{}).List(ctx, metav1.ListOptions{})
		return err
	})
}

func TestOnlyWatchesSkipTheHostsRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster, began := connect(t, rest.Config{Transport: answering(200, emptyList), QPS: 1, Burst: 1}), time.Now()
		for _, form := range []wire.Form{{}, {Typed: true}, {}, {Typed: true}} {
			pods := cluster.Lister(resources.Pods, "", form)
			_, _, err := pods.List(t.Context(), metav1.ListOptions{})
			require.NoError(t, err)
			events, err := pods.Watch(t.Context(), metav1.ListOptions{})
			require.NoError(t, err)
			events.Close()
		}
		require.Equal(t, 3*time.Second, time.Since(began), "four lists share one limit")
	})
}

func TestABusyServerIsReachedAndSaysWhenToRetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var requests atomic.Int32
		busy := answering(429, `{"apiVersion":"v1","kind":"Status","status":"Failure","reason":"TooManyRequests","code":429}`, "Retry-After", "30")
		cluster := connect(t, rest.Config{Transport: fakehttp.Transport(func(r *http.Request) (*http.Response, error) {
			requests.Add(1)
			return busy(r)
		})})
		began := time.Now()
		write := transport.Within(t.Context(), clock.Real(), time.Minute, func(ctx context.Context) error {
			return cluster.Dynamic.Resource(resources.Pods).Delete(ctx, "web", metav1.DeleteOptions{})
		})
		require.Zero(t, time.Since(began), "a write does not back off within its request")
		require.True(t, cluster.Reached())

		for _, err := range []error{write, list(t.Context(), cluster, 5*time.Second)} {
			require.True(t, apierrors.IsTooManyRequests(err), "%v", err)
			require.Equal(t, 30*time.Second, retry.Delay(1, err))
		}
		require.EqualValues(t, 2, requests.Load())
	})
}

// slowLogin is an auth provider that takes a minute for its first token, whatever becomes of the request.
type slowLogin struct{ done time.Time }

var logins atomic.Int32

func (slowLogin) Login() error { return nil }

func (l slowLogin) WrapTransport(next http.RoundTripper) http.RoundTripper {
	return fakehttp.Transport(func(r *http.Request) (*http.Response, error) {
		logins.Add(1)
		time.Sleep(time.Until(l.done))
		return next.RoundTrip(r)
	})
}

var errRegistering = rest.RegisterAuthProviderPlugin("slow", func(string, map[string]string, rest.AuthProviderConfigPersister) (rest.AuthProvider, error) {
	return slowLogin{time.Now().Add(time.Minute)}, nil
})

func TestASlowLoginKeepsTheDeadlineAndIsNoUnreachableCluster(t *testing.T) {
	require.NoError(t, errRegistering)
	synctest.Test(t, func(t *testing.T) {
		logins.Store(0)
		cluster, began := connect(t, rest.Config{Transport: answering(200, emptyList), AuthProvider: &clientcmdapi.AuthProviderConfig{Name: "slow"}}), time.Now()
		for try := 1; try <= 3; try++ {
			err := list(t.Context(), cluster, 10*time.Second)
			require.EqualError(t, err, `the auth provider "slow" has not answered`)
			require.Equal(t, time.Duration(try)*10*time.Second, time.Since(began))
			require.True(t, retry.Transient(err) && cluster.MayRetry(time.Since(began)))
		}
		require.EqualValues(t, 1, logins.Load(), "retries do not pile up behind it")
		require.NoError(t, list(t.Context(), cluster, time.Minute))
		time.Sleep(kube.FirstContact)
		require.False(t, cluster.MayRetry(time.Since(began)))
	})
}

func TestAHostsLayerThatHangsKeepsTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster, began := connect(t, rest.Config{Transport: fakehttp.Transport(func(r *http.Request) (*http.Response, error) {
			<-t.Context().Done()
			return answering(200, emptyList)(r)
		})}), time.Now()
		require.ErrorContains(t, list(t.Context(), cluster, time.Second), "no answer in 1s")
		require.Equal(t, time.Second, time.Since(began))
	})
}

func TestBusyWatchesAreReadInBatches(t *testing.T) {
	for busy, want := range map[bool]time.Duration{false: 10 * time.Millisecond, true: 150 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			body, server := io.Pipe()
			cluster := connect(t, rest.Config{Transport: fakehttp.Transport(func(*http.Request) (*http.Response, error) {
				return &http.Response{StatusCode: 200, Body: body}, nil
			})})
			events, err := cluster.Lister(resources.Pods, "", wire.Form{}).Watch(wire.InBatches(t.Context(), func() bool { return busy }), metav1.ListOptions{})
			require.NoError(t, err)
			defer events.Close()
			go func() {
				time.Sleep(10 * time.Millisecond)
				for range 100 { // one for each read, as over HTTP/1.1
					_, _ = io.WriteString(server, `{"type":"ADDED","object":{}}`)
				}
			}()
			began := time.Now()
			for range 100 {
				_, _, err := events.Decode()
				require.NoError(t, err)
			}
			require.Equal(t, want, time.Since(began))
		})
	}
}

func TestACancellationIsNoTransientError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		require.ErrorIs(t, list(ctx, connect(t, rest.Config{Transport: answering(429, "busy", "Retry-After", "30")}), time.Minute), context.Canceled)
	})
}
