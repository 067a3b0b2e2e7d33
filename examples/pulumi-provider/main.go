// Command pulumi-resource-example is the smallest Pulumi provider that awaits with
// kubeawait. Its one resource, example:index:App, is a Deployment that it writes with
// its own typed client. All the awaiting is in awaiting.go.
package main

import (
	"context"
	"errors"
	"log"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	appsapply "k8s.io/client-go/applyconfigurations/apps/v1"
	coreapply "k8s.io/client-go/applyconfigurations/core/v1"
	metaapply "k8s.io/client-go/applyconfigurations/meta/v1"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

const schema = `{"name": "example", "resources": {"example:index:App": {
	"inputProperties": {"namespace": {"type": "string"}, "name": {"type": "string"}, "image": {"type": "string"}},
	"requiredInputs": ["namespace", "name", "image"],
	"properties": {"namespace": {"type": "string"}, "name": {"type": "string"}, "image": {"type": "string"}}}}}`

type server struct {
	rpc.UnimplementedResourceProviderServer
	adapter *pulumi.Adapter
	waiter  *await.Client
	apps    *appsclient.AppsV1Client
}

func main() {
	err := provider.Main("example", func(host *provider.HostClient) (rpc.ResourceProviderServer, error) {
		return &server{adapter: pulumi.New(host)}, nil
	})
	if err != nil {
		log.Fatal(err)
	}
}

func (s *server) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "0.2.0"}, nil
}

func (s *server) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	return &rpc.GetSchemaResponse{Schema: schema}, nil
}

func (s *server) Configure(context.Context, *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	config, err := clientcmd.BuildConfigFromKubeconfigGetter("", clientcmd.NewDefaultClientConfigLoadingRules().Load)
	if err != nil {
		return nil, err
	}
	s.apps, err = appsclient.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	s.waiter, err = await.New(config)
	return &rpc.ConfigureResponse{AcceptSecrets: true}, err
}

func (s *server) Check(_ context.Context, req *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	return &rpc.CheckResponse{Inputs: req.GetNews()}, nil
}

// Diff compares with the old outputs, which echo what was last written. The old
// inputs do not, after an Update that failed.
func (s *server) Diff(_ context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	olds, oldErr := pulumi.Decode(req.GetOlds())
	news, newErr := pulumi.Decode(req.GetNews())
	diff := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}
	for _, key := range []resource.PropertyKey{"namespace", "name", "image"} {
		if !olds[key].DeepEquals(news[key]) {
			diff.Changes = rpc.DiffResponse_DIFF_SOME
			if key != "image" {
				diff.Replaces = append(diff.Replaces, string(key))
			}
		}
	}
	return diff, errors.Join(oldErr, newErr)
}

func (s *server) Create(ctx context.Context, req *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	inputs, err := pulumi.Decode(req.GetProperties())
	if err != nil {
		return nil, err
	}
	created, err := s.write(ctx, inputs)
	if err != nil {
		return nil, err
	}
	return s.awaitCreation(ctx, req, inputs, created)
}

func (s *server) Update(ctx context.Context, req *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	inputs, err := pulumi.Decode(req.GetNews())
	if err != nil {
		return nil, err
	}
	old, err := s.get(ctx, req.GetId())
	if err != nil {
		return nil, err
	}
	updated, err := s.write(ctx, inputs)
	if err != nil {
		return nil, err
	}
	return s.awaitUpdate(ctx, req, inputs, old, updated)
}

func (s *server) Read(ctx context.Context, req *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	state, err := pulumi.Decode(req.GetProperties())
	if err != nil {
		return nil, err
	}
	live, err := s.get(ctx, req.GetId())
	if live == nil {
		return &rpc.ReadResponse{}, err
	}
	return s.awaitRead(ctx, req, state, live)
}

func (s *server) Delete(ctx context.Context, req *rpc.DeleteRequest) (*emptypb.Empty, error) {
	live, err := s.get(ctx, req.GetId())
	if live == nil {
		return &emptypb.Empty{}, err
	}
	options := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationForeground)}
	if err := s.apps.Deployments(live.Namespace).Delete(ctx, live.Name, options); err != nil {
		return nil, err
	}
	return &emptypb.Empty{}, s.awaitDelete(ctx, req, live)
}

func (s *server) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	s.adapter.Cancel()
	return &emptypb.Empty{}, nil
}

func (s *server) write(ctx context.Context, inputs resource.PropertyMap) (*appsv1.Deployment, error) {
	text := func(key resource.PropertyKey) string {
		value, _ := pulumi.Plain(inputs[key]).(string)
		return value
	}
	labels := map[string]string{"app": text("name")}
	pod := coreapply.PodSpec().WithContainers(coreapply.Container().WithName("app").WithImage(text("image")))
	deployment := appsapply.Deployment(text("name"), text("namespace")).WithSpec(appsapply.DeploymentSpec().
		WithSelector(metaapply.LabelSelector().WithMatchLabels(labels)).
		WithTemplate(coreapply.PodTemplateSpec().WithLabels(labels).WithSpec(pod)))
	return s.apps.Deployments(text("namespace")).Apply(ctx, deployment, metav1.ApplyOptions{FieldManager: "example"})
}

// get returns nil, and no error, if the Deployment does not exist.
func (s *server) get(ctx context.Context, id string) (*appsv1.Deployment, error) {
	namespace, name, _ := strings.Cut(id, "/")
	live, err := s.apps.Deployments(namespace).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return live, nil
}
