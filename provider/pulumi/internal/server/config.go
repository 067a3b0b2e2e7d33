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
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

var host = lifecycle.Host{
	RecordsHolders: true, ValidatesStored: true, TakeOwnership: "takeOwnership: true", NoCheck: "noCheck: true", NoHooks: "noHooks: true",
	HowToRename: "the option aliases",
}

// config is the provider's configuration.
type config struct {
	// urn is that of the provider resource. It is empty if Pulumi is too old to tell.
	urn        resource.URN
	properties resource.PropertyMap
	// connection is how the cluster was chosen.
	connection func() await.Connection

	mu     sync.Mutex
	client *lifecycle.Client
	id     clusterID
}

// connect runs at first need, so that a preview works before the cluster exists. A failure
// is not kept: another resource may be about to write the kubeconfig.
func (c *config) connect() (*lifecycle.Client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.client != nil {
		return c.client, nil
	}
	if c.properties.ContainsUnknowns() {
		return nil, errors.New("the provider's configuration is not known yet")
	}
	rest, namespace, err := machine().load(c.properties)
	if err != nil {
		return nil, err
	}
	defaults, err := lifecycle.Defaults(settingsIn(c.properties), text(c.properties["rules"]))
	if err != nil {
		return nil, err
	}
	cluster, err := apply.New(rest, await.WithConnection(c.connection()), defaults)
	if err != nil {
		return nil, err
	}
	c.id = clusterIDOf(rest)
	c.client = &lifecycle.Client{
		Host: host, Cluster: cluster, Namespace: cmp.Or(text(c.properties["namespace"]), namespace, "default"), Settings: settingsIn(c.properties),
	}
	return c.client, nil
}

// clusterID is zero while there is no connection.
func (c *config) clusterID() clusterID {
	if _, err := c.connect(); err != nil {
		return clusterID{}
	}
	return c.id // it is set only once
}

// either returns a resource's input, or else the provider's.
func (c *config) either(inputs resource.PropertyMap, key resource.PropertyKey) string {
	return cmp.Or(text(inputs[key]), text(c.properties[key]))
}

// skipsCheck also holds while the input is not known.
func (c *config) skipsCheck(inputs resource.PropertyMap) bool {
	return c.either(inputs, "noCheck") == "true" || inputs["noCheck"].ContainsUnknowns()
}

// namespaceAfter returns where a stored object belongs if its new inputs name no
// namespace; named says whether the old ones did. A change of the provider's namespace
// moves it. A change of the kubeconfig's does not: switching namespaces in a shell
// must not replace a stack's objects.
func (c *config) namespaceAfter(stored await.Ref, named bool) string {
	explicit := text(c.properties["namespace"])
	if explicit != "" {
		return explicit
	}
	if named {
		if cluster, err := c.connect(); err == nil {
			return cluster.Namespace
		}
	}
	return stored.Namespace
}

func (s *server) CheckConfig(ctx context.Context, req *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	news, err := pulumi.Decode(req.GetNews())
	if err != nil {
		return nil, err
	}
	schema := configProperties()
	schema["version"], schema["pluginDownloadURL"] = property{}, property{} // Pulumi adds these
	found := checkProperties(news, schema)
	if _, err := lifecycle.Defaults(nil, text(news["rules"])); err != nil {
		found.add("rules", err.Error())
	}
	if secret.CheckKubeconfigPaths(text(news["kubeconfig"])) != nil { // so it is the contents
		news["kubeconfig"] = hide(news["kubeconfig"])
	}
	standInForUnknowns(news)
	return s.checked(ctx, req.GetUrn(), news, found)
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
		effect := replacingSettings[key]
		if effect != "" && news[key].ContainsUnknowns() {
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
	connection := sync.OnceValue(func() await.Connection { return machine().given(properties) })
	s.config.Store(&config{urn: resource.URN(req.GetUrn()), properties: properties, connection: connection})
	return &rpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, nil
}
