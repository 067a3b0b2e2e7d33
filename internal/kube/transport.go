package kube

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

// httpClient returns the configuration's client, between two layers of our own.
func (c *Cluster) httpClient(config rest.Config) (*http.Client, error) {
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return observer{next, c} })
	client, err := rest.HTTPClientFor(&config)
	if err != nil {
		return nil, err
	}
	return &http.Client{Transport: abandoner{client.Transport, &c.login, credentialSource(config)}}, nil
}

// exchange is what the transport has seen of the requests that share a context.
type exchange struct {
	// sent is set once one has got its credentials.
	sent atomic.Bool
	// retryAfter is from the last response, in seconds, and status is its code.
	retryAfter, status atomic.Int32
	// protobuf says that the last success is in that format.
	protobuf atomic.Bool
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange {
	if e, found := ctx.Value(exchangeKey{}).(*exchange); found {
		return e
	}
	return &exchange{}
}

// awaitsCredentials reports whether the context's request is known not to have been sent.
func awaitsCredentials(ctx context.Context) bool {
	e, found := ctx.Value(exchangeKey{}).(*exchange)
	return found && !e.sent.Load()
}

// observer is the layer beneath the credentials.
type observer struct {
	next    http.RoundTripper
	cluster *Cluster
}

func (o observer) RoundTrip(request *http.Request) (*http.Response, error) {
	e := exchangeOf(request.Context())
	e.sent.Store(true)
	e.retryAfter.Store(0)
	response, err := o.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusTooManyRequests { // so the address is right
		o.cluster.MarkReached()
	}
	if response.StatusCode < http.StatusMultipleChoices { // an error's date may be a proxy's
		o.cluster.noteDate(response.Header.Get("Date"))
		e.protobuf.Store(strings.HasPrefix(response.Header.Get("Content-Type"), runtime.ContentTypeProtobuf))
	}
	if response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError {
		seconds, _ := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32) // zero if there is none
		e.retryAfter.Store(int32(seconds))
		e.status.Store(int32(response.StatusCode))
	}
	return response, nil
}

// WrappedRoundTripper lets client-go reach the transport, to cancel a request or close idle connections.
func (o observer) WrappedRoundTripper() http.RoundTripper { return o.next }

// writesOnce keeps client-go from repeating a write by itself. Its pause would count as part of the request.
type writesOnce struct{ rest.Interface }

func (w writesOnce) Post() *rest.Request   { return w.Interface.Post().MaxRetries(0) }
func (w writesOnce) Put() *rest.Request    { return w.Interface.Put().MaxRetries(0) }
func (w writesOnce) Delete() *rest.Request { return w.Interface.Delete().MaxRetries(0) }
func (w writesOnce) Patch(kind types.PatchType) *rest.Request {
	return w.Interface.Patch(kind).MaxRetries(0)
}
