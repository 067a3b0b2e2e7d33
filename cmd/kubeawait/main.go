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
	tuneRuntime()
	klog.SetLogger(logr.Discard())
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = build.Main.Version
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills
	// A write to a closed pipe is to fail, and not to end the process. Child processes would inherit signal.Ignore.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(run(ctx))
}

func run(ctx context.Context) int {
	host := cli.Host{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Clock: clock.Real(), Version: version,
		ServiceAccount: "/var/run/secrets/kubernetes.io/serviceaccount",
	}
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0 {
		if pipe, flush, err := cli.Relay(host.Stderr, host.Clock); err == nil {
			defer flush()
			os.Stderr = pipe // client-go gives it to credential plugins
		}
	}
	return cli.Run(ctx, os.Args, host)
}
