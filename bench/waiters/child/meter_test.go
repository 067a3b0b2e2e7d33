package child

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestMeterSortsRequestsAndCountsBodies(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "0123456789") }))
	defer server.Close()
	var run Run
	client := http.Client{Transport: run.Meter(server.Client().Transport)}
	for _, call := range []struct{ method, path string }{
		{http.MethodGet, "/pods?limit=1&watch=true"},
		{http.MethodGet, "/pods"}, {http.MethodGet, "/pods/watch?watch=false"},
		{http.MethodPatch, "/pods/a"}, {http.MethodPost, "/pods"}, {http.MethodDelete, "/pods/a"},
	} {
		request, err := http.NewRequestWithContext(t.Context(), call.method, server.URL+call.path, nil)
		if err != nil {
			t.Fatal(err)
		}
		response, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, response.Body)
		response.Body.Close()
	}
	if got, want := run.meter.traffic(), (Traffic{Watches: 1, Reads: 2, Writes: 3, Bytes: 60}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
