// Package sandbox runs a throw-away Kubernetes cluster on loopback.
//
// etcd, the API server, the controller manager and the scheduler are the real programs, which
// package programs fetches. kwok simulates the nodes, so no container runs: a pod does what the name
// of its image says (see ImageHealthy). Pod and Service addresses lead nowhere, so register no
// webhook or APIService that has endpoints.
//
// The sandbox never reads or changes the user's own kubeconfig. It needs Linux or macOS.
// A test package starts one cluster, and each test takes a namespace of its own:
//
//	var cluster *sandbox.Cluster
//
//	func TestMain(m *testing.M) { os.Exit(sandbox.Main(m, &cluster)) }
//
//	func TestRollout(t *testing.T) {
//		namespace := cluster.Namespace(t)
//		...
//	}
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
)

// A Cluster is a running sandbox. Its methods are safe for concurrent use.
type Cluster struct {
	// Kubeconfig is the path of a self-contained kubeconfig with all permissions.
	Kubeconfig string
	// Config is what Kubeconfig holds. Change only a copy (rest.CopyConfig).
	Config *rest.Config
	// Client and Dynamic have all permissions and no rate limit.
	Client  kubernetes.Interface
	Dynamic dynamic.Interface

	dir        string
	searchPath string
	ports      ports
	processes  []*process
	stop       sync.Once
}

// Start fetches the cluster's programs and those in needs, starts a cluster with the nodes node-1 to
// node-3, and returns once a pod has run on it. ctx bounds only the start: the cluster runs until Stop
// or, on Linux, until this process dies.
func Start(ctx context.Context, needs ...string) (*Cluster, error) {
	for _, name := range slices.Concat(needs, []string{programs.APIServer, programs.Etcd, programs.Kwok}) {
		if _, err := programs.Path(ctx, name); err != nil {
			return nil, err
		}
	}
	searchPath, err := programs.SearchPath()
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		dir, err := os.MkdirTemp("", "kubeawait-sandbox-")
		if err != nil {
			return nil, err
		}
		c := &Cluster{dir: dir, searchPath: searchPath, Kubeconfig: filepath.Join(dir, "kubeconfig")}
		err = c.boot(ctx)
		if err == nil {
			return c, nil
		}
		err = errors.Join(err, c.Stop())
		// Another process can take a port between our choosing it and a program's binding it.
		if attempt == 3 || !strings.Contains(err.Error(), "address already in use") {
			return nil, fmt.Errorf("starting the cluster: %w", err)
		}
	}
}

// Stop kills the cluster's processes, waits until they are gone, and removes its files.
// Later calls do nothing.
func (c *Cluster) Stop() (err error) {
	c.stop.Do(func() {
		for _, p := range slices.Backward(c.processes) {
			p.kill()
		}
		err = os.RemoveAll(c.dir)
	})
	return err
}

// Env returns the environment for a child process: our own, without any variable that could lead
// to another cluster, with KUBECONFIG and KUBE_CONFIG_PATH naming this one, and with the fetched
// programs first on PATH. The extra "KEY=value" entries replace those of the same key.
func (c *Cluster) Env(extra ...string) []string {
	env := slices.DeleteFunc(os.Environ(), leadsToACluster)
	for _, entry := range append([]string{
		"KUBECONFIG=" + c.Kubeconfig,
		"KUBE_CONFIG_PATH=" + c.Kubeconfig,
		"KUBECACHEDIR=" + c.file("kubectl-cache"),
		"KUBERC=off",
		"PATH=" + c.searchPath,
	}, extra...) {
		key, _, _ := strings.Cut(entry, "=")
		env = slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, key+"=") })
		env = append(env, entry)
	}
	return env
}

// leadsToACluster matches the variables of client-go (in-cluster too) and of Terraform providers.
func leadsToACluster(entry string) bool {
	return strings.HasPrefix(entry, "KUBECONFIG=") || strings.HasPrefix(entry, "KUBERNETES_") || strings.HasPrefix(entry, "KUBE_")
}

func (c *Cluster) file(name string) string { return filepath.Join(c.dir, name) }
