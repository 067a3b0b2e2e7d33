package terraform

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/tests/sandbox"
	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
	"github.com/kubeawait/kubeawait/tests/sandbox/race"
)

// hostEnv names the environment variable that chooses the host: tofu, which is the default, or terraform.
const hostEnv = "KUBEAWAIT_TERRAFORM_HOST"

// registries has the registry in which each host looks for a provider whose source names none.
var registries = map[string]string{programs.Tofu: "registry.opentofu.org", programs.Terraform: "registry.terraform.io"}

var (
	// host is the program that runs the provider.
	host    = cmp.Or(os.Getenv(hostEnv), programs.Tofu)
	cluster *sandbox.Cluster
	// plugins holds our provider.
	plugins string
)

func TestMain(m *testing.M) { os.Exit(run(m)) }

func run(m *testing.M) int {
	_ = flag.Set("test.parallel", "4") // the tests mostly wait; the command line still overrides this
	if registries[host] == "" {
		fmt.Fprintf(os.Stderr, "%s is %q: want %s or %s\n", hostEnv, host, programs.Tofu, programs.Terraform)
		return 1
	}
	var err error
	plugins, err = os.MkdirTemp("", "kubeawait-plugins-")
	if err == nil {
		defer os.RemoveAll(plugins)
		err = race.Build("../../provider/terraform/cmd/terraform-provider-kubeawait", filepath.Join(plugins, "terraform-provider-kubeawait"))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return sandbox.Main(m, &cluster, host)
}

// A stack is a configuration with a state and a namespace of its own.
type stack struct {
	t       *testing.T
	dir     string
	cluster namespaceClient
	// vars and env last from step to step.
	vars map[string]any
	env  []string
}

// newStack makes the test parallel, and copies testdata/common.tf and testdata/NAME.tf.
func newStack(t *testing.T, name string) *stack {
	t.Helper()
	t.Parallel()
	s := &stack{t: t, dir: t.TempDir(), cluster: namespaceClient{t: t, namespace: cluster.Namespace(t)}}
	s.vars = map[string]any{"namespace": s.cluster.namespace}
	s.copy("common.tf", "common.tf")
	s.copy(name+".tf", "main.tf")
	s.install("kubeawait/kubeawait", plugins)
	return s
}

func (s *stack) install(source, folder string) {
	s.write("tofurc", fmt.Appendf(nil, "provider_installation {\n  dev_overrides {\n    %q = %q\n  }\n}\n", source, folder))
}

// copy takes a file from testdata. A kept state names the provider by OpenTofu's registry, which becomes the host's.
func (s *stack) copy(from, to string) {
	data, err := os.ReadFile(filepath.Join("testdata", from))
	require.NoError(s.t, err)
	s.write(to, bytes.ReplaceAll(data, []byte(registries[programs.Tofu]), []byte(registries[host])))
}

func (s *stack) write(name string, data []byte) {
	require.NoError(s.t, os.WriteFile(filepath.Join(s.dir, name), data, 0o600))
}

func (s *stack) read(name string) string {
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	require.NoError(s.t, err)
	return string(data)
}

// edit replaces text in the configuration.
func (s *stack) edit(old, replacement string) {
	require.Contains(s.t, s.read("main.tf"), old)
	s.write("main.tf", []byte(strings.ReplaceAll(s.read("main.tf"), old, replacement)))
}

func (s *stack) set(name string, value any) *stack {
	s.vars[name] = value
	return s
}

// A process is a run of the host that is under way.
type process struct {
	t      *testing.T
	cmd    *exec.Cmd
	output bytes.Buffer
}

func (s *stack) start(command string, args ...string) *process {
	s.t.Helper()
	vars, err := json.Marshal(s.vars)
	require.NoError(s.t, err)
	s.write("terraform.tfvars.json", vars)
	ctx, cancel := context.WithCancel(context.Background())
	p := &process{t: s.t, cmd: exec.CommandContext(ctx, host, append([]string{command, "-no-color"}, args...)...)}
	p.cmd.Cancel = func() error { return p.cmd.Process.Signal(os.Interrupt) } // so that it stops its plugin
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = s.dir, &p.output, &p.output
	p.cmd.Env = cluster.Env(append([]string{
		"TF_CLI_CONFIG_FILE=" + filepath.Join(s.dir, "tofurc"), "TF_INPUT=0", "TF_IN_AUTOMATION=1", "TF_LOG=", "CHECKPOINT_DISABLE=1",
	}, s.env...)...)
	require.NoError(s.t, p.cmd.Start())
	s.t.Cleanup(func() {
		cancel()
		_ = p.cmd.Wait() // a test that got to its end has waited already
	})
	return p
}

// ends requires an exit status, and returns the output with its line wrapping undone.
func (p *process) ends(status int, says ...string) string {
	p.t.Helper()
	_ = p.cmd.Wait() // the status tells
	require.Equal(p.t, status, p.cmd.ProcessState.ExitCode(), "%s\n%s", p.cmd.Args, &p.output)
	output := strings.Join(strings.Fields(p.output.String()), " ")
	for _, text := range says {
		require.True(p.t, strings.Contains(output, text), "%s does not say %q:\n%s", p.cmd.Args, text, &p.output)
	}
	return output
}

func (s *stack) startApply(args ...string) *process {
	s.t.Helper()
	return s.start("apply", append([]string{"-auto-approve"}, args...)...)
}

func (s *stack) applies(says ...string) string {
	s.t.Helper()
	return s.startApply().ends(0, says...)
}

func (s *stack) fails(says ...string) string {
	s.t.Helper()
	return s.startApply().ends(1, says...)
}

func (s *stack) refreshes() { s.t.Helper(); s.startApply("-refresh-only").ends(0) }

func (s *stack) destroys() { s.t.Helper(); s.startApply("-destroy").ends(0) }

func (s *stack) plansNothing() { s.t.Helper(); s.start("plan", "-detailed-exitcode").ends(0) }

func (s *stack) plans(says ...string) {
	s.t.Helper()
	s.start("plan", "-detailed-exitcode").ends(2, says...)
}

// An instance is a resource in the state file.
type instance struct {
	Status        string
	SchemaVersion int `json:"schema_version"`
	Attributes    struct {
		ID               string
		Ready, Confirmed bool
		Object, Live     json.RawMessage
		SecretData       map[string]string `json:"secret_data"`
	}
}

// state returns the resources in the state, by name.
func (s *stack) state() map[string]instance {
	var file struct {
		Resources []struct {
			Name      string
			Instances []instance
		}
	}
	require.NoError(s.t, json.Unmarshal([]byte(s.read("terraform.tfstate")), &file))
	all := map[string]instance{}
	for _, resource := range file.Resources {
		for _, instance := range resource.Instances {
			all[resource.Name] = instance
		}
	}
	return all
}
