// Command kubeawait-apply measures package apply as the kubeawait command uses it:
// one call checks, reads, writes and awaits all the Deployments.
package main

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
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
	client, err := apply.New(config, await.WithDefaults(await.Timeout(run.Timeout)))
	if err != nil {
		return err
	}
	manifests := make([]*unstructured.Unstructured, len(run.Deployments))
	for i, manifest := range run.Deployments {
		manifests[i] = &unstructured.Unstructured{}
		if err := manifests[i].UnmarshalJSON(manifest); err != nil {
			return err
		}
	}
	_, err = client.Apply(ctx, manifests, apply.Options{
		FieldManager: child.FieldManager,
		OnProgress: func(item apply.Item) {
			if item.Done && !item.Unfinished && item.Err == nil {
				run.Ready(item.Result.Object)
			}
		},
	})
	return err
}
