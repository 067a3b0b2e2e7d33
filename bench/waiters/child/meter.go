package child

import (
	"io"
	"net/http"
	"sync/atomic"
)

// Traffic is what a waiter asked of the API server. Every attempt is a request.
type Traffic struct {
	// Reads are the GET requests that are not watches: gets, lists and discovery.
	Watches, Reads, Writes int64
	// Bytes is the size of the response bodies, once decompressed, as far as they were read.
	Bytes int64
}

type meter struct{ watches, reads, writes, bytes atomic.Int64 }

func (m *meter) traffic() Traffic {
	return Traffic{Watches: m.watches.Load(), Reads: m.reads.Load(), Writes: m.writes.Load(), Bytes: m.bytes.Load()}
}

type meteredTransport struct {
	next  http.RoundTripper
	meter *meter
}

func (t meteredTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	switch {
	case request.Method != http.MethodGet:
		t.meter.writes.Add(1)
	case request.URL.Query().Get("watch") == "true":
		t.meter.watches.Add(1)
	default:
		t.meter.reads.Add(1)
	}
	response, err := t.next.RoundTrip(request)
	if err == nil {
		response.Body = meteredBody{ReadCloser: response.Body, meter: t.meter}
	}
	return response, err
}

// WrappedRoundTripper lets client-go reach the transport underneath.
func (t meteredTransport) WrappedRoundTripper() http.RoundTripper { return t.next }

type meteredBody struct {
	io.ReadCloser
	meter *meter
}

func (b meteredBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.meter.bytes.Add(int64(n))
	return n, err
}
