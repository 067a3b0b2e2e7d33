package programs

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestConcurrentFetchesFillOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "bundle")
	var fills atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			assert.NoError(t, createOnce(t.Context(), dir, func(draft string) error {
				fills.Add(1)
				assert.NoDirExists(t, dir)
				return os.WriteFile(filepath.Join(draft, "program"), nil, 0o600)
			}))
			assert.FileExists(t, filepath.Join(dir, "program"))
		})
	}
	group.Wait()
	require.EqualValues(t, 1, fills.Load())
}

func TestAFailedOrKilledFetchIsRedone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "bundle")
	refused := errors.New("refused")
	require.ErrorIs(t, createOnce(t.Context(), dir, func(string) error { return refused }), refused)
	require.NoDirExists(t, dir)

	require.NoError(t, os.MkdirAll(filepath.Join(dir+".partial", "half"), 0o755))
	require.NoError(t, createOnce(t.Context(), dir, func(string) error { return nil }))
	require.DirExists(t, dir)
	require.NoDirExists(t, filepath.Join(dir, "half"))
}

func TestWaitingForTheLockCanBeCancelled(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "bundle")
	held, err := lock(t.Context(), dir)
	require.NoError(t, err)
	defer held.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, createOnce(ctx, dir, nil), context.Canceled)
}

func TestKubernetesVersion(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv(VersionEnv, "")
	require.Equal(t, newestFromGo, KubernetesVersion())

	for version, conda := range map[string]string{"1.30.3": "kubernetes-server=1.30.3", "1.37.2": ""} {
		t.Setenv(VersionEnv, version)
		bundles, err := catalog()
		require.NoError(t, err)
		require.Equal(t, conda, bundles[0].conda)
		require.Equal(t, "v0"+version[1:], bundles[0].modules[0].siblings)
	}

	t.Setenv(VersionEnv, "latest")
	_, err := Path(t.Context(), APIServer)
	require.ErrorContains(t, err, `KUBEAWAIT_KUBERNETES is "latest"`)
}

func TestTerraformNeedsMicromamba(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	_, err := Path(t.Context(), Terraform)
	require.ErrorContains(t, err, "micromamba on the PATH")
}
