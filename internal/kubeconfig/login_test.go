package kubeconfig

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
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
	t           *testing.T
	issuer      *oidctest.Issuer
	text, cache string
}

func newLogin(t *testing.T) login {
	t.Chdir(t.TempDir())
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME"} {
		t.Setenv(variable, t.TempDir())
	}
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Header.Get("Authorization"))
	}))
	t.Cleanup(server.Close)
	issuer := oidctest.New(t, func() string { return validToken })
	l := login{t, issuer, issuer.Kubeconfig(server.URL, oidctest.Authority(server)), filepath.Join(cache, "kubeawait", "oidc")}
	require.NoError(t, os.WriteFile("config", []byte(l.text), 0o600))
	return l
}

// connect stands for a process. What it returns makes a request, and checks its bearer token.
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
	first, second := l.connect(source), l.connect(source)
	var requests sync.WaitGroup
	for range 8 {
		requests.Go(func() { first(validToken) })
	}
	requests.Wait()
	second(validToken) // it was loaded with the refresh token that is spent now
	l.refreshedOnce()

	saved, err := source.Read()
	require.NoError(t, err)
	want := l.issuer.Config()
	want["id-token"], want["refresh-token"] = validToken, oidctest.RefreshToken(1)
	assert.Equal(t, want, saved.AuthInfos["person"].AuthProvider.Config)
	cached, _ := os.ReadDir(l.cache)
	assert.Empty(t, cached)
}

func TestOIDCTokensOfTextReachTheNextProcessEncrypted(t *testing.T) {
	l := newLogin(t)
	l.connect(Source{Contents: l.text})(validToken)
	l.connect(Source{Contents: l.text})(validToken)
	l.refreshedOnce()

	files, err := filepath.Glob(filepath.Join(l.cache, "*"))
	require.NoError(t, err)
	require.Len(t, files, 1)
	saved, err := os.ReadFile(files[0])
	require.NoError(t, err)
	assert.NotContains(t, files[0]+string(saved), oidctest.Secret)
	assert.NotContains(t, string(saved), validToken)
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
