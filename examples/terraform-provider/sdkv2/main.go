// Command sdkv2 is the same provider on plugin SDK v2. It needs no adapter: package await
// takes typed client-go objects as they are. See await.go.
package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/examples/terraform-provider/internal/cluster"
	"github.com/kubeawait/kubeawait/await"
)

func main() { plugin.Serve(&plugin.ServeOpts{ProviderFunc: provider}) }

func provider() *schema.Provider {
	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"config_path": {Type: schema.TypeString, Required: true},
			"namespace":   {Type: schema.TypeString, Required: true},
		},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			c, err := cluster.Connect(d.Get("config_path").(string), d.Get("namespace").(string))
			return c, diag.FromErr(err)
		},
		ResourcesMap: map[string]*schema.Resource{"example_app": {
			Schema: map[string]*schema.Schema{
				"name":  {Type: schema.TypeString, Required: true, ForceNew: true},
				"image": {Type: schema.TypeString, Required: true},
				"ready": {Type: schema.TypeBool, Computed: true},
			},
			CreateContext: create, ReadContext: read, UpdateContext: update, DeleteContext: remove,
			CustomizeDiff: awaitAgain,
		}},
	}
}

// The SDK puts the resource's timeout on each of these contexts, and await honours it.

func create(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	c := meta.(cluster.Cluster)
	created, err := c.Deployments.Create(ctx, cluster.Deployment(d.Get("name").(string), d.Get("image").(string)), metav1.CreateOptions{})
	if err != nil {
		return diag.FromErr(err)
	}
	d.SetId(created.Name) // a failed wait now taints it; for a kind that holds data, set the ID after the wait
	_, err = c.Await.Creation(ctx, created)
	return awaited(d, err)
}

func update(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	c := meta.(cluster.Cluster)
	old, updated, err := c.Replace(ctx, cluster.Deployment(d.Id(), d.Get("image").(string)))
	if err == nil {
		_, err = c.Await.Update(ctx, updated, await.Previous(old))
	}
	return awaited(d, err)
}

func read(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	live, err := meta.(cluster.Cluster).Deployments.Get(ctx, d.Id(), metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		d.SetId("")
		return nil
	}
	if err == nil {
		err = d.Set("image", live.Spec.Template.Spec.Containers[0].Image)
	}
	return diag.FromErr(err)
}

func remove(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	c := meta.(cluster.Cluster)
	deleted, err := c.Remove(ctx, d.Id())
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err == nil {
		_, err = c.Await.Delete(ctx, deleted)
	}
	return awaited(d, err)
}
