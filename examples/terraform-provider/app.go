package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/examples/terraform-provider/internal/cluster"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

// app is the resource example_app: a Deployment of one image.
type app struct{ *cluster.Cluster }

type model struct {
	Name  string     `tfsdk:"name"`
	Image string     `tfsdk:"image"`
	Ready types.Bool `tfsdk:"ready"`
}

func (app) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "example_app"
}

func (app) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"name":          schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"image":         schema.StringAttribute{Required: true},
		terraform.Ready: terraform.ReadyAttribute(),
	}
}

func (a app) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m model
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	created, err := a.Deployments.Create(ctx, cluster.Deployment(m.Name, m.Image), metav1.CreateOptions{})
	if failed(&resp.Diagnostics, err) {
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
	a.awaitCreation(ctx, resp, created)
}

func (a app) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m model
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	old, updated, err := a.Replace(ctx, cluster.Deployment(m.Name, m.Image))
	if failed(&resp.Diagnostics, err) {
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
	a.awaitUpdate(ctx, resp, old, updated)
}

func (a app) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m model
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	live, err := a.Deployments.Get(ctx, m.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		resp.State.RemoveResource(ctx)
	} else if !failed(&resp.Diagnostics, err) {
		m.Image = live.Spec.Template.Spec.Containers[0].Image
		resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
	}
}

func (a app) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m model
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	deleted, err := a.Remove(ctx, m.Name)
	if !apierrors.IsNotFound(err) && !failed(&resp.Diagnostics, err) {
		a.awaitDeletion(ctx, resp, deleted)
	}
}

func failed(diags *diag.Diagnostics, err error) bool {
	if err != nil {
		diags.AddError("Request failed", err.Error())
	}
	return err != nil
}
