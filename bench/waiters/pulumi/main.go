// Command pulumi measures the await package of pulumi-kubernetes,
// called once per Deployment with shared clients and informers, as its provider does.
package main

import (
	"context"

	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/await"
	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/await/informers"
	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/clients"
	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/cluster"
	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/logging"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"google.golang.org/grpc"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/bench/waiters/child"
	"github.com/kubeawait/kubeawait/bench/waiters/internal/connect"
)

func main() { child.Main(wait) }

func wait(ctx context.Context, run *child.Run) error {
	config, err := connect.Config(run)
	if err != nil {
		return err
	}
	clientSet, err := clients.NewDynamicClientSet(config)
	if err != nil {
		return err
	}
	version := cluster.TryGetServerVersion(clientSet.DiscoveryClientCached)
	shared := await.ProviderConfig{
		Context:           ctx,
		Host:              nopEngine{},
		InitialAPIVersion: "apps/v1",
		FieldManager:      child.FieldManager,
		ClusterVersion:    &version,
		ServerSideApply:   true,
		ClientSet:         clientSet,
		Factories:         informers.NewFactories(ctx),
	}
	return run.Each(func(manifest []byte) error {
		create := await.CreateConfig{ProviderConfig: shared, Inputs: &unstructured.Unstructured{}, Timeout: run.Timeout.Seconds()}
		if err := create.Inputs.UnmarshalJSON(manifest); err != nil {
			return err
		}
		create.URN = resource.NewURN("bench", "bench", "", "kubernetes:apps/v1:Deployment", create.Inputs.GetName())
		create.DedupLogger = logging.NewLogger(ctx, create.Host, create.URN)
		ready, err := await.Creation(create)
		if err == nil {
			run.Ready(ready)
		}
		return err
	})
}

// nopEngine drops the progress messages that a provider sends to Pulumi's engine.
type nopEngine struct{}

func (nopEngine) Log(context.Context, diag.Severity, resource.URN, string) error       { return nil }
func (nopEngine) LogStatus(context.Context, diag.Severity, resource.URN, string) error { return nil }
func (nopEngine) EngineConn() *grpc.ClientConn                                         { return nil }
