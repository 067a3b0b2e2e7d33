package oidc

import (
	"context"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/internal/kubeconfig/oidctest"
)

// setUp gives the test a cache folder of its own, and an issuer whose tokens last an hour.
func setUp(t *testing.T) (*clockwork.FakeClock, *oidctest.Issuer) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	clock := clockwork.NewFakeClock()
	return clock, oidctest.New(t, func() string { return oidctest.IDToken(clock.Now().Add(time.Hour)) })
}

func fixed(config Config) Kubeconfig { return Kubeconfig{Reread: func() Config { return config }} }

type persister func(map[string]string) error

func (p persister) Persist(config map[string]string) error { return p(config) }

func requireRefreshes(t *testing.T, login *Login) {
	t.Helper()
	token, err := login.idToken(t.Context())
	require.NoError(t, err)
	require.Equal(t, oidctest.IDToken(login.clock.Now().Add(time.Hour)), token)
}

func TestAReadOnlyKubeconfigLosesNoToken(t *testing.T) {
	clock, issuer := setUp(t)
	readOnly := fixed(issuer.Config())
	readOnly.Files = persister(func(map[string]string) error { return fs.ErrPermission })
	for range 3 { // each is another process
		requireRefreshes(t, New(clock, issuer.Config(), readOnly))
		clock.Advance(time.Hour)
	}
}

func TestTokensStayInMemoryIfNothingCanBeWritten(t *testing.T) {
	clock, issuer := setUp(t)
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("HOME", "")
	login := New(clock, issuer.Config(), fixed(issuer.Config()))
	for range 3 {
		requireRefreshes(t, login)
		clock.Advance(time.Hour)
	}
}

func TestASaveWaitsForALockedKubeconfig(t *testing.T) {
	clock, issuer := setUp(t)
	file, locked := Config(issuer.Config()), true
	login := New(clock, file, Kubeconfig{Reread: func() Config { return file }, Files: persister(func(config map[string]string) error {
		if locked {
			locked = false
			return fs.ErrExist
		}
		file = config
		return nil
	})})
	go func() {
		if clock.BlockUntilContext(t.Context(), 2) == nil { // the refresh's limit, and the pause
			clock.Advance(lockLimit / 2)
		}
	}()
	_, err := login.idToken(t.Context())
	require.NoError(t, err)
	assert.Equal(t, oidctest.RefreshToken(1), file["refresh-token"])
}

func TestTwoProcessesNeverSendTheSameToken(t *testing.T) {
	clock, _ := setUp(t)
	var second *Login
	ended := make(chan error, 1)
	issuer := oidctest.New(t, func() string {
		go func() {
			_, err := second.idToken(t.Context())
			ended <- err
		}()
		assert.NoError(t, clock.BlockUntilContext(t.Context(), 3)) // the limits of both refreshes, and the second's pause
		return oidctest.IDToken(clock.Now().Add(time.Hour))
	})
	second = New(clock, issuer.Config(), fixed(issuer.Config()))
	first := New(clock, issuer.Config(), fixed(issuer.Config()))
	requireRefreshes(t, first)
	clock.Advance(lockLimit / 2)
	require.NoError(t, <-ended)
	_, refused := issuer.Requests()
	assert.Zero(t, refused)
}

func TestTheLockOfAKilledProcessOnlyDelays(t *testing.T) {
	clock, issuer := setUp(t)
	login := New(clock, issuer.Config(), fixed(issuer.Config()))
	login.store.lock(t.Context())
	go func() {
		if clock.BlockUntilContext(t.Context(), 2) == nil {
			clock.Advance(lockLimit)
		}
	}()
	requireRefreshes(t, login)
}

func TestACancelledRequestLosesNoToken(t *testing.T) {
	clock, _ := setUp(t)
	ctx, cancel := context.WithCancel(t.Context())
	returned := make(chan struct{})
	issuer := oidctest.New(t, func() string {
		cancel()
		<-returned
		return oidctest.IDToken(clock.Now().Add(time.Hour))
	})
	login := New(clock, issuer.Config(), fixed(issuer.Config()))
	_, err := login.idToken(ctx)
	close(returned)
	require.ErrorIs(t, err, context.Canceled)
	requireRefreshes(t, login)
}

func TestASpentTokenIsNeitherShownNorSentAgain(t *testing.T) {
	clock, issuer := setUp(t)
	file := Config(issuer.Config())
	file["refresh-token"] = oidctest.RefreshToken(7)
	login := New(clock, file, Kubeconfig{Reread: func() Config { return file }})
	_, err := login.idToken(t.Context())
	require.EqualError(t, err, "the OIDC issuer refused a new token: invalid_grant spent: [redacted]; log in again")
	_, before := issuer.Requests()
	_, err = login.idToken(t.Context())
	require.ErrorContains(t, err, "invalid_grant")
	_, after := issuer.Requests()
	assert.Equal(t, before, after)

	file = issuer.Config() // the user logs in again
	requireRefreshes(t, login)
}

func TestWhyARefreshFails(t *testing.T) {
	clock, issuer := setUp(t)
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		clock.Advance(refreshLimit)
		<-r.Context().Done()
	}))
	defer silent.Close()
	for want, changes := range map[string]Config{
		"no refresh-token; log in again":   {"refresh-token": "", "id-token": "not a JWT"},
		"has no client-id":                 {"client-id": ""},
		"unknown authority":                {"idp-certificate-authority-data": ""},
		"404 Not Found":                    {"idp-issuer-url": issuer.Config()["idp-issuer-url"] + "/other"},
		"no answer from the issuer in 30s": {"idp-issuer-url": silent.URL},
		`takes the scope "openid"`:         oidctest.New(t, func() string { return "" }).Config(),
	} {
		config := Config(issuer.Config())
		maps.Copy(config, changes)
		_, err := New(clock, config, fixed(config)).idToken(t.Context())
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), oidctest.Secret)
	}
}
