package server

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

// config is the provider's configuration.
type config struct {
	properties resource.PropertyMap
	// connect runs at first need, so that a preview works before the cluster exists.
	connect func() (*cluster, error)
	// connection is how the cluster was chosen.
	connection func() await.Connection
}

type cluster struct {
	*apply.Client
	// namespace is that of objects that name none.
	namespace string
	// provider is the URN of the provider resource. It is empty if Pulumi is too old to tell.
	provider resource.URN
}

func newConfig(urn resource.URN, properties resource.PropertyMap) *config {
	c := &config{properties: properties}
	c.connection = sync.OnceValue(func() await.Connection { return machine().given(properties) })
	var mu sync.Mutex
	var connected *cluster
	c.connect = func() (*cluster, error) {
		mu.Lock()
		defer mu.Unlock()
		if connected != nil {
			return connected, nil
		}
		if properties.ContainsUnknowns() {
			return nil, errors.New("the provider's configuration is not known yet")
		}
		// A failure is not kept: another resource may be about to write the kubeconfig.
		rest, namespace, err := machine().load(properties)
		if err != nil {
			return nil, err
		}
		client, err := apply.New(rest, await.WithConnection(c.connection()), await.WithDefaults(settingsIn(properties)...))
		if err != nil {
			return nil, err
		}
		connected = &cluster{client, cmp.Or(text(properties["namespace"]), namespace), urn}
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
	if secret.CheckKubeconfigPaths(text(news["kubeconfig"])) != nil { // so it is the contents
		news["kubeconfig"] = hide(news["kubeconfig"])
	}
	standInForUnknowns(news)
	inputs, err := pulumi.Encode(news)
	return &rpc.CheckResponse{Inputs: inputs, Failures: failures}, err
}

// notKnownYet stands in the checked configuration for a value that a preview does not know.
// With an unknown there, Pulumi would skip Check for all the provider's resources, and print
// their inputs before we had marked a Secret's values.
const notKnownYet = "(not known until the update)"

func standInForUnknowns(properties resource.PropertyMap) {
	for key, value := range properties {
		if value.ContainsUnknowns() {
			properties[key] = resource.NewStringProperty(notKnownYet)
		}
	}
}

// decodeConfig undoes [standInForUnknowns].
func decodeConfig(checked *structpb.Struct) (resource.PropertyMap, error) {
	properties, err := pulumi.Decode(checked)
	for key, value := range properties {
		if text(value) == notKnownYet {
			properties[key] = computed
		}
	}
	return properties, err
}

// replacingSettings says what a new value would do that a preview cannot show.
var replacingSettings = map[resource.PropertyKey]string{
	"kubeconfig": "if it names another API server, all the provider's resources are replaced",
	"context":    "if it names another API server, all the provider's resources are replaced",
	"namespace":  "a new value replaces the objects that name no namespace",
}

// DiffConfig replaces the provider, and so all its resources, only if it certainly
// leads to another API server. New credentials or a moved file replace nothing.
func (s *server) DiffConfig(ctx context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	olds, oldErr := decodeConfig(req.GetOlds())
	news, newErr := decodeConfig(req.GetNews())
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	response := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}
	for _, key := range olds.Diff(news, resource.IsInternalPropertyKey).ChangedKeys() {
		response.Changes = rpc.DiffResponse_DIFF_SOME
		response.Diffs = append(response.Diffs, string(key))
		if effect := replacingSettings[key]; effect != "" && news[key].ContainsUnknowns() {
			_, op := s.adapter.Begin(ctx, req.GetUrn(), 0, nil)
			op.Warn("not known yet: " + string(key) + "; " + effect)
			op.End()
		}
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
	properties, err := decodeConfig(req.GetArgs())
	if err != nil {
		return nil, err
	}
	s.config.Store(newConfig(resource.URN(req.GetUrn()), properties))
	return &rpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, nil
}
