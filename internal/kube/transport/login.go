package transport

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/attempt"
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

// Login remembers the last request that was given up while it waited for its credentials. The zero value is ready for use.
type Login struct {
	stalled atomic.Pointer[attempt.Attempt[*http.Response]]
}

// StalledWithin reports whether a request is still waiting for its credentials, or was less than d ago. A person may be logging in.
func (l *Login) StalledWithin(d time.Duration) bool {
	stalled := l.stalled.Load() //nolint:bodyclose // the abandoner has seen to that
	return stalled != nil && (!stalled.HasEnded() || clock.Real().Since(stalled.Ended) < d)
}

// abandoner is the transport's outermost layer. It returns when a request's context ends, which
// client-go's credential plugins do not, and a host's own layers may not.
type abandoner struct {
	next   http.RoundTripper
	login  *Login
	source string
}

func (a abandoner) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	stalled := a.login.stalled.Load()
	if stalled != nil && !stalled.EndsBefore(ctx) { // or each try would leave a goroutine behind
		return nil, fmt.Errorf("%w: %w", loginError{a.source}, context.Cause(ctx))
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	try := attempt.Start(func() (*http.Response, error) { return a.next.RoundTrip(request) })
	response, err := try.Result(ctx, func(late *http.Response) { _ = late.Body.Close() })
	if err == nil || try.HasEnded() || a.source == "" || !awaitsCredentials(ctx) {
		return response, err
	}
	a.login.stalled.Store(try)
	return nil, fmt.Errorf("%w: %w", loginError{a.source}, err)
}

// WrappedRoundTripper lets client-go reach the transport, to close idle connections.
func (a abandoner) WrappedRoundTripper() http.RoundTripper { return a.next }
