package terraform

import (
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/kubeawait/kubeawait/await"
)

// Diagnostics returns a wait's warnings and its error, if any. The host shows no
// live progress, so the error tells the whole story, log lines included. Use it
// for a deletion; [Created] and [Updated] call it themselves.
func Diagnostics(result await.Result, err error) diag.Diagnostics {
	return diagnose(result, err, "")
}

// diagnose is Diagnostics with a last paragraph on what the next run does.
func diagnose(result await.Result, err error, next string) diag.Diagnostics {
	var diags diag.Diagnostics
	for _, warning := range result.Warnings {
		diags.AddWarning(result.Ref.String(), warning)
	}
	if err == nil {
		return diags
	}
	summary, detail, _ := strings.Cut(err.Error(), "\n")
	var failure *await.Error
	if errors.As(err, &failure) {
		// The host does not re-wrap these lines, since they are indented.
		detail = strings.TrimPrefix(failure.Explain(), failure.Error())
	}
	diags.AddError(summary, strings.Trim(strings.Trim(detail, "\n")+"\n\n"+next, "\n"))
	return diags
}
