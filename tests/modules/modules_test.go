package modules

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	root = "github.com/kubeawait/kubeawait"
	// oldest is the client-go of the oldest host that must be able to link us.
	oldest = "v0.33.4"
)

var oldHost = map[string]string{"k8s.io/client-go": oldest}

func TestLinkingKeepsTheHostsClientGo(t *testing.T) {
	for _, name := range []string{"await", "provider/pulumi", "provider/terraform"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHost(t, oldHost, name)
			for _, module := range []string{"k8s.io/client-go", "k8s.io/api", "k8s.io/apimachinery"} {
				assert.Equal(t, []string{module, oldest}, h.goTool("list", "-m", module))
			}
		})
	}
}

func TestLinkingBringsNoOtherHostsSDK(t *testing.T) {
	const pulumi, terraform, cobra = "github.com/pulumi/", "github.com/hashicorp/terraform", "github.com/spf13/cobra"
	const registersLogins = root + "/internal/kubeconfig"
	for name, c := range map[string]struct {
		linked string
		absent []string
	}{
		"await":              {"k8s.io/client-go/dynamic", []string{pulumi, terraform, cobra, registersLogins}},
		"provider/pulumi":    {pulumi, []string{terraform, registersLogins}},
		"provider/terraform": {terraform, []string{pulumi, cobra, registersLogins}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			packages := newHost(t, oldHost, name).goTool("list", "-deps", ".")
			under := func(prefix string) []string {
				return slices.DeleteFunc(slices.Clone(packages), func(p string) bool { return !strings.HasPrefix(p, prefix) })
			}
			require.NotEmpty(t, under(c.linked))
			for _, prefix := range c.absent {
				assert.Empty(t, under(prefix))
			}
		})
	}
}

// The host starts from the requirements of the tests' own module, which has the newest client-go.
// With those versions and -race, it builds from what the tests have compiled already.
func TestAHostOnTheNewestClientGoBuilds(t *testing.T) {
	t.Parallel()
	versions := requirements(t, "tests")
	delete(versions, root)
	newest := versions["k8s.io/client-go"]
	require.NotEqual(t, oldest, newest)
	h := newHost(t, versions, "await")
	require.Equal(t, []string{"k8s.io/client-go", newest}, h.goTool("list", "-m", "k8s.io/client-go"))
	h.goTool("build", "-race", ".")
}

// A host is a module that uses client-go, and then imports one of our packages.
type host struct {
	t   *testing.T
	dir string
}

func newHost(t *testing.T, versions map[string]string, ours string) host {
	checkout, err := filepath.Abs("../..")
	require.NoError(t, err)
	h := host{t, t.TempDir()}

	module := "module example.com/host\n\ngo 1.25.0\n\n"
	for path, version := range versions {
		module += fmt.Sprintf("require %s %s\n", path, version)
	}
	for _, dir := range []string{"", "/provider/pulumi", "/provider/terraform"} {
		if dir == "" || dir == "/"+ours {
			module += fmt.Sprintf("require %s v0.0.0-00010101000000-000000000000\nreplace %[1]s => %q\n", root+dir, checkout+dir)
		}
	}
	source := fmt.Sprintf("package host\n\nimport (\n\t_ \"k8s.io/client-go/dynamic\"\n\t_ %q\n)\n", root+"/"+ours)
	require.NoError(t, os.WriteFile(filepath.Join(h.dir, "go.mod"), []byte(module), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(h.dir, "host.go"), []byte(source), 0o600))
	h.goTool("get", ".")
	return h
}

// goTool runs the go command in the module, and returns the words that it printed.
func (h host) goTool(args ...string) []string {
	h.t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(h.t.Context(), "go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = h.dir, append(os.Environ(), "GOWORK=off"), &stderr
	out, err := cmd.Output()
	require.NoError(h.t, err, "go %s:\n%s", strings.Join(args, " "), &stderr)
	return strings.Fields(string(out))
}
