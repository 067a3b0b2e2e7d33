package manual

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"
)

// shownNamespace is the default namespace in the manual.
const shownNamespace = "shop"

var shells atomic.Int32

// A shell is the bash of a reader, with a home and a folder to work in.
//
// All pages share one cluster. So the word "shop" is replaced with a word of the shell's own in all
// that goes in, and is put back in all that comes out.
type shell struct {
	t         *testing.T
	home      string
	namespace string
	input     io.Writer
	output    *bufio.Reader
}

func newShell(t *testing.T, limit time.Duration, env ...string) *shell {
	s := &shell{t: t, home: t.TempDir(), namespace: fmt.Sprintf("sh%02d", shells.Add(1))}
	require.NoError(t, cluster.CreateNamed(t.Context(), s.namespace))
	config, err := clientcmd.LoadFromFile(cluster.Kubeconfig)
	require.NoError(t, err)
	config.Contexts[config.CurrentContext].Namespace = s.namespace
	require.NoError(t, clientcmd.WriteToFile(*config, filepath.Join(s.home, ".kube", "config")))

	ctx, cancel := context.WithTimeout(t.Context(), limit)
	bash := exec.CommandContext(ctx, "bash", "-o", "pipefail")
	bash.Dir, bash.Env = t.TempDir(), cluster.Env(append(readerEnv(t, s.home), env...)...)
	bash.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	bash.Cancel = func() error { return syscall.Kill(-bash.Process.Pid, syscall.SIGKILL) }
	s.input, err = bash.StdinPipe()
	require.NoError(t, err)
	output, err := bash.StdoutPipe()
	require.NoError(t, err)
	s.output = bufio.NewReader(output)
	require.NoError(t, bash.Start())
	t.Cleanup(func() {
		cancel()
		_ = bash.Wait() // it was killed
	})
	s.mustRun("exec 2>&1; unset KUBECONFIG KUBE_CONFIG_PATH") // the home's kubeconfig names the sandbox
	return s
}

// readerEnv keeps the programs within a home, and off the network.
func readerEnv(t *testing.T, home string) []string {
	root, err := filepath.Abs(checkout)
	require.NoError(t, err)
	hostConfig := filepath.Join(home, "tofurc")
	mirror := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", filepath.Join(home, ".terraform.d", "plugins"))
	require.NoError(t, os.WriteFile(hostConfig, []byte(mirror), 0o600))
	return []string{
		"HOME=" + home, "CHECKOUT=" + root, "NO_COLOR=1",
		"XDG_CACHE_HOME=" + home + "/.cache", "XDG_CONFIG_HOME=" + home + "/.config", "XDG_DATA_HOME=" + home + "/.local/share",
		"TF_CLI_CONFIG_FILE=" + hostConfig, "TF_CLI_ARGS=-no-color", "TF_INPUT=0", "TF_LOG=", "CHECKPOINT_DISABLE=1",
		"PULUMI_HOME=" + home + "/.pulumi", "PULUMI_BACKEND_URL=file://" + home, "PULUMI_CONFIG_PASSPHRASE=test", "PULUMI_SKIP_UPDATE_CHECK=true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true", "PULUMI_DISABLE_REGISTRY_RESOLVE=true", "PULUMI_IGNORE_AMBIENT_PLUGINS=true",
	}
}

// run returns what the commands print, and their exit status. In them, $? is that of the last call.
func (s *shell) run(commands string) (output string, status int) {
	s.t.Helper()
	const script = "(exit ${last_status:-0}); {\n%s\n} </dev/null; last_status=$?; printf '\\0%%d\\0' $last_status\n"
	_, err := fmt.Fprintf(s.input, script, strings.ReplaceAll(commands, shownNamespace, s.namespace))
	require.NoError(s.t, err)
	output, err = s.output.ReadString(0)
	output = strings.ReplaceAll(strings.TrimSuffix(output, "\x00"), s.namespace, shownNamespace)
	require.NoError(s.t, err, "this failed or did not end:\n%s\nIt printed:\n%s", commands, output)
	number, err := s.output.ReadString(0)
	require.NoError(s.t, err)
	status, err = strconv.Atoi(strings.TrimSuffix(number, "\x00"))
	require.NoError(s.t, err)
	return output, status
}

// mustRun fails the test at the first of the commands that fails.
func (s *shell) mustRun(commands string) {
	s.t.Helper()
	s.run("set -e\n" + commands + "\nset +e")
}

func (s *shell) write(path, text string) {
	s.t.Helper()
	s.mustRun(fmt.Sprintf("mkdir -p %s; cat >%s <<'END OF FILE'\n%sEND OF FILE", filepath.Dir(path), path, text))
}
