// Package fakehttp answers HTTP requests in tests. It uses no network, and so works on fake time.
package fakehttp

import (
	"net/http"
	"net/http/httptest"
)

// Transport is a function as an [http.RoundTripper].
type Transport func(*http.Request) (*http.Response, error)

// RoundTrip calls the function.
func (f Transport) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// Reply is what a Transport returns for a response with that body.
func Reply(code int, contentType, body string) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	recorder.Header().Set("Content-Type", contentType)
	recorder.WriteHeader(code)
	_, _ = recorder.WriteString(body)
	return recorder.Result(), nil
}
