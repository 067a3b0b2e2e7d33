// Package oidc logs in with a kubeconfig's auth-provider "oidc".
//
// It stands in for client-go's plugin of that name, which loses the login where an issuer accepts each
// refresh token only once. That plugin drops the new token if it cannot write the kubeconfig, and never
// sees one that another process has saved. It also waits for the issuer without a time limit, and
// quotes the issuer's answer, tokens included.
package oidc

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/kubeawait/kubeawait/clock"
)

const (
	// refreshLimit bounds one refresh, including the saving of its tokens.
	refreshLimit = 30 * time.Second
	// expiryMargin is how long before its expiry a token is refreshed, since clocks differ.
	expiryMargin = 10 * time.Second
)

// Config is the "config" of a kubeconfig's auth-provider.
type Config map[string]string

type tokens struct{ ID, Refresh string }

func (c Config) tokens() tokens { return tokens{ID: c["id-token"], Refresh: c["refresh-token"]} }

// validAt reports whether the ID token is still good. The API server checks its signature.
func (t tokens) validAt(now time.Time) bool {
	parts := strings.Split(t.ID, ".")
	if len(parts) != 3 {
		return false
	}
	var claims struct{ Exp float64 }
	payload, err := base64.RawURLEncoding.DecodeString(parts[1])
	return err == nil && json.Unmarshal(payload, &claims) == nil && claims.Exp > float64(now.Add(expiryMargin).Unix())
}

// Login holds one user's tokens. It is safe for concurrent use.
type Login struct {
	clock  clock.Clock
	issuer issuer
	store  store

	// lock is held while it has an element. Unlike with a mutex, a request can stop waiting for it.
	lock chan struct{}
	// lastLoaded is what the store held when it was last read. It is behind current if a save has failed.
	current, lastLoaded tokens
	// refusal is the issuer's answer to the current refresh token, which is then not sent again.
	refusal *refusedError
}

// New returns a Login, without I/O.
func New(c clock.Clock, config Config, kubeconfig Kubeconfig) *Login {
	return &Login{
		clock: c, issuer: issuer(config), store: store{c, config, kubeconfig},
		lock: make(chan struct{}, 1), current: config.tokens(), lastLoaded: config.tokens(),
	}
}

// Wrap adds the ID token to each request that has no other credentials in its header.
func (l *Login) Wrap(next http.RoundTripper) http.RoundTripper { return transport{l, next} }

// idToken returns a valid token. If ctx ends, a refresh still runs to its end: the issuer may have
// revoked the old refresh token already.
func (l *Login) idToken(ctx context.Context) (string, error) {
	select {
	case l.lock <- struct{}{}:
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	if l.current.validAt(l.clock.Now()) {
		defer l.unlock()
		return l.current.ID, nil
	}
	var token string
	done := make(chan error, 1)
	go func() {
		defer l.unlock()
		ctx, cancel := clock.WithTimeout(context.WithoutCancel(ctx), l.clock, refreshLimit)
		defer cancel()
		err := l.renew(ctx)
		token = l.current.ID
		done <- err
	}()
	select {
	case err := <-done:
		return token, err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func (l *Login) unlock() { <-l.lock }

// renew takes the tokens that another process has saved, or else asks the issuer. It needs the lock held.
func (l *Login) renew(ctx context.Context) error {
	defer l.store.lock(ctx)()
	saved := l.store.load()
	if saved != l.lastLoaded {
		l.current, l.lastLoaded, l.refusal = saved, saved, nil
	}
	switch {
	case l.current.validAt(l.clock.Now()):
		return nil
	case l.refusal != nil:
		return l.refusal
	}
	fresh, err := l.issuer.refresh(ctx, l.current)
	if err != nil {
		errors.As(err, &l.refusal)
		return err
	}
	l.current = fresh
	l.store.save(ctx, fresh)
	if fresh.ID == "" {
		l.refusal = &refusedError{`its answer has no ID token, which takes the scope "openid"`}
		return l.refusal
	}
	return nil
}

type transport struct {
	login *Login
	next  http.RoundTripper
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Header.Get("Authorization") != "" {
		return t.next.RoundTrip(request)
	}
	token, err := t.login.idToken(request.Context())
	if err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	request = utilnet.CloneRequest(request)
	request.Header.Set("Authorization", "Bearer "+token)
	return t.next.RoundTrip(request)
}

// WrappedRoundTripper lets client-go find the connection beneath.
func (t transport) WrappedRoundTripper() http.RoundTripper { return t.next }
