package kube

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/clock"
)

// credentialSource names what gives the credentials, or returns "" if they are at hand.
func credentialSource(config rest.Config) string {
	switch {
	case config.ExecProvider != nil:
		return fmt.Sprintf("the credential plugin %q", config.ExecProvider.Command)
	case config.AuthProvider != nil:
		return fmt.Sprintf("the auth provider %q", config.AuthProvider.Name)
	}
	return ""
}

// loginError is that of a request which never got its credentials.
type loginError struct{ source string }

func (e loginError) Error() string { return e.source + " has not answered" }

// attempt is a request that runs on a goroutine of its own.
type attempt struct {
	done chan struct{}
	// These are set once done is closed.
	response *http.Response
	err      error
	ended    time.Time
}

// slowLogin holds the last request that was given up while it waited for its credentials.
type slowLogin struct{ atomic.Pointer[attempt] }

// explainsSilence reports whether the cluster has had too little chance to answer. A person may be logging in.
func (l *slowLogin) explainsSilence() bool {
	stalled := l.Load()
	if stalled == nil {
		return false
	}
	select {
	case <-stalled.done:
		return clock.Real().Since(stalled.ended) < FirstContact
	default:
		return true
	}
}

// abandoner is the transport's outermost layer. It returns when a request's context ends, which
// client-go's credential plugins do not, and a host's own layers may not.
type abandoner struct {
	next   http.RoundTripper
	login  *slowLogin
	source string
}

func (a abandoner) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	if stalled := a.login.Load(); stalled != nil && !stalled.endsBefore(ctx) { // or each try would leave a goroutine behind
		return nil, fmt.Errorf("%w: %w", loginError{a.source}, ctx.Err())
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	try := &attempt{done: make(chan struct{})}
	go func() {
		defer close(try.done)
		try.response, try.err = a.next.RoundTrip(request) //nolint:bodyclose // by the caller, or below
		try.ended = clock.Real().Now()
	}()
	if try.endsBefore(ctx) {
		return try.response, try.err
	}
	go func() {
		<-try.done
		if try.err == nil {
			_ = try.response.Body.Close()
		}
	}()
	if a.source == "" || !awaitsCredentials(ctx) {
		return nil, ctx.Err()
	}
	a.login.Store(try)
	return nil, fmt.Errorf("%w: %w", loginError{a.source}, ctx.Err())
}

// endsBefore blocks until the attempt or ctx has ended, and reports whether the attempt has.
func (try *attempt) endsBefore(ctx context.Context) bool {
	select {
	case <-try.done:
	case <-ctx.Done():
	}
	select {
	case <-try.done:
		return true
	default:
		return false
	}
}

// WrappedRoundTripper lets client-go reach the transport, to close idle connections.
func (a abandoner) WrappedRoundTripper() http.RoundTripper { return a.next }
