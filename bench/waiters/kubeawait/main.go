// Command kubeawait measures package await as a provider uses it: one Client, and
// for each Deployment a write of the host's own and then a call of Creation.
package main

import (
	"context"

	"k8s.io/client-go/dynamic"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/bench/waiters/child"
	"github.com/kubeawait/kubeawait/bench/waiters/internal/connect"
)

func main() { child.Main(wait) }

func wait(ctx context.Context, run *child.Run) error {
	config, err := connect.Config(run)
	if err != nil {
		return err
	}
	writer, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	// The Pulumi waiter formats progress that nobody reads, so this one does too.
	progress := await.OnProgress(func(p await.Progress) { _ = p.String() })
	waiter, err := await.New(config, await.WithDefaults(await.Timeout(run.Timeout), progress))
	if err != nil {
		return err
	}
	return run.Each(func(manifest []byte) error {
		created, err := connect.Write(ctx, writer, manifest)
		if err != nil {
			return err
		}
		result, err := waiter.Creation(ctx, created)
		if err == nil {
			run.Ready(result.Object)
		}
		return err
	})
}
