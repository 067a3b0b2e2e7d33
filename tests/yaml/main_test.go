// Package yaml runs Pulumi YAML programs with the real pulumi against the sandbox.
// Each folder is a case, and each file in it the program of one step.
package yaml

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/kubeawait/kubeawait/tests/sandbox"
	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
	"github.com/kubeawait/kubeawait/tests/sandbox/race"
)

const pluginVersion = "0.2.0"

var (
	cluster    *sandbox.Cluster
	pulumiHome string
)

func TestMain(m *testing.M) { os.Exit(run(m)) }

func run(m *testing.M) int {
	// The cases mostly wait, so more of them run at once than there are cores. -parallel still wins.
	err := flag.Set("test.parallel", "6")
	if err == nil {
		pulumiHome, err = os.MkdirTemp("", "kubeawait-pulumi-")
		defer os.RemoveAll(pulumiHome)
	}
	if err == nil {
		err = installPlugin("kubeawait", "../../provider/pulumi/cmd/pulumi-resource-kubeawait")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return sandbox.Main(m, &cluster, programs.Pulumi)
}

func installPlugin(name, source string) error {
	target := filepath.Join(pulumiHome, "plugins", "resource-"+name+"-v"+pluginVersion, "pulumi-resource-"+name)
	return race.Build(source, target, "-X main.version="+pluginVersion)
}
