package server

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

// config is the provider's configuration.
type config struct {
	properties resource.PropertyMap
	// connect runs at first need, so that a preview works before the cluster exists.
	connect func() (*cluster, error)
}

type cluster struct {
	*apply.Client
	// namespace is that of objects that name none.
	namespace string
}

func newConfig(properties resource.PropertyMap) *config {
	c := &config{properties: properties}
	var mu sync.Mutex
	var connected *cluster
	c.connect = func() (*cluster, error) {
		mu.Lock()
		defer mu.Unlock()
		if connected != nil {
			return connected, nil
		}
		// A failure is not kept: another resource may be about to write the kubeconfig.
		rest, namespace, err := machine().load(properties)
		if err != nil {
			return nil, err
		}
		client, err := apply.New(rest, await.WithDefaults(settingsIn(properties)...))
		if err != nil {
			return nil, err
		}
		connected = &cluster{client, cmp.Or(text(properties["namespace"]), namespace)}
		return connected, nil
	}
	return c
}

// namespaceAfter returns where a stored object belongs if its new inputs name no
// namespace; named says whether the old ones did. A change of the provider's namespace
// moves it. A change of the kubeconfig's does not: switching namespaces in a shell
// must not replace a stack's objects.
func (c *config) namespaceAfter(stored await.Ref, named bool) string {
	if explicit := text(c.properties["namespace"]); explicit != "" {
		return explicit
	}
	if named {
		if cluster, err := c.connect(); err == nil {
			return cluster.namespace
		}
	}
	return stored.Namespace
}

func checkConfig(properties resource.PropertyMap) failures {
	schema := configProperties()
	for _, addedByPulumi := range []string{"version", "pluginDownloadURL"} {
		schema[addedByPulumi] = property{}
	}
	return checkProperties(properties, schema)
}

func (s *server) CheckConfig(ctx context.Context, req *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	news, err := pulumi.Decode(req.GetNews())
	if err != nil {
		return nil, err
	}
	_, op := s.adapter.Begin(ctx, req.GetUrn(), 0, news)
	defer op.End()
	failures := checkConfig(news)
	for _, failure := range failures {
		failure.Reason = op.Redact(failure.GetReason())
	}
	if isContents(text(news["kubeconfig"])) {
		news["kubeconfig"] = hide(news["kubeconfig"])
	}
	inputs, err := pulumi.Encode(news)
	return &rpc.CheckResponse{Inputs: inputs, Failures: failures}, err
}

// DiffConfig replaces the provider, and so all its resources, only if it certainly
// leads to another API server. New credentials or a moved file replace nothing.
func (s *server) DiffConfig(_ context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	olds, oldErr := pulumi.Decode(req.GetOlds())
	news, newErr := pulumi.Decode(req.GetNews())
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	response := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}
	for _, key := range olds.Diff(news, resource.IsInternalPropertyKey).ChangedKeys() {
		response.Changes = rpc.DiffResponse_DIFF_SOME
		response.Diffs = append(response.Diffs, string(key))
		if key == "kubeconfig" || key == "context" {
			before, _, oldErr := machine().load(olds)
			after, _, newErr := machine().load(news)
			if oldErr == nil && newErr == nil && !sameServer(before.Host, after.Host) {
				response.Replaces = append(response.Replaces, string(key))
			}
		}
	}
	return response, nil
}

func (s *server) Configure(_ context.Context, req *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	properties, err := pulumi.Decode(req.GetArgs())
	if err != nil {
		return nil, err
	}
	s.config.Store(newConfig(properties))
	return &rpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, nil
}
