// Package transport is the HTTP layers that we put around a host's own. They end a request when its context
// does, even during a login, and pass on the response headers that client-go hides.
package transport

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

// Listener is told what responses show of the API server.
type Listener struct {
	// Busy is called for each 429.
	Busy func()
	// Date is given the Date header of each success. That of an error may be a proxy's.
	Date func(header string)
}

// NewClient returns the configuration's client, between our two layers. It keeps login up to date.
func NewClient(config rest.Config, login *Login, listener Listener) (*http.Client, error) {
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return observer{next, listener} })
	client, err := rest.HTTPClientFor(&config)
	if err != nil {
		return nil, err
	}
	return &http.Client{Transport: abandoner{client.Transport, login, credentialSource(config)}}, nil
}

// NoteFormat returns a context for one request, and a function that tells whether its response is in protobuf.
func NoteFormat(ctx context.Context) (_ context.Context, isProtobuf func() bool) {
	seen := &exchange{}
	return context.WithValue(ctx, exchangeKey{}, seen), seen.protobuf.Load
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
	next     http.RoundTripper
	listener Listener
}

func (o observer) RoundTrip(request *http.Request) (*http.Response, error) {
	e := exchangeOf(request.Context())
	e.sent.Store(true)
	e.retryAfter.Store(0)
	response, err := o.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusTooManyRequests {
		o.listener.Busy()
	}
	if response.StatusCode < http.StatusMultipleChoices {
		o.listener.Date(response.Header.Get("Date"))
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

// WritesOnce keeps client-go from repeating a write by itself. Its pause would count as part of the request.
func WritesOnce(client rest.Interface) rest.Interface { return writesOnce{client} }

type writesOnce struct{ rest.Interface }

func (w writesOnce) Post() *rest.Request   { return w.Interface.Post().MaxRetries(0) }
func (w writesOnce) Put() *rest.Request    { return w.Interface.Put().MaxRetries(0) }
func (w writesOnce) Delete() *rest.Request { return w.Interface.Delete().MaxRetries(0) }
func (w writesOnce) Patch(kind types.PatchType) *rest.Request {
	return w.Interface.Patch(kind).MaxRetries(0)
}
