// Command kubeawait applies Kubernetes manifests, and waits until their controllers
// have made them true or says why they have not. Installed under the name
// kubectl-await, it is a kubectl plugin.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/cmd/kubeawait/internal/cli"
)

// version is set by the linker.
var version string

func main() {
	klog.SetLogger(logr.Discard())
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = build.Main.Version
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills
	os.Exit(cli.Run(ctx, os.Args, cli.Host{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Clock: clock.Real(), Version: version,
		ServiceAccount: "/var/run/secrets/kubernetes.io/serviceaccount",
	}))
}
