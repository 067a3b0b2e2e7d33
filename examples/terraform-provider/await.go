package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

func (a app) awaitCreation(ctx context.Context, resp *resource.CreateResponse, created *appsv1.Deployment) {
	result, err := a.Await.Creation(ctx, created, terraform.Options(ctx, 0)...)
	terraform.Created(ctx, resp, result, err)
}

func (a app) awaitUpdate(ctx context.Context, resp *resource.UpdateResponse, old, updated *appsv1.Deployment) {
	result, err := a.Await.Update(ctx, updated, append(terraform.Options(ctx, 0), await.Previous(old))...)
	terraform.Updated(ctx, resp, result, err)
}

func (a app) awaitDeletion(ctx context.Context, resp *resource.DeleteResponse, deleted *appsv1.Deployment) {
	resp.Diagnostics.Append(terraform.Diagnostics(a.Await.Delete(ctx, deleted, terraform.Options(ctx, 0)...))...)
}

func (app) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	terraform.AwaitAgain(ctx, req, resp)
}
