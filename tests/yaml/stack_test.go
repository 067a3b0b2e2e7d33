package yaml

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// stepLimit bounds whatever should happen at all. It is far below the default timeout
// of a wait, so a run that only ends by that fails its test.
const stepLimit = 3 * time.Minute

// stack is a Pulumi stack with a backend and a namespace of its own.
type stack struct {
	t         *testing.T
	folder    string // the case
	dir       string // where pulumi runs
	namespace string
	config    map[string]string
	env       []string
}

func newStack(t *testing.T, folder string) *stack {
	t.Parallel()
	s := &stack{t: t, folder: folder, dir: t.TempDir(), namespace: cluster.Namespace(t)}
	s.config = map[string]string{"kubeawait:namespace": s.namespace}
	s.write("Pulumi.yaml", []byte("name: "+folder+"\nruntime: yaml\n"))
	s.pulumi("stack", "init", "test").succeeds()
	return s
}

func (s *stack) write(name string, contents []byte) {
	require.NoError(s.t, os.WriteFile(filepath.Join(s.dir, name), contents, 0o600))
}

// use makes a step's program the project's.
func (s *stack) use(step string) {
	program, err := os.ReadFile(filepath.Join(s.folder, step+".yaml"))
	require.NoError(s.t, err)
	s.write("Pulumi.yaml", program)
}

func (s *stack) play(step string, args ...string) *command {
	s.use(step)
	for key, value := range s.config {
		args = append(args, "--config", key+"="+value)
	}
	return s.pulumi(args...)
}

func (s *stack) up(step string, args ...string) *command {
	return s.play(step, append([]string{"up", "--yes", "--skip-preview"}, args...)...)
}

func (s *stack) preview(step string, args ...string) *command {
	return s.play(step, append([]string{"preview", "--diff"}, args...)...)
}

func (s *stack) refresh(args ...string) *command {
	return s.pulumi(append([]string{"refresh", "--yes", "--skip-preview", "--diff"}, args...)...)
}

func (s *stack) destroy() *command { return s.pulumi("destroy", "--yes", "--skip-preview") }

// importAsAdvised runs the import command that an earlier output suggests.
func (s *stack) importAsAdvised(output string) *command {
	advice := regexp.MustCompile(`pulumi (import .*)`).FindStringSubmatch(output)
	require.NotNil(s.t, advice)
	return s.pulumi(append(strings.Fields(advice[1]), "--yes", "--skip-preview", "--diff", "--protect=false")...)
}

// stored is a resource in a stack's state.
type stored struct {
	URN        string
	InitErrors []string
	Outputs    struct {
		Object     map[string]any
		Phase      string
		Confirmed  bool
		WaitFailed bool `json:"__waitFailed"`
	}
}

// stateFile returns the state as it is on disk.
func (s *stack) stateFile() string {
	contents, err := os.ReadFile(filepath.Join(s.dir, ".pulumi", "stacks", s.folder, "test.json"))
	require.NoError(s.t, err)
	return string(contents)
}

// state returns the stored resources by name.
func (s *stack) state() map[string]stored {
	var file struct {
		Checkpoint struct{ Latest struct{ Resources []stored } }
	}
	require.NoError(s.t, json.Unmarshal([]byte(s.stateFile()), &file))
	resources := map[string]stored{}
	for _, r := range file.Checkpoint.Latest.Resources {
		resources[r.URN[strings.LastIndex(r.URN, "::")+2:]] = r
	}
	return resources
}

// command is a started pulumi.
type command struct {
	t     *testing.T
	cmd   *exec.Cmd
	log   string
	ended chan struct{}
}

func (s *stack) pulumi(args ...string) *command {
	s.t.Helper()
	log, err := os.CreateTemp(s.dir, "output-")
	require.NoError(s.t, err)
	defer log.Close()

	ctx, cancel := context.WithTimeout(s.t.Context(), stepLimit)
	cmd := exec.CommandContext(ctx, "pulumi", append([]string{"--non-interactive", "--color=never"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, log, log
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 10*time.Second
	cmd.Env = slices.DeleteFunc(cluster.Env(), func(entry string) bool { return strings.HasPrefix(entry, "PULUMI_") })
	cmd.Env = append(append(cmd.Env,
		"HOME="+s.dir, "PULUMI_HOME="+pulumiHome, "PULUMI_BACKEND_URL=file://"+s.dir, "PULUMI_CONFIG_PASSPHRASE=test",
		"PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true", "PULUMI_DISABLE_REGISTRY_RESOLVE=true",
		"PULUMI_IGNORE_AMBIENT_PLUGINS=true",
	), s.env...)

	c := &command{t: s.t, cmd: cmd, log: log.Name(), ended: make(chan struct{})}
	s.t.Cleanup(cancel)
	require.NoError(s.t, cmd.Start())
	go func() {
		defer close(c.ended)
		_ = cmd.Wait() // the exit status is in ProcessState
	}()
	s.t.Cleanup(func() { <-c.ended })
	return c
}

func (c *command) output() string {
	contents, err := os.ReadFile(c.log)
	require.NoError(c.t, err)
	return string(contents)
}

// shows returns once the running command has printed text.
func (c *command) shows(text string) *command {
	c.t.Helper()
	for !strings.Contains(c.output(), text) {
		select {
		case <-c.ended:
			require.FailNow(c.t, "pulumi ended early", "wanted %q while it ran:\n%s", text, c.output())
		case <-time.After(100 * time.Millisecond):
		}
	}
	return c
}

// interrupt presses Ctrl-C once.
func (c *command) interrupt() *command {
	require.NoError(c.t, c.cmd.Process.Signal(os.Interrupt))
	return c
}

// succeeds waits for exit status 0 and an output with all the texts, and returns the output.
func (c *command) succeeds(texts ...string) string {
	c.t.Helper()
	return c.ends(true, texts)
}

// fails is succeeds for any other exit status.
func (c *command) fails(texts ...string) string {
	c.t.Helper()
	return c.ends(false, texts)
}

func (c *command) ends(well bool, texts []string) string {
	c.t.Helper()
	<-c.ended
	output := c.output()
	c.t.Logf("%s\n%s", strings.Join(c.cmd.Args, " "), output)
	require.Equal(c.t, well, c.cmd.ProcessState.Success(), "whether pulumi succeeded")
	require.NotContains(c.t, output, "goroutine ")
	for _, text := range texts {
		require.True(c.t, strings.Contains(output, text), "the output lacks %q", text)
	}
	return output
}
