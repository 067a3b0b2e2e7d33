// Package provider is the kubeawait provider for Terraform and OpenTofu. It converts
// values and stores state, and leaves the work on the cluster to package lifecycle.
package provider

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/help"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

var host = lifecycle.Host{
	DropsFailedCreate: true, Unmask: unmask,
	TakeOwnership: "take_ownership = true", NoCheck: "no_check = true", NoHooks: "no_hooks = true", HowToRename: "a moved block",
}

// New returns the server of a provider of this version.
func New(version string) tfprotov6.ProviderServer {
	return foldingServer{changesClearer{providerserver.NewProtocol6(&kubeawait{version: version})()}}
}

// kubeawait is one provider block. Its resources read it only after Configure.
type kubeawait struct {
	version string
	config  attributes
	// connect is first called when a resource needs the cluster, which a plan can do without.
	connect func() (*lifecycle.Client, error)
}

func (p *kubeawait) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "kubeawait", p.version
}

func (*kubeawait) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Writes Kubernetes objects, and waits until their controllers have made them true.",
		Attributes: map[string]schema.Attribute{
			"namespace":       schema.StringAttribute{Optional: true, Description: `The namespace of objects that name none. Default: "default".`},
			"field_manager":   schema.StringAttribute{Optional: true, Description: help.FieldManager},
			"rules":           schema.StringAttribute{Optional: true, Description: help.Rules},
			"force_conflicts": schema.BoolAttribute{Optional: true, Description: help.ForceConflicts},
			"no_check":        schema.BoolAttribute{Optional: true, Description: help.NoCheck},
		},
		Blocks: map[string]schema.Block{"exec": execBlock()},
	}
	maps.Copy(resp.Schema.Attributes, connectionAttributes())
	for name, attribute := range settingAttributes() {
		resp.Schema.Attributes[name] = attribute // a resource's attribute serves a provider too
	}
}

func (*kubeawait) ValidateConfig(_ context.Context, req provider.ValidateConfigRequest, resp *provider.ValidateConfigResponse) {
	config := attributesOf(req.Config.Raw)
	validateSettings(config, &resp.Diagnostics)
	refuseEmpty(config, &resp.Diagnostics, "namespace", "field_manager", "rules")
	if _, err := lifecycle.Defaults(nil, config.text("rules")); err != nil {
		resp.Diagnostics.AddAttributeError(path.Root("rules"), "Invalid rules", err.Error())
	}
}

func (p *kubeawait) Configure(ctx context.Context, req provider.ConfigureRequest, _ *provider.ConfigureResponse) {
	p.config = attributesOf(req.Config.Raw)
	p.connect = sync.OnceValues(func() (*lifecycle.Client, error) {
		config, err := restConfig(p.config, os.LookupEnv, rest.InClusterConfig)
		if err != nil {
			return nil, err
		}
		config.UserAgent = "terraform-provider-kubeawait/" + p.version
		defaults, err := lifecycle.Defaults(settingsIn(p.config), p.config.text("rules"))
		if err != nil {
			return nil, err
		}
		cluster, err := apply.New(config, await.WithLogger(terraform.Logger(ctx)), await.WithConnection(p.connection()), defaults)
		return &lifecycle.Client{Host: host, Cluster: cluster, Namespace: p.namespace(), Settings: settingsIn(p.config)}, err
	})
}

// connection returns how the cluster was chosen, for the commands that a failure suggests.
func (p *kubeawait) connection() await.Connection { return givenConnection(p.config, os.LookupEnv) }

// anyResource is what all resources have.
type anyResource struct{ provider *kubeawait }

func (p *kubeawait) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return objectResource{anyResource{p}} },
		func() resource.Resource { return releaseResource{anyResource{p}} },
		func() resource.Resource { return waitResource{anyResource{p}} },
	}
}

func (*kubeawait) DataSources(context.Context) []func() datasource.DataSource { return nil }

// begin starts an operation, or reports why there is no cluster. timeout is from the timeouts block, or zero.
func (p *kubeawait) begin(ctx context.Context, timeout time.Duration, diags *diag.Diagnostics) (lifecycle.Operation, bool) {
	client, err := p.connect()
	if err != nil {
		diags.AddError("No cluster to connect to", err.Error())
	}
	return lifecycle.Operation{
		Client: client, Timeout: timeout, Options: terraform.Options(ctx, 0), Warn: diags.AddWarning,
		Status: func(line string) { tflog.Info(ctx, line) },
	}, err == nil
}

// beginCheck starts the dry run of a plan, unless there is no cluster for it yet.
func (p *kubeawait) beginCheck(diags *diag.Diagnostics) (lifecycle.Operation, bool) {
	if p.connect == nil || !p.config.known("namespace") {
		return lifecycle.Operation{}, false
	}
	client, err := p.connect()
	return lifecycle.Operation{Client: client, Warn: diags.AddWarning}, err == nil
}

// either returns a resource's attribute, or else the provider's.
func (p *kubeawait) either(config attributes, name string) string {
	return cmp.Or(config.text(name), p.config.text(name))
}

// skipsCheck also holds while the attribute is not known.
func (p *kubeawait) skipsCheck(config attributes) bool {
	return p.either(config, "no_check") == "true" || !config.known("no_check") || !p.config.known("no_check")
}

// beginRefresh keeps the state as it is while the connection is unknown: the cluster itself may be part of the plan.
func (p *kubeawait) beginRefresh(ctx context.Context, diags *diag.Diagnostics) (lifecycle.Operation, bool) {
	if _, err := p.connect(); errors.Is(err, errUnknown) {
		diags.AddWarning("Not refreshed", err.Error()+".")
		return lifecycle.Operation{}, false
	}
	op, ok := p.begin(ctx, 0, diags)
	op.Options = nil // only a wait logs its progress
	return op, ok
}

// namespace is that of objects that name none. A kubeconfig's context has no say,
// or the same configuration would plan a replacement on a colleague's machine.
func (p *kubeawait) namespace() string {
	return cmp.Or(p.config.text("namespace"), metav1.NamespaceDefault)
}
