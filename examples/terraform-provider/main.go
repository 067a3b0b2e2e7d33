// Command terraform-provider-example is a minimal provider on terraform-plugin-framework.
// It writes a Deployment with client-go, and leaves the waiting to kubeawait: see await.go.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"example.com/examples/terraform-provider/internal/cluster"
)

func main() {
	err := providerserver.Serve(context.Background(), func() provider.Provider { return &example{} },
		providerserver.ServeOpts{Address: "example.com/example/example"})
	if err != nil {
		log.Fatal(err)
	}
}

type example struct{ cluster cluster.Cluster }

func (*example) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "example"
}

func (*example) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"config_path": schema.StringAttribute{Required: true},
		"namespace":   schema.StringAttribute{Required: true},
	}
}

func (p *example) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var config struct {
		Path      string `tfsdk:"config_path"`
		Namespace string `tfsdk:"namespace"`
	}
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	if resp.Diagnostics.HasError() {
		return
	}
	connected, err := cluster.Connect(config.Path, config.Namespace)
	if err != nil {
		resp.Diagnostics.AddError("Cannot connect", err.Error())
	}
	p.cluster = connected
}

func (p *example) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return app{&p.cluster} }}
}

func (*example) DataSources(context.Context) []func() datasource.DataSource { return nil }
