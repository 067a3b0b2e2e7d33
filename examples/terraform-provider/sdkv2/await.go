package main

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/kubeawait/kubeawait/await"
)

// awaited records how a wait ended, and explains a failure.
func awaited(d *schema.ResourceData, err error) diag.Diagnostics {
	diags := diag.FromErr(d.Set("ready", err == nil))
	var failure *await.Error
	if errors.As(err, &failure) {
		return append(diags, diag.Diagnostic{Summary: "Not ready", Detail: failure.Explain()})
	}
	return append(diags, diag.FromErr(err)...)
}

// awaitAgain plans an update in place after a failed wait, which would otherwise be forgotten.
func awaitAgain(_ context.Context, d *schema.ResourceDiff, _ any) error {
	if d.Get("ready").(bool) {
		return nil
	}
	return d.SetNewComputed("ready")
}
