package kubeconfig

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/internal/kubeconfig/oidctest"
)

var validToken = oidctest.IDToken(time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC))

// login is a kubeconfig with an expired token, for a server that answers with a request's credentials.
type login struct {
	t      *testing.T
	issuer *oidctest.Issuer
	text   string
}

func newLogin(t *testing.T) login {
	t.Chdir(t.TempDir())
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Header.Get("Authorization"))
	}))
	t.Cleanup(server.Close)
	issuer := oidctest.New(t, func() string { return validToken })
	l := login{t, issuer, issuer.Kubeconfig(server.URL, oidctest.Authority(server))}
	require.NoError(t, os.WriteFile("config", []byte(l.text), 0o600))
	return l
}

// connect returns a function that makes a request, and checks its bearer token.
func (l login) connect(source Source) func(want string) {
	config, _, err := source.Load()
	require.NoError(l.t, err)
	client, err := rest.HTTPClientFor(config)
	require.NoError(l.t, err)
	return func(want string) {
		response, err := client.Get(config.Host)
		if assert.NoError(l.t, err) {
			defer response.Body.Close()
			sent, _ := io.ReadAll(response.Body)
			assert.Equal(l.t, "Bearer "+want, string(sent))
		}
	}
}

func (l login) refreshedOnce() {
	granted, refused := l.issuer.Requests()
	assert.Equal(l.t, [2]int{1, 0}, [2]int{granted, refused})
}

func TestOIDCTokensAreSavedInTheFile(t *testing.T) {
	l := newLogin(t)
	source := Source{Paths: []string{"config"}}
	request := l.connect(source)
	var requests sync.WaitGroup
	for range 8 {
		requests.Go(func() { request(validToken) })
	}
	requests.Wait()
	l.refreshedOnce()

	saved, err := source.Read()
	require.NoError(t, err)
	want := l.issuer.Config()
	want["id-token"], want["refresh-token"] = validToken, oidctest.RefreshToken(1)
	assert.Equal(t, want, saved.AuthInfos["person"].AuthProvider.Config)
}

func TestOIDCTokensOfContentsGoToNoFile(t *testing.T) {
	l := newLogin(t)
	t.Setenv("KUBECONFIG", "config")
	request := l.connect(Source{Contents: l.text})
	request(validToken)
	request(validToken)
	l.refreshedOnce()

	other, err := os.ReadFile("config")
	require.NoError(t, err)
	assert.Equal(t, l.text, string(other))
}

func TestAGivenTokenWinsOverOIDC(t *testing.T) {
	l := newLogin(t)
	source := Source{Paths: []string{"config"}}
	source.Overrides.AuthInfo.Token = "given"
	l.connect(source)("given")
}

func TestRemovedAuthProvidersNameTheirSuccessors(t *testing.T) {
	l := newLogin(t)
	for name, want := range map[string]string{"gcp": "gke-gcloud-auth-plugin", "azure": "kubelogin", "other": `no Auth Provider found for name "other"`} {
		config, _, err := Source{Contents: strings.Replace(l.text, "name: oidc", "name: "+name, 1)}.Load()
		require.NoError(t, err)
		_, err = rest.HTTPClientFor(config)
		assert.ErrorContains(t, err, want)
	}
}
