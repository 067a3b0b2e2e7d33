// Package oidctest is an OIDC issuer on loopback that, like Dex, accepts each refresh token only once.
package oidctest

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"
)

// Secret is part of the client's secret and of every refresh token, so that a test can look for a leak.
const Secret = "swordfish"

// Issuer is safe for concurrent use.
type Issuer struct {
	server *httptest.Server

	mu                  sync.Mutex
	refreshes, refusals int
}

// New starts an issuer that hands out what idToken returns.
func New(t *testing.T, idToken func() string) *Issuer {
	i := &Issuer{}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/openid-configuration", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"token_endpoint": "https://%s/token"}`, r.Host)
	})
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		given := r.FormValue("refresh_token")
		answer := map[string]string{"error": "invalid_grant"}
		if next := i.trade(given); next != "" {
			answer = map[string]string{"access_token": "unused", "id_token": idToken(), "refresh_token": next}
		} else {
			w.WriteHeader(http.StatusBadRequest)
		}
		_ = json.NewEncoder(w).Encode(answer) // the client reports a broken answer
	})
	i.server = httptest.NewTLSServer(mux)
	t.Cleanup(i.server.Close)
	return i
}

func (i *Issuer) trade(given string) (next string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if given != RefreshToken(i.refreshes) {
		i.refusals++
		return ""
	}
	i.refreshes++
	return RefreshToken(i.refreshes)
}

// Requests counts the refreshes that the issuer has granted, and the requests that it has refused.
func (i *Issuer) Requests() (granted, refused int) {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.refreshes, i.refusals
}

// RefreshToken returns the one that is good after so many refreshes.
func RefreshToken(refreshes int) string { return fmt.Sprintf("%s-%d", Secret, refreshes) }

// IDToken returns an unsigned token.
func IDToken(expiry time.Time) string {
	return "e30." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"exp": %d}`, expiry.Unix())) + "."
}

// Config returns an auth-provider's configuration with an expired ID token and the first refresh token.
func (i *Issuer) Config() map[string]string {
	return map[string]string{
		"idp-issuer-url": i.server.URL, "idp-certificate-authority-data": base64.StdEncoding.EncodeToString(Authority(i.server)),
		"client-id": "kubernetes", "client-secret": "client-" + Secret,
		"id-token": IDToken(time.Unix(1, 0)), "refresh-token": RefreshToken(0),
	}
}

// Kubeconfig returns one for an API server, whose user has [Issuer.Config].
func (i *Issuer) Kubeconfig(server string, authority []byte) string {
	config, _ := json.Marshal(i.Config()) // it has only strings
	return fmt.Sprintf(`current-context: main
contexts: [{name: main, context: {cluster: main, user: person}}]
clusters: [{name: main, cluster: {server: %q, certificate-authority-data: %q}}]
users: [{name: person, user: {auth-provider: {name: oidc, config: %s}}}]
`, server, base64.StdEncoding.EncodeToString(authority), config)
}

// Authority returns a server's certificate in PEM.
func Authority(server *httptest.Server) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
}
