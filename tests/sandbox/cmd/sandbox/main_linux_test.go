package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/tests/sandbox/internal/child"
)

// asCommand, in its environment, makes the test binary act as the command.
const asCommand = "SANDBOX_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

func TestNoProcessIsLeft(t *testing.T) {
	for name, test := range map[string]struct {
		signal syscall.Signal
		status int
	}{
		"the command ends": {0, 7},
		"interrupted":      {syscall.SIGINT, 130},
		"killed":           {syscall.SIGKILL, -1},
	} {
		t.Run(name, func(t *testing.T) {
			tmp := t.TempDir()
			cmd := exec.Command(os.Args[0], "run", "--", "sh", "-c", `echo "$KUBECONFIG"; read -r line; exit 7`)
			cmd.Env, cmd.Stderr = append(os.Environ(), asCommand+"=1", "TMPDIR="+tmp), os.Stderr
			stdin, err := cmd.StdinPipe()
			require.NoError(t, err)
			stdout, err := cmd.StdoutPipe()
			require.NoError(t, err)
			exited, err := child.Start(cmd)
			require.NoError(t, err)
			t.Cleanup(func() { _ = cmd.Process.Kill() })

			line, err := bufio.NewReader(stdout).ReadString('\n')
			require.NoError(t, err)
			kubeconfig := strings.TrimSpace(line)
			require.FileExists(t, kubeconfig)
			require.Equal(t, tmp, filepath.Dir(filepath.Dir(kubeconfig)))
			children := childrenOf(t, cmd.Process.Pid)
			require.Len(t, children, 6, "the cluster's five programs and the command")

			if test.signal == 0 {
				require.NoError(t, stdin.Close())
			} else {
				require.NoError(t, cmd.Process.Signal(test.signal))
			}
			<-exited
			require.Equal(t, test.status, cmd.ProcessState.ExitCode())
			for _, pid := range children {
				if test.signal == syscall.SIGKILL {
					require.Eventually(t, func() bool { return !alive(pid) }, time.Minute, 50*time.Millisecond)
				} else {
					require.False(t, alive(pid))
					require.NoDirExists(t, filepath.Dir(kubeconfig))
				}
			}
		})
	}
}

func TestBadUsageStartsNothing(t *testing.T) {
	for _, args := range [][]string{{}, {"down"}, {"run"}, {"run", "true"}, {"run", "--"}} {
		require.ErrorIs(t, dispatch(t.Context(), args), errUsage, "%q", args)
	}
	require.ErrorContains(t, dispatch(t.Context(), []string{"run", "kapp", "--", "true"}), `unknown program "kapp"`)
}

func childrenOf(t *testing.T, parent int) (pids []string) {
	entries, err := os.ReadDir("/proc")
	require.NoError(t, err)
	for _, entry := range entries {
		if strings.Contains(statusOf(entry.Name()), fmt.Sprintf("\nPPid:\t%d\n", parent)) {
			pids = append(pids, entry.Name())
		}
	}
	return pids
}

func alive(pid string) bool {
	status := statusOf(pid)
	return status != "" && !strings.Contains(status, "\nState:\tZ")
}

// statusOf returns nothing for a process that is gone.
func statusOf(pid string) string {
	status, _ := os.ReadFile(filepath.Join("/proc", pid, "status"))
	return string(status)
}
