package manual

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/tests/sandbox"
	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
	"github.com/kubeawait/kubeawait/tests/sandbox/race"
)

var (
	cluster *sandbox.Cluster
	// built is the folder of our own programs.
	built string
)

func TestMain(m *testing.M) { os.Exit(run(m)) }

func run(m *testing.M) int {
	_ = flag.Set("test.parallel", "8") // the pages mostly wait; the command line still overrides this
	var err error
	built, err = os.MkdirTemp("", "kubeawait-manual-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(built)
	return sandbox.Main(m, &cluster, programs.Kubectl, programs.Helm, programs.Tofu, programs.Pulumi)
}

// version is the one that the Makefile builds.
var version = sync.OnceValue(func() string {
	makefile, err := os.ReadFile(filepath.Join(checkout, "Makefile"))
	if err != nil {
		panic(err)
	}
	return string(regexp.MustCompile(`(?m)^VERSION \?= (.+)`).FindSubmatch(makefile)[1])
})

// ourPrograms has each program, the words that show that a page needs it, and where it is installed in a home.
var ourPrograms = []struct {
	build    func() (string, error)
	neededBy *regexp.Regexp
	path     string
}{
	{buildOnce("cmd/kubeawait"), regexp.MustCompile(`kubeawait `), "bin/kubeawait"},
	{buildOnce("provider/pulumi/cmd/pulumi-resource-kubeawait"), regexp.MustCompile(`pulumi `),
		".pulumi/plugins/resource-kubeawait-v" + version() + "/pulumi-resource-kubeawait"},
	{buildOnce("provider/terraform/cmd/terraform-provider-kubeawait"), regexp.MustCompile(`tofu `),
		".terraform.d/plugins/registry.opentofu.org/kubeawait/kubeawait/" + version() + "/" + runtime.GOOS + "_" + runtime.GOARCH + "/terraform-provider-kubeawait"},
}

func buildOnce(source string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		program := filepath.Join(built, filepath.Base(source))
		return program, race.Build(filepath.Join(checkout, source), program, "-X main.version="+version())
	})
}

// install puts the programs that the page needs into the shell's home.
func install(t *testing.T, s *shell, p page) {
	for _, program := range ourPrograms {
		if !p.mentions(program.neededBy) {
			continue
		}
		source, err := program.build()
		require.NoError(t, err)
		target := filepath.Join(s.home, program.path)
		require.NoError(t, os.MkdirAll(filepath.Dir(target), 0o700))
		require.NoError(t, os.Link(source, target))
	}
	s.mustRun(`PATH="$HOME/bin:$PATH"`)
}
