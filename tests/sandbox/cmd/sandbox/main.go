// Command sandbox runs a throw-away Kubernetes cluster on loopback, for demos and trials by hand.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/kubeawait/kubeawait/tests/sandbox"
	"github.com/kubeawait/kubeawait/tests/sandbox/internal/child"
	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
)

const usage = `Usage:
  sandbox run [PROGRAM...] -- COMMAND [ARG...]   run a command against a new cluster, then stop it
  sandbox up [PROGRAM...]                        keep a cluster until Ctrl-C

The named programs are fetched first. All fetched programs are on the command's PATH.
Programs: kubectl, helm, pulumi (with pulumi-language-yaml), tofu, and the cluster's own:
etcd, kube-apiserver, kube-controller-manager, kube-scheduler, kwok.
` + programs.VersionEnv + ` chooses the Kubernetes version, such as 1.30.3.
`

var errUsage = errors.New("bad usage")

func main() { os.Exit(exitStatus()) }

func exitStatus() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	err := dispatch(ctx, os.Args[1:])
	var failed commandError
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return 130
	case errors.As(err, &failed):
		return int(failed)
	case errors.Is(err, errUsage):
		fmt.Fprint(os.Stderr, usage)
		return 2
	}
	fmt.Fprintln(os.Stderr, "sandbox:", err)
	return 1
}

// A commandError is the exit status of the user's command, which has explained itself.
type commandError int

func (e commandError) Error() string { return fmt.Sprint("exit status ", int(e)) }

func dispatch(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errUsage
	}
	verb, args := args[0], args[1:]
	switch dashes := slices.Index(args, "--"); {
	case verb == "run" && dashes >= 0 && dashes < len(args)-1:
		return withCluster(ctx, args[:dashes], func(c *sandbox.Cluster) error { return run(ctx, c, args[dashes+1:]) })
	case verb == "up":
		return withCluster(ctx, args, func(c *sandbox.Cluster) error { return waitForInterrupt(ctx, c) })
	case verb == "help" || verb == "-h" || verb == "--help":
		fmt.Print(usage)
		return nil
	}
	return errUsage
}

func withCluster(ctx context.Context, needs []string, use func(*sandbox.Cluster) error) error {
	fmt.Fprintf(os.Stderr, "sandbox: starting Kubernetes %s with %d simulated nodes\n", programs.KubernetesVersion(), sandbox.Nodes)
	c, err := sandbox.Start(ctx, needs...)
	if err != nil {
		return err
	}
	return errors.Join(use(c), c.Stop())
}

func run(ctx context.Context, c *sandbox.Cluster, command []string) error {
	// env looks the command up on the new PATH, where exec would search ours.
	cmd := exec.CommandContext(ctx, "env", command...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Env(), os.Stdin, os.Stdout, os.Stderr
	// A terminal's Ctrl-C has reached the command already, and a second signal means "quit at once"
	// to Pulumi and OpenTofu. So it gets some time to wind down before it is told again.
	cmd.Cancel = func() error {
		time.AfterFunc(3*time.Second, func() { _ = cmd.Process.Signal(syscall.SIGTERM) })
		return nil
	}
	cmd.WaitDelay = 10 * time.Second
	err := child.Run(cmd)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
			return commandError(128 + int(status.Signal()))
		}
		return commandError(exit.ExitCode())
	}
	return err
}

func waitForInterrupt(ctx context.Context, c *sandbox.Cluster) error {
	path, err := programs.SearchPath()
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "sandbox: ready until Ctrl-C. In another shell:")
	fmt.Printf("export KUBECONFIG=%[1]s KUBE_CONFIG_PATH=%[1]s PATH=%[2]s\"$PATH\"\n",
		quote(c.Kubeconfig), quote(strings.TrimSuffix(path, os.Getenv("PATH"))))
	<-ctx.Done()
	return nil
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
