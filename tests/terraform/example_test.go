package terraform

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/tests/sandbox"
	"github.com/kubeawait/kubeawait/tests/sandbox/race"
)

func TestOutsideProviders(t *testing.T) {
	t.Parallel()
	for name, folder := range map[string]string{"framework": ".", "sdkv2": "sdkv2"} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t, "example")
			folder := filepath.Join("../../examples/terraform-provider", folder)
			source, err := os.ReadFile(filepath.Join(folder, "await.go"))
			require.NoError(t, err)
			assert.Less(t, strings.Count(string(source), "\n"), 30, "lines of await.go")

			require.NoError(t, race.Build(folder, filepath.Join(s.dir, "terraform-provider-example")))
			require.NoError(t, os.Remove(filepath.Join(s.dir, "common.tf")))
			s.install("example.com/example/example", s.dir)

			s.set("kubeconfig", cluster.Kubeconfig).set("image", sandbox.ImageSlow).applies()
			assert.Equal(t, []string{sandbox.ImageSlow}, s.cluster.pods())
			s.plansNothing()
			s.set("image", sandbox.ImageCrashLoop).fails(sandbox.CrashLog)
			s.plans(inPlace)
			s.destroys()
			assert.Nil(t, s.cluster.get(deployments, "app"))
		})
	}
}
