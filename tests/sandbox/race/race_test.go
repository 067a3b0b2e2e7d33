package race

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestARaceIsFoundThoughItsProgramIsIgnored(t *testing.T) {
	program, log := filepath.Join(t.TempDir(), "racy"), Log(t.TempDir())
	require.NoError(t, Build("testdata/racy", program))
	run := func(args ...string) error {
		cmd := exec.Command(program, args...)
		cmd.Env = []string{log.Env()}
		return cmd.Run()
	}

	require.NoError(t, run())
	require.NoError(t, log.Err())

	_ = run("race") // as a host would
	require.ErrorContains(t, log.Err(), "WARNING: DATA RACE")
}
