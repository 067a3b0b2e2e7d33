package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
	"github.com/kubeawait/kubeawait/tests/sandbox/race"
)

// Main is the body of a TestMain: it fetches the named programs, starts a cluster, stores it in
// *cluster, runs the tests, stops the cluster (on Ctrl-C too), and returns the exit status.
// While the tests run, the environment of this process is the cluster's Env, so that neither they
// nor their children can reach another cluster by default, and exec.Command finds the programs.
// A data race in a program from race.Build fails the run.
func Main(m *testing.M, cluster **Cluster, needs ...string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	status, err := runTests(ctx, m, cluster, needs)
	if err != nil {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		return 1
	}
	return status
}

func runTests(ctx context.Context, m *testing.M, cluster **Cluster, needs []string) (int, error) {
	reports, err := os.MkdirTemp("", "kubeawait-races-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(reports)
	races := race.Log(reports)

	c, err := Start(ctx, needs...)
	if err != nil {
		return 0, err
	}
	*cluster = c
	env := c.Env(races.Env())
	os.Clearenv()
	for _, entry := range env {
		key, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(key, value) // fails only for an entry that no program could look up
	}

	finished := make(chan int, 1)
	go func() { finished <- m.Run() }()
	select {
	case status := <-finished:
		return status, errors.Join(c.Stop(), races.Err())
	case <-ctx.Done():
		return 130, c.Stop()
	}
}

// CreateNamespace returns the name of a new namespace, once that admits pods.
func (c *Cluster) CreateNamespace(ctx context.Context, prefix string) (string, error) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: prefix}}
	created, err := c.Client.CoreV1().Namespaces().Create(ctx, namespace, metav1.CreateOptions{})
	if err != nil {
		return "", err
	}
	return created.Name, c.untilUsable(ctx, created.Name)
}

// CreateNamed is CreateNamespace for a given name.
func (c *Cluster) CreateNamed(ctx context.Context, name string) error {
	_, err := c.Client.CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	return c.untilUsable(ctx, name)
}

// Namespace is CreateNamespace for a test. Its deletion is requested when the test ends.
func (c *Cluster) Namespace(t testing.TB) string {
	t.Helper()
	name, err := c.CreateNamespace(t.Context(), "test-")
	require.NoError(t, err)
	deleteAfter(t, c.Client.CoreV1().Namespaces().Delete, name)
	return name
}

// AddNode adds a ready node, with these labels beside the usual ones, until the test ends.
// Every DaemonSet of the cluster sees it, so such a test should not be parallel.
func (c *Cluster) AddNode(t testing.TB, name string, labels map[string]string) {
	t.Helper()
	require.NoError(t, c.createNode(t.Context(), name, labels))
	deleteAfter(t, c.Client.CoreV1().Nodes().Delete, name)
}

// PauseControllers freezes the controller manager until resume is called or the test ends, so that
// every status goes stale. The scheduler and the nodes carry on. It blocks the whole cluster,
// Namespace included, so such a test must not be parallel.
func (c *Cluster) PauseControllers(t testing.TB) (resume func()) {
	t.Helper()
	manager := c.processes[slices.IndexFunc(c.processes, func(p *process) bool { return p.name == programs.ControllerManager })]
	require.NoError(t, manager.Signal(syscall.SIGSTOP))
	resume = func() {
		if err := manager.Signal(syscall.SIGCONT); err != nil {
			t.Errorf("resuming the controller manager: %v", err)
		}
	}
	t.Cleanup(resume)
	return resume
}

func deleteAfter(t testing.TB, remove func(context.Context, string, metav1.DeleteOptions) error, name string) {
	t.Cleanup(func() {
		if err := remove(context.Background(), name, metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
			t.Errorf("deleting %s: %v", name, err)
		}
	})
}
